"""The gold: which of a question's properties explain which of its choices."""

from collections.abc import Sequence

import polars as pl

from ecqa.data.stems import choice_keys, matching, stem
from ecqa.data.tables import FREE_FLOW, TUPLES
from ecqa.data.text import Protocol, clean, clean_free_flow, fold
from ecqa.data.tuples import free_flow_row, tuple_rows


def cleaned_properties(annotations: Sequence[str], protocol: Protocol) -> list[str]:
    cleaned = [clean(raw, protocol) for raw in annotations if raw.strip()]
    # The released programs keep an annotation of punctuation alone, as an empty property.
    return cleaned if protocol == "released" else [text for text in cleaned if text]


def properties_about(keys: Sequence[str], properties: Sequence[str]) -> list[str]:
    """Stem matching in which the keys are cleaned as the properties were."""
    cleaned = {key: clean(key) for key in keys}
    # "T-shirt" and "U.S." must be found whole, as "t" and "us" are inside many words.
    whole = [text for key, text in cleaned.items() if text and text not in key]
    found = matching((text for key, text in cleaned.items() if text and text in key), properties)
    phrases = [_stemmed(form) for text in whole for form in (text, text.replace(" ", ""))]
    return [
        text
        for text in dict.fromkeys(properties)
        if text in found or any(phrase in _stemmed(text) for phrase in phrases)
    ]


def _stemmed(text: str) -> str:
    words = (stem(word.removesuffix("'s")) for word in text.split())
    return f" {' '.join(words)} "


def match_tuples(questions: pl.DataFrame, protocol: Protocol) -> pl.DataFrame:
    """One row for each choice, with the properties that are gold for it."""
    rows = []
    for question in questions.iter_rows(named=True):
        choices = [fold(choice.strip(), protocol) for choice in question["choices"]]
        positives = cleaned_properties(question["positives"], protocol)
        negatives = cleaned_properties(question["negatives"], protocol)
        for row, choice in zip(tuple_rows(question, protocol), choices, strict=True):
            keys = choice_keys(choice, choices)
            if protocol == "released" and row["correct"]:
                references = matching(keys, positives) or positives[:1]
            elif protocol == "released":
                references = matching(keys, negatives)
            elif row["correct"]:
                references = list(dict.fromkeys(positives))
            else:
                references = properties_about(keys, negatives)
            rows.append({**row, "split": question["split"], "references": references})
    return TUPLES.of(rows)


def free_flow_rows(questions: pl.DataFrame, protocol: Protocol) -> pl.DataFrame:
    """One row for each question, with its gold paragraph."""
    return FREE_FLOW.of(
        {
            "split": question["split"],
            **free_flow_row(question, protocol),
            "reference": clean_free_flow(question["explanation"], protocol),
        }
        for question in questions.iter_rows(named=True)
    )


def count_dropped(questions: pl.DataFrame, tuples: pl.DataFrame) -> dict[str, int]:
    """What cleaning and matching left out, by reason."""
    dropped = {
        f"blank {kind}": sum(not raw.strip() for row in questions[kind].to_list() for raw in row)
        for kind in ("positives", "negatives")
    }
    unmatched = tuples.filter(pl.col("references").list.len() == 0)
    for split, count in sorted(unmatched["split"].value_counts().rows()):
        dropped[f"{split} choices that no property matches"] = count
    return dropped

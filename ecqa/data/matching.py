"""Stem matching: which of a question's properties explain which of its choices."""

from collections.abc import Iterable, Sequence
from functools import cache

import polars as pl
from nltk.stem import PorterStemmer

from ecqa.data.tables import FREE_FLOW, TUPLES
from ecqa.data.text import Protocol, clean, clean_free_flow, fold

stem = cache(PorterStemmer().stem)


def choice_keys(choice: str, choices: Iterable[str]) -> list[str]:
    """The words that tell a choice from the question's others. All are folded, not cleaned."""
    words = choice.split()
    if len(words) == 1:
        return words
    distinct = set(choices)
    return [word for word in words if sum(word in other for other in distinct) == 1]


def matching(keys: Iterable[str], properties: Iterable[str]) -> list[str]:
    """The cleaned properties whose stemmed form holds the stem of a key."""
    stems = [stem(key) for key in keys]
    stemmed = {text: " ".join(map(stem, text.split())) for text in properties}
    return [text for text, form in stemmed.items() if any(key in form for key in stems)]


def cleaned_properties(annotations: Sequence[str], protocol: Protocol) -> list[str]:
    cleaned = [clean(raw, protocol) for raw in annotations if raw.strip()]
    # The released programs keep an annotation of punctuation alone, as an empty property.
    return cleaned if protocol == "released" else [text for text in cleaned if text]


def match_tuples(questions: pl.DataFrame, protocol: Protocol) -> pl.DataFrame:
    """One row for each choice, with the properties that are gold for it."""
    rows = []
    for question in questions.iter_rows(named=True):
        choices = [fold(choice.strip(), protocol) for choice in question["choices"]]
        answer = choices[question["labels"].index(question["answer"])]
        positives = cleaned_properties(question["positives"], protocol)
        negatives = cleaned_properties(question["negatives"], protocol)
        for label, choice in zip(question["labels"], choices, strict=True):
            keys = choice_keys(choice, choices)
            if choice != answer:
                references = matching(keys, negatives)
            elif protocol == "released":
                references = matching(keys, positives) or positives[:1]
            else:
                references = list(dict.fromkeys(positives))
            rows.append(
                {
                    "split": question["split"],
                    "id": question["id"],
                    "choice": label,
                    "question": clean(question["question"], protocol),
                    "choice_text": clean(choice, protocol),
                    "correct": choice == answer,
                    "references": references,
                }
            )
    return TUPLES.of(rows)


def free_flow_rows(questions: pl.DataFrame, protocol: Protocol) -> pl.DataFrame:
    """One row for each question, with its gold paragraph."""
    return FREE_FLOW.of(
        {
            "split": question["split"],
            "id": question["id"],
            "question": clean_free_flow(question["question"], protocol),
            "choices": [clean(choice, protocol) for choice in question["choices"]],
            "answer_text": clean(
                question["choices"][question["labels"].index(question["answer"])], protocol
            ),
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

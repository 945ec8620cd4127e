"""The paper's desiderata that need no references."""

from collections.abc import Iterator
from statistics import fmean

from ecqa.data.text import split_at_full_stops
from ecqa.scoring.rows import Row, System, Texts
from ecqa.scoring.statistics import percent


def desiderata(system: System) -> dict[str, float]:
    """In percent. `addressed` needs the questions, and is absent without them."""
    shares = {
        "addressed": [hit for row in system.rows for hit in _addressed(row, system.free_flow)],
        "redundancy": [_redundancy(run) for row in system.rows for run in row.runs if run],
    }
    return {name: percent(fmean(values)) for name, values in shares.items() if values}


def _addressed(row: Row, free_flow: bool) -> Iterator[float]:
    """For each wrong choice that the row should refute, whether its text stem-matches it."""
    if row.question is None or row.correct:
        return
    # nltk takes a second to import.
    from ecqa.data.stems import choice_keys, matching

    choices = row.question.choices
    wrong = row.question.wrong_choices if free_flow else [choices[row.choice or ""]]
    for run in row.runs:
        texts = [" ".join(split_at_full_stops(text)) for text in run]
        for choice in wrong:
            keys = choice_keys(choice, choices.values()) or choice.split()
            yield bool(matching(keys, texts))


def _redundancy(texts: Texts) -> float:
    """The share of an explanation's word trigrams that repeat an earlier one."""
    sentences = [sentence.split() for text in texts for sentence in split_at_full_stops(text)]
    trigrams = [gram for w in sentences for gram in zip(w, w[1:], w[2:], strict=False)]
    return 1 - len(set(trigrams)) / len(trigrams) if trigrams else 0.0

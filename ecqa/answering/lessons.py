"""Turn questions, and their explanations, into what an answerer is asked."""

import re

import polars as pl

from ecqa.answering.examples import Asked, Lesson
from ecqa.answering.facts import Facts
from ecqa.data.clauses import clauses_of
from ecqa.data.negation import is_negated
from ecqa.data.text import clean


def asked_with(
    question: str, choices: list[str], facts: Facts | None, unseen: frozenset[str] = frozenset()
) -> Asked:
    found = facts.about(choices, question, unseen) if facts else [""] * len(choices)
    pairs = zip(choices, found, strict=True)
    return Asked(question, tuple(f"{choice}: {fact}" if fact else choice for choice, fact in pairs))


def question_lessons(questions: pl.DataFrame, facts: Facts | None) -> list[Lesson]:
    """A question never gets its own properties as facts, as no test question can."""
    lessons = []
    for row in questions.iter_rows(named=True):
        own = frozenset(map(clean, row["positives"] + row["negatives"]))
        asked = asked_with(row["question"], row["choices"], facts, own)
        lessons.append((asked, row["labels"].index(row["answer"])))
    return lessons


def explanation_lessons(questions: pl.DataFrame) -> list[Lesson]:
    """A clause that affirms something of one choice, right or wrong, becomes a question on it."""
    lessons = []
    for row in questions.iter_rows(named=True):
        choices = tuple(row["choices"])
        names = [re.compile(rf"(?<!\S){re.escape(clean(c))}s?(?!\S)") for c in choices]
        for clause in clauses_of(row["positives"] + row["negatives"]):
            named = [index for index, name in enumerate(names) if name.search(clause)]
            if len(named) == 1 and not is_negated(clause):
                lessons.append(
                    (Asked(f"{names[named[0]].sub('what', clause)}?", choices), named[0])
                )
    return lessons

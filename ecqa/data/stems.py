"""Stem matching: which properties speak of which choice."""

from collections.abc import Iterable
from functools import cache

from nltk.stem import PorterStemmer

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

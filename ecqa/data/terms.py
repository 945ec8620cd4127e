"""Terms: lemmas without stop words."""

from functools import cache

import simplemma
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS


def terms_of(text: str) -> list[str]:
    """The distinct terms of a cleaned text, in order."""
    return list(dict.fromkeys(filter(None, map(term_of, text.split()))))


@cache
def term_of(word: str) -> str:
    """Empty for a stop word."""
    word = word.strip("'\"").removesuffix("'s")
    if not word or word in ENGLISH_STOP_WORDS:
        return ""
    lemma = simplemma.lemmatize(word, lang="en").lower()
    return "" if lemma in ENGLISH_STOP_WORDS else lemma

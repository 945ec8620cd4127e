"""Cleaning: the one form in which every model and metric sees text."""

import re
import unicodedata
from typing import Literal

from ecqa.data.presentation import ORDINAL
from ecqa.data.sentences import sentences_in

Protocol = Literal["corrected", "released"]

# The paper keeps OMCS facts of under 20 words, and its programs do the same to properties.
MAX_FACT_WORDS = 19

# What the released programs delete.
_PUNCTUATION = "!@#$%^&*()[]{};:,./<>?\\|`~-=_+"
_DELETE_PUNCTUATION = str.maketrans("", "", _PUNCTUATION)
_DELETE_ALL_BUT_FULL_STOPS = str.maketrans("", "", _PUNCTUATION.replace(".", ""))
_STRAIGHTEN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_ORDINAL = re.compile(ORDINAL, re.IGNORECASE)
_FULL_STOP = re.compile(r"\.(?!(?<=\d\.)\d)")


def fold(text: str, protocol: Protocol = "corrected") -> str:
    """Lower-case, keeping punctuation. The released programs leave quotes and spacing alone."""
    text = unicodedata.normalize("NFC", text.lower())
    return text if protocol == "released" else " ".join(text.translate(_STRAIGHTEN_QUOTES).split())


def clean(text: str, protocol: Protocol = "corrected") -> str:
    """Clean a property, a question or a choice."""
    if protocol == "released":
        return fold(unicodedata.normalize("NFC", text).translate(_DELETE_PUNCTUATION), protocol)
    return " ".join(sentences_in(text))


def clean_free_flow(text: str, protocol: Protocol = "corrected") -> str:
    """Clean a paragraph, in which each sentence ends in a full stop."""
    if protocol == "released":
        composed = unicodedata.normalize("NFC", text)
        return fold(composed.translate(_DELETE_ALL_BUT_FULL_STOPS), protocol)
    # A lone number or letter with a full stop would be read as numbering the next time.
    ended = (s if _ORDINAL.fullmatch(s) else f"{s}." for s in sentences_in(text))
    paragraph = " ".join(ended).removesuffix(".")
    return paragraph and f"{paragraph}."


def split_at_full_stops(cleaned: str) -> list[str]:
    """A decimal point parts nothing."""
    return _FULL_STOP.split(cleaned)

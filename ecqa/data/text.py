"""Cleaning: the one form in which every model and metric sees text."""

import unicodedata
from typing import Literal

Protocol = Literal["corrected", "released"]

# The paper keeps OMCS facts of under 20 words, and its programs do the same to properties.
MAX_FACT_WORDS = 19

# Deleting < > [ ] and | also means that no text can spell a tokenizer's special token.
_PUNCTUATION = "!@#$%^&*()[]{};:,./<>?\\|`~-=_+"
_DELETE_PUNCTUATION = str.maketrans("", "", _PUNCTUATION)
_DELETE_ALL_BUT_FULL_STOPS = str.maketrans("", "", _PUNCTUATION.replace(".", ""))
_STRAIGHTEN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def fold(text: str, protocol: Protocol = "corrected") -> str:
    """Lower-case, keeping punctuation. The released programs leave quotes and spacing alone."""
    text = unicodedata.normalize("NFC", text.lower())
    return text if protocol == "released" else " ".join(text.translate(_STRAIGHTEN_QUOTES).split())


def clean(text: str, protocol: Protocol = "corrected") -> str:
    """Clean a property, a question or a choice."""
    # Composing first keeps a sign such as "≠" whole when it is typed as "=" and a stroke.
    return fold(unicodedata.normalize("NFC", text).translate(_DELETE_PUNCTUATION), protocol)


def clean_free_flow(text: str, protocol: Protocol = "corrected") -> str:
    """Clean a paragraph, which keeps its full stops."""
    return fold(unicodedata.normalize("NFC", text).translate(_DELETE_ALL_BUT_FULL_STOPS), protocol)

"""Which choice an answer names: by its label, its text or its place, and never by a guess."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Literal

from ecqa.data.text import clean, fold
from ecqa.errors import InputError

Reading = Literal["label", "text", "index0", "index1"]

_FIRST_INDEX = {"index0": 0, "index1": 1}


@lru_cache(4096)
def _bare(text: str) -> str:
    return clean(text).replace(" ", "")


# The strictest first, so that choices which differ only in case or in a sign stay apart.
_FORMS: tuple[Callable[[str], str], ...] = (str.strip, fold, _bare)


def labels_named(name: str, choices: Mapping[str, str], reading: Reading) -> list[str]:
    """A text that a question offers twice has two labels."""
    if reading in _FIRST_INDEX:
        places = enumerate(choices, _FIRST_INDEX[reading])
        return [label for place, label in places if str(place) == name]
    for form in _FORMS:
        if wanted := form(name):
            spellings = choices.items() if reading == "text" else zip(choices, choices, strict=True)
            if labels := [label for label, spelling in spellings if form(spelling) == wanted]:
                return labels
    return []


def label_of(
    answer: str,
    choices: Mapping[str, str],
    reading: Reading | None,
    where: str,
    *,
    is_number: bool = False,
    has_option: bool = True,
) -> str | None:
    """None if it names no choice. `label:A` and `text:A` say how one answer is to be read."""
    prefix, _, rest = answer.partition(":")
    for stated in ("label", "text"):
        if prefix.lower() == stated and (labels := labels_named(rest, choices, stated)):
            return labels[0]
    # Language models like to give both, as in "B. sock".
    both = (label for label, text in choices.items() if _bare(f"{label} {text}") == _bare(answer))
    if reading:
        return next(iter(labels_named(answer, choices, reading) or both), None)

    by_label, by_text = (labels_named(answer, choices, way)[:1] for way in ("label", "text"))
    if by_label and by_text and choices[by_label[0]] != choices[by_text[0]]:
        for_all = ", or say it for all with --answer-is label or --answer-is text"
        raise InputError(
            f"{where}: the answer {answer!r} is the label of the choice {choices[by_label[0]]!r}, "
            f"and the text of choice {by_text[0]}. Write label:{answer} or text:{answer}"
            + (for_all if has_option else "")
        )
    if answer in map(str, range(len(choices) + 1)) and (is_number or not (by_label or by_text)):
        advice = "Say which with --answer-is index0 or --answer-is index1"
        advice += ", or that it is no index with --answer-is text" if by_text else ""
        raise InputError(
            f"{where}: the answer {answer} may count the choices from 0 or from 1. "
            + (advice if has_option else "Give the choice's text or its label")
        )
    return next(iter(by_label or by_text or both), None)

"""Join the choices' reasons into a paragraph. It adds no claim, so it adds no falsehood."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# So many letters of a word identify it, whatever its ending.
_STEM = 3
_SLIGHT = {"a", "an", "the", "to", "of", "in", "on", "at", "be", "for", "and"}


class Reason(NamedTuple):
    choice: str
    correct: bool
    text: str


def paragraph_of(reasons: Sequence[Reason]) -> str:
    """The answer and its reason, and then the others'. Without any reason, there is none."""
    first_of: dict[tuple[str, ...], Reason] = {}
    for reason in sorted(reasons, key=lambda reason: not reason.correct):
        first_of.setdefault(_words(reason.choice), reason)
    if not (given := [reason for reason in first_of.values() if reason.text]):
        return ""
    answer = next(reason.choice for reason in reasons if reason.correct)
    right = [_sentence(reason.text) for reason in given if reason.correct]
    wrong = [_naming(reason) for reason in given if not reason.correct]
    others = "choice fits" if len(reasons) == 2 else "choices fit"
    turn = [f"The other {others} less well."] if wrong else []
    return " ".join([f'The answer is "{_quoted(answer)}".', *right, *turn, *wrong])


def _naming(reason: Reason) -> str:
    """A reader must be able to tell which choice a sentence is about."""
    sentence, said = _sentence(reason.text), {word[:_STEM] for word in _words(reason.text)}
    telling = {word[:_STEM] for word in _words(reason.choice) if word not in _SLIGHT}
    return sentence if telling & said else f'As for "{_quoted(reason.choice)}": {sentence}'


def _sentence(text: str) -> str:
    return text if re.search(r"[.!?。]\W*$", text) else f"{text}."


def _quoted(choice: str) -> str:
    return " ".join(choice.split()).removesuffix(".")


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+|[^\w\s.]", text.casefold()))

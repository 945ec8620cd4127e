"""Negation in cleaned text, with or without its apostrophe."""

import re

_VERBS = "ca|wo|is|are|was|were|do|does|did|has|have|had|would|could|should|must|need"
_NEGATION = re.compile(
    rf"\b(?:(?P<verb>{_VERBS}|\w+(?=n't))n'?t|(?P<can>can)not|(?P<word>"
    r"not|no|never|nothing|none|neither|nor))\b"
)
_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|can|could|will|would|may|might|must|should|do|does|did)\b"
)
_AFFIRMED = {
    "ca": "can", "wo": "will", "not": "", "no": "", "never": "",
    "nothing": "something", "none": "some", "neither": "either", "nor": "or",
}  # fmt: skip


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def flip_negation(text: str) -> str:
    """Remove the first negation, or else add one."""
    if found := _NEGATION.search(text):
        word = found["verb"] or found["can"] or found["word"]
        parts = text[: found.start()], _AFFIRMED.get(word, word), text[found.end() :]
        return " ".join("".join(parts).split())
    if _AUXILIARY.search(text):
        return _AUXILIARY.sub(r"\g<0> not", text, count=1)
    return f"it is not true that {text}"

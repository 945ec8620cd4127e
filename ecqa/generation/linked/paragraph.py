"""One question's properties as a paragraph, which refutes all wrong choices in one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from ecqa.generation.linked.links import Claim


@dataclass(frozen=True)
class Linked:
    """A choice with its explanation. Either text may be empty."""

    claim: Claim
    definition: str
    link: str
    support: float | None = None

    @property
    def properties(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.definition, self.link))))

    @property
    def scores(self) -> list[float | None]:
        return [self.support if text == self.definition else None for text in self.properties]


def paragraph_of(choices: Sequence[Linked]) -> str:
    right = [text for choice in choices if choice.claim.correct for text in choice.properties]
    wrong = [choice for choice in choices if not choice.claim.correct]
    sentences = [*right, *(_refuted_together(wrong) or [choice.link for choice in wrong])]
    return " ".join(f"{sentence}." for sentence in dict.fromkeys(sentences) if sentence)


def _refuted_together(wrong: Sequence[Linked]) -> list[str]:
    """The best of their links, with all of them in the place of its own choice."""
    frames = [
        (choice, around)
        for choice in wrong
        if len(around := f" {choice.link} ".split(f" {choice.claim.choice} ")) == 2
    ]
    if not frames:
        return []
    _, (before, after) = max(frames, key=lambda f: f[0].claim.rank(f[0].link))
    *others, last = dict.fromkeys(choice.claim.choice for choice in wrong)
    listed = f"{', '.join(others)} or {last}" if others else last
    return [f"{before} {listed} {after}".strip()]

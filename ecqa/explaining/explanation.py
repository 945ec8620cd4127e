"""What an explainer gives."""

from dataclasses import dataclass

ANNOTATED = "annotated properties"


@dataclass(frozen=True)
class Property:
    """A retrieved one has a source, and its ranker's score."""

    text: str
    source: str | None = None
    score: float | None = None


@dataclass(frozen=True)
class ExplainedChoice:
    label: str
    text: str
    correct: bool
    properties: list[Property]


@dataclass(frozen=True)
class Explanation:
    id: str
    question: str
    choices: list[ExplainedChoice]
    explanation: str
    systems: list[str]

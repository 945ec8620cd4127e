"""Systems that do the same job, and so are compared with each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ecqa.report.metrics_file import SCORE_KEYS, Systems
from ecqa.report.paper import PAPER

ECHOES = "control-echo", "control-echo-free-flow"
PROPERTIES_SCORED = (
    "A row is one choice. With a metric that compares two texts, its score is the F1 of matching "
    "the system's properties with the gold ones."
)
PARAGRAPHS_SCORED = "A row is one question, whose paragraph is scored against the gold one."
_FLATTERED = (
    "A true fact that is beside the point can pass for a refutation, so accept flatters a "
    "retriever that ignores the choice."
)

_FAMILIES = {
    "xgp": (
        "Generated properties",
        f"Write the facts that make each choice right or wrong. {PROPERTIES_SCORED}",
    ),
    "xgf": (
        "Free-flow explanations",
        f"Explain the answer and the wrong choices in one paragraph. {PARAGRAPHS_SCORED}",
    ),
    "gold": (
        "Retrieval from the gold corpus",
        f"Find each choice's properties in a corpus that holds them. {PROPERTIES_SCORED}",
    ),
    "silver": (
        "Retrieval from the silver corpus",
        "Find properties among general facts, such as Open Mind Common Sense (OMCS), and those "
        f"of train questions, without the question's own. {PROPERTIES_SCORED}",
    ),
    "properties": ("Other systems' properties", PROPERTIES_SCORED),
    "paragraphs": ("Other systems' paragraphs", PARAGRAPHS_SCORED),
    "answer": ("Answering", "Do explanations help a model to choose the answer?"),
}


@dataclass(frozen=True)
class Task:
    anchor: str
    title: str
    about: str
    systems: Systems
    controls: Systems
    # Systems are ranked by the first.
    metrics: Sequence[str]
    # The paper's methods for this task, run or not, and what it prints for them, if on this data.
    paper: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    # Why that is still not quite comparable.
    caveats: Sequence[str] = ()

    @property
    def echo(self) -> str | None:
        return next((name for name in self.controls if name in ECHOES), None)

    @property
    def best(self) -> str:
        return next(iter(ranked(self.systems, self.metrics[0])))

    @property
    def limits(self) -> list[str]:
        """Where the metric that ranks the systems is known to mislead."""
        return [_FLATTERED] * (self.anchor == "silver" and self.metrics[0] == "accept")

    @property
    def compared(self) -> Systems:
        """The systems, the echo, and any other control that beats one of them, by rank."""
        first = self.metrics[0]
        lowest = min(scores[first] for scores in self.systems.values() if first in scores)
        beside = {
            name: scores
            for name, scores in self.controls.items()
            if name == self.echo or scores.get(first, lowest) > lowest
        }
        return ranked({**self.systems, **beside}, first)


def ranked(systems: Systems, metric: str) -> Systems:
    return dict(sorted(systems.items(), key=lambda item: -item[1].get(metric, -1)))


def tasks_of(systems: Systems, on_ecqa: bool, caveats: Sequence[str] = ()) -> list[Task]:
    """A pipeline's systems, by the family that their names begin with."""

    def kind(name: str) -> str:
        if "accuracy" in systems[name]:
            return "answer"
        return "properties" if systems[name].keys() & {"right", "wrong"} else "paragraphs"

    families: dict[str, list[str]] = {family: [] for family in (*_FAMILIES, "control")}
    for name in (name for name, scores in systems.items() if scores.keys() & SCORE_KEYS):
        families.get(_family(name), families[kind(name)]).append(name)
    controls = families.pop("control")
    return [
        Task(
            family,
            *_FAMILIES[family],
            systems={name: systems[name] for name in names},
            controls={name: systems[name] for name in controls if kind(name) == kind(names[0])},
            metrics=[m for m in SCORE_KEYS if any(m in systems[name] for name in names)],
            paper={n: PAPER[n] if on_ecqa else {} for n in PAPER if _family(n) == family},
            caveats=caveats,
        )
        for family, names in families.items()
        if names
    ]


def _family(system: str) -> str:
    return system.partition("-")[0]

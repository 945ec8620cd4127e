"""The report's tables, as text that HTML and Markdown both show."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ecqa.answering.answers import ANSWERERS
from ecqa.report import paper
from ecqa.report.markdown import table
from ecqa.report.metrics_file import Systems
from ecqa.scoring.catalogue import METRICS

_FAMILIES = "gold-", "xgp", "xgf", "silver-"
_ECHOES = "control-echo", "control-echo-free-flow"
_ROUGE_NOTE = (
    "The paper's ROUGE is too low: its code gives 0 when the reference is the longer text."
)


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def markdown(self) -> str:
        return "\n\n".join([table(self.header, self.rows), *self.notes])


@dataclass(frozen=True)
class Caveats:
    """Why a run's figures cannot be set beside the paper's."""

    everywhere: Sequence[str]
    sts_model: str
    air_vectors: str


def headline_systems(names: Collection[str]) -> list[str]:
    """Those that explain, by family and with the paper's last, and then the echoes."""
    minor = "control-", "answer-"
    ours = [name for name in names if name not in paper.PAPER and not name.startswith(minor)]
    ours.sort(key=lambda name: ([*map(name.startswith, _FAMILIES), True].index(True), name))
    return [*ours, *(name for name in (*paper.PAPER, *_ECHOES) if name in names)]


def result_tables(systems: Systems, caveats: Caveats) -> list[Table]:
    explaining = [name for name in headline_systems(systems) if name not in _ECHOES]
    # Here the paper's come first, as in its tables.
    explaining.sort(key=lambda name: name not in paper.PAPER)
    gold, xgp, xgf, silver = ([n for n in explaining if n.startswith(f)] for f in _FAMILIES)
    others = [name for name in explaining if not name.startswith(_FAMILIES)]
    headline = ["sts", "spice", "novel"]
    controls = [name for name in systems if name.startswith("control-")]
    controls.sort(key=lambda name: name.endswith("-free-flow"))
    every = [metric for metric in METRICS if metric != "exact"]
    layouts = {
        "Retrieval, F1 (Table 8)": (gold + silver, ["exact", *headline]),
        "Generated properties, F1 (Table 9)": (["silver-dense-topk", *xgp], headline),
        "Free-flow explanations, similarity (Table 10)": (xgf, headline),
        "Properties on every metric, F1 (Table 17)": (silver + xgp, every),
        "Free-flow explanations on every metric (Table 18)": (xgf, every),
        "Other systems": (others, METRICS),
        "Controls: systems that explain nothing": (controls, METRICS),
        "Answering, with and without explanations": (list(ANSWERERS), ["accuracy"]),
    }
    return [
        _result_table(
            title, {name: systems[name] for name in names if name in systems}, wanted, caveats
        )
        for title, (names, wanted) in layouts.items()
        if systems.keys() & names
    ]


def _result_table(title: str, systems: Systems, wanted: Sequence[str], caveats: Caveats) -> Table:
    notes: dict[str, str] = {}

    def marked(text: str, *reasons: tuple[str, str | None]) -> str:
        marks = {mark: reason for mark, reason in reasons if reason}
        notes.update(marks)
        return " ".join([text, *marks])

    def cell(name: str, metric: str) -> str:
        if metric not in (scores := systems[name]):
            return ""
        text = f"{scores[metric]:.1f} ({scores['low'][metric]:.1f}-{scores['high'][metric]:.1f})"
        printed = paper.PAPER.get(name, {}).get(metric)
        return text if printed is None else f"{text} [{printed}]"

    metrics = [metric for metric in wanted if any(metric in s for s in systems.values())]
    printed = bool(systems.keys() & paper.PAPER.keys())
    sts = f"{caveats.sts_model} stands in for the paper's STS-BERT, which is lost."
    air = f"AIR's word vectors come from {caveats.air_vectors}; the paper's are GloVe's."
    header = [
        marked(
            metric,
            ("‡", sts if metric == "sts" else None),
            ("§", _ROUGE_NOTE if metric == "rouge" and printed else None),
        )
        for metric in metrics
    ]
    rows = [
        [
            marked(
                name,
                ("†", scores.get("stand_in") and f"With a stand-in: {scores['stand_in']}."),
                ("¶", air if name.endswith("-air") else None),
            ),
            *(cell(name, metric) for metric in metrics),
        ]
        for name, scores in systems.items()
    ]
    first = marked("system", ("※", " ".join(caveats.everywhere) if printed else None))
    return Table(title, [first, *header], rows, [f"{mark} {note}" for mark, note in notes.items()])


def dataset_tables(analysis: Mapping[str, Any]) -> dict[str, Table]:
    information = analysis["information"]
    rare = {name: {"added words": count} for name, count in information["rare_words"].items()}
    printed_rare = {name: {"added words": count} for name, count in paper.PAPER_RARE_WORDS.items()}
    return {
        "sizes": _beside(
            "Explanations in a question, and their length (Table 3)",
            analysis["sizes"]["means"],
            paper.PAPER_SIZES,
        ),
        "distinct-words": _beside(
            "Distinct nouns, verbs, adjectives and adverbs (Table 4)",
            information["distinct_words"],
            paper.PAPER_DISTINCT_WORDS,
            f"Tagged by {information['tagger']}; the paper does not name its tagger.",
        ),
        "word-overlap": _beside(
            "Word overlap of a free-flow explanation with its question (Table 19)",
            information["overlap"],
            paper.PAPER_OVERLAP,
            "Corpus BLEU and mean ROUGE-L on cleaned text; the paper does not name its variants.",
        ),
        "rare-words": _beside(
            "Added words that are rare in the data set, in an annotation (appendix A.9)",
            rare,
            printed_rare,
        ),
        "overlaps": Table(
            "The splits as published, and repeated properties",
            ["", "count"],
            [[name, f"{count:,}"] for name, count in analysis["overlaps"].items()],
        ),
    }


def _beside(
    title: str,
    ours: Mapping[str, Mapping[str, float]],
    printed: Mapping[str, Mapping[str, float]],
    *notes: str,
) -> Table:
    columns = list(next(iter(printed.values())))
    rows = [
        [name, *(f"{figures[c]:.2f} [{printed[name][c]}]" for c in columns)]
        for name, figures in ours.items()
    ]
    return Table(title, ["", *columns], rows, notes)

"""The metrics by name. A new one is a module, and a row here."""

from typing import NamedTuple


class Entry(NamedTuple):
    # Named, not imported, as torch alone takes seconds.
    module: str
    class_name: str
    # A `Similarity` has a default τ, at which two properties match. Any other class is a `Metric`.
    tau: float | None = None
    # The fields of `metrics.Settings` that the class is made with.
    settings: tuple[str, ...] = ()
    # Whether it reads `Row.question`.
    needs_questions: bool = False
    # Whether `ecqa score` uses it unasked.
    by_default: bool = True
    # Whether its work is done by a Java process.
    in_java: bool = False


CATALOGUE = {
    "exact": Entry("ecqa.scoring.similarity", "Exact", 1.0, by_default=False),
    "accept": Entry(
        "ecqa.scoring.accept.metric", "Accept", settings=("precision",), needs_questions=True
    ),
    "sts": Entry("ecqa.scoring.sts", "Sts", 0.6, ("sts_model", "precision")),
    "spice": Entry("ecqa.scoring.spice", "Spice", 0.4, in_java=True),
    "cider": Entry("ecqa.scoring.cider", "Cider", 0.3),
    "meteor": Entry("ecqa.scoring.meteor", "Meteor", 0.3, in_java=True),
    "rouge": Entry("ecqa.scoring.rouge", "Rouge", 0.3),
    "novel": Entry("ecqa.scoring.novel", "Novel", needs_questions=True),
}
METRICS = tuple(CATALOGUE)
DEFAULT_METRICS = tuple(name for name, entry in CATALOGUE.items() if entry.by_default)
IN_JAVA = tuple(name for name, entry in CATALOGUE.items() if entry.in_java)
# The metrics whose τ can be set.
DEFAULT_TAU = {name: e.tau for name, e in CATALOGUE.items() if e.tau and name != "exact"}

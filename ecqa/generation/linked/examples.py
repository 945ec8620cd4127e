"""What the linker reads and writes."""

import polars as pl

from ecqa.data.clauses import clauses_of
from ecqa.generation.examples import Example, Marker
from ecqa.generation.linked.links import BEST_FIT, Claim, claims_of

_MAX_LINK_WORDS = 30


def link_example(claim: Claim, link: str = "") -> Example:
    return Example(
        key=(claim.id, claim.label),
        opening=(Marker.BOS, f" question: {claim.question} The answer is"),
        prompt=(f"{'' if claim.correct else ' not'} {claim.choice} because", Marker.BOP),
        target=(f" {link}", Marker.EOS),
    )


def training_examples(questions: pl.DataFrame, min_overlap: float) -> list[Example]:
    """Each choice's best clause, if it fits and holds enough of the question's terms."""
    clauses = {
        (row["id"], correct): clauses_of(row["positives" if correct else "negatives"])
        for row in questions.iter_rows(named=True)
        for correct in (True, False)
    }
    ranked = [
        (max((_rank(claim, clause), clause) for clause in own), claim)
        for claim in claims_of(questions)
        if (own := clauses[claim.id, claim.correct])
    ]
    # Data in which no clause is that good still trains, on its best.
    bar = min((BEST_FIT, min_overlap), max(rank for (rank, _), _ in ranked))
    return [link_example(claim, link) for (rank, link), claim in ranked if rank >= bar]


def _rank(claim: Claim, clause: str) -> tuple[int, float]:
    fit, overlap = claim.rank(clause)
    return fit if len(clause.split()) <= _MAX_LINK_WORDS else 0, overlap

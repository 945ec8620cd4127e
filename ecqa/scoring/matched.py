"""Score rows with a similarity metric, as the paper does."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from ecqa.progress import notify
from ecqa.scoring.matching import f1, largest_matching
from ecqa.scoring.rows import Row, RowScore, System, Texts
from ecqa.scoring.similarity import Exact, Pair, Similarity

# Three times ECQA's longest paragraph. Parsing and aligning take far more than linear time.
MAX_WORDS, MAX_CHARACTERS = 500, 5_000


def shortened(texts: set[str]) -> dict[str, str]:
    cut = {text: " ".join(text[:MAX_CHARACTERS].split(" ")[:MAX_WORDS]) for text in texts}
    if overlong := sum(text != shorter for text, shorter in cut.items()):
        notify(f"{overlong} texts are scored on their first {MAX_WORDS} words alone")
    return cut


def similarities(similarity: Similarity, pairs: set[Pair]) -> dict[Pair, float]:
    """Score cleaned pairs. An empty text scores 0, and an overlong one is cut and counted."""
    cut = shortened({text for pair in pairs for text in pair})
    scores = similarity.score({(cut[a], cut[b]) for a, b in pairs if a and b})
    return {(a, b): scores[cut[a], cut[b]] if a and b else 0.0 for a, b in pairs}


@dataclass(frozen=True)
class Matched:
    """F1 over the largest matching for properties, and plain similarity for a paragraph."""

    similarity: Similarity
    tau: float

    def signature(self, system: System) -> str:
        tau = "" if system.free_flow or isinstance(self.similarity, Exact) else f"|tau:{self.tau}"
        return f"{self.similarity.signature}{tau}|protocol:{system.protocol}"

    def score(self, system: System) -> list[RowScore]:
        scores = similarities(
            self.similarity,
            {
                (p, r)
                for row in system.rows
                for run in row.runs
                for p in run
                for r in row.references
            },
        )

        def matches(
            predicted: Texts, references: Texts, table: NDArray[np.float64]
        ) -> list[tuple[str, str, float]]:
            if not table.size:
                return []
            found = largest_matching(table, 0 if system.free_flow else self.tau)
            return [(predicted[p], references[r], float(table[p, r])) for p, r in found]

        def score_row(row: Row) -> RowScore:
            gold = row.references
            tables = [np.array([[scores[p, r] for r in gold] for p in run]) for run in row.runs]
            found = [matches(run, gold, t) for run, t in zip(row.runs, tables, strict=True)]
            if system.free_flow:
                return RowScore(fmean(pairs[0][2] if pairs else 0 for pairs in found), found)
            sizes = zip(map(len, found), map(len, row.runs), strict=True)
            value = fmean(f1(*size, len(gold)) for size in sizes)
            return RowScore(value, found, similarities=tables)

        return [score_row(row) for row in system.rows]

"""A row's `accept`, from the verdicts on its claims.

Any change to a score, in this package or in novel_terms, needs a new version in the signature.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from ecqa.models.settings import Precision
from ecqa.progress import notify
from ecqa.scoring.accept.claims import Claim, claims_in
from ecqa.scoring.accept.reader import Reader
from ecqa.scoring.accept.verdicts import CONTRADICTED, LOW, NOTHING_NEW, Verdict, verdict
from ecqa.scoring.matched import shortened
from ecqa.scoring.rows import Row, RowScore, System, Texts

UNREFUTED = "wrong choices unrefuted"


class _Run(NamedTuple):
    value: float
    fault: str


class Accept:
    def __init__(self, precision: Precision) -> None:
        self._reader = Reader(precision)

    def signature(self, system: System) -> str:
        return f"{self._reader.signature}|version:1|protocol:{system.protocol}"

    def score(self, system: System) -> list[RowScore]:
        if unknown := sum(row.question is None for row in system.rows):
            notify(f"`accept` scores {unknown} rows by their references alone: no known question")
        rows = _shortened(system.rows)
        claims = [[claims_in(row, run, system.free_flow) for run in row.runs] for row in rows]
        verdicts = self._verdicts({claim for runs in claims for run in runs for claim in run})
        scored = zip(rows, claims, strict=True)
        return [_row_score(row, runs, verdicts, system.free_flow) for row, runs in scored]

    def _verdicts(self, claims: set[Claim]) -> dict[Claim, Verdict]:
        first = self._reader.after_questions({claim.after_question for claim in claims})
        second = self._reader.after_references({claim.after_references for claim in claims})
        return {c: verdict(c, first[c.after_question], second[c.after_references]) for c in claims}


def _shortened(rows: Sequence[Row]) -> list[Row]:
    cut = shortened({text for row in rows for own in (*row.runs, row.references) for text in own})

    def short(texts: Texts) -> Texts:
        return tuple(cut[text] for text in texts)

    return [
        replace(row, runs=tuple(map(short, row.runs)), references=short(row.references))
        for row in rows
    ]


def _row_score(
    row: Row, runs: Sequence[Sequence[Claim]], verdicts: Mapping[Claim, Verdict], free_flow: bool
) -> RowScore:
    def shown(claim: Claim) -> tuple[str, str, float]:
        own = verdicts[claim]
        return claim.text, own.fault if own.value < LOW else "", own.value

    wrong_choices = row.question.wrong_choices if free_flow and row.question else ()
    scored = [_run([(claim, verdicts[claim]) for claim in run], wrong_choices) for run in runs]
    value = fmean(run.value for run in scored)
    reason = min(scored).fault if value < LOW else None
    return RowScore(value, [list(map(shown, run)) for run in runs], reason=reason)


def _run(judged: Sequence[tuple[Claim, Verdict]], wrong_choices: Sequence[str]) -> _Run:
    """Where there are `wrong_choices` to refute, they share half of the worth equally."""
    if not judged:
        return _Run(0, NOTHING_NEW)
    verdicts = [own for _, own in judged]
    worth, fault = _mean_worth(verdicts), min(verdicts, key=lambda own: own.value).fault
    if wrong_choices:
        justified = [own for claim, own in judged if claim.justifies]
        refuted = [[own for c, own in judged if choice in c.subjects] for choice in wrong_choices]
        worth = (_mean_worth(justified) + fmean(map(_mean_worth, refuted))) / 2
        if 2 * sum(map(bool, refuted)) <= len(refuted):
            fault = UNREFUTED
    truth = min(own.truth for own in verdicts)
    return _Run(truth * worth, CONTRADICTED if truth < 1 else fault)


def _mean_worth(verdicts: Sequence[Verdict]) -> float:
    """A mean, so that saying more earns nothing by itself, and padding costs."""
    return fmean(own.worth for own in verdicts) if verdicts else 0

"""Accuracy, for a system that also chooses the answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from ecqa.data.answers import Reading, label_of
from ecqa.errors import InputError, a_few
from ecqa.progress import notify
from ecqa.scoring.files import Entries
from ecqa.scoring.rows import Question, RowScore, System


@dataclass(frozen=True)
class Accuracy:
    """Each question counts once, on its first row. One with no answer is wrong."""

    # For each answered question, whether each run's answer is right.
    answers: Mapping[str, list[bool]]

    def signature(self, system: System) -> str:
        return f"accuracy|version:1|protocol:{system.protocol}"

    def score(self, system: System) -> list[RowScore | None]:
        scores: list[RowScore | None] = [None] * len(system.rows)
        firsts: dict[str, int] = {}
        for index, row in enumerate(system.rows):
            if row.id and row.question and firsts.setdefault(row.id, index) == index:
                own = self.answers.get(row.id, [])
                share = fmean(own + [False] * (len(row.runs) - len(own)))
                scores[index] = RowScore(share, [], given=len(own) >= len(row.runs))
        return scores


def accuracy_of(
    predictions: Entries, questions: Mapping[str, Question], reading: Reading | None
) -> Accuracy | None:
    """None if the file has no answers, or their questions are not known."""
    answered = [row for row in predictions.rows if row.answer is not None]
    if not (known := [(r, questions[r.id]) for r in answered if r.id and r.id in questions]):
        if answered:
            notify(f"{predictions.source!r}: accuracy needs --questions that have its ids")
        return None
    labels: dict[tuple[str, str], tuple[str | None, str]] = {}
    answers: dict[str, list[bool]] = {}
    unread = []
    for row, question in known:
        is_number = isinstance(row.answer, int)
        label = label_of(str(row.answer), question.offered, reading, row.where, is_number=is_number)
        key = row.id or "", row.seed
        # A question's rows of properties repeat its answer, but each paragraph has its own.
        if predictions.free_flow or key not in labels:
            labels[key] = label, row.where
            answers.setdefault(key[0], []).append(label in question.right_labels)
            unread += [] if label else [f"{str(row.answer)[:40]!r} ({row.where})"]
        elif labels[key][0] != label:
            raise InputError(f"{row.where}: `answer` differs from that at {labels[key][1]}")
    if unread:
        notify(f"{len(unread)} answers name no choice, and count as wrong: {a_few(unread, 3)}")
    return Accuracy(answers)

"""`novel`: F1 between what a prediction and its reference each add to the question and choices.

Any change to a score, here or in novel_terms, needs a new version in the signature.
"""

import math
from collections import Counter
from functools import partial
from statistics import fmean

from ecqa.data.text import split_at_full_stops
from ecqa.scoring.novel_terms import added_terms, given_stems, stems_of, weight
from ecqa.scoring.rows import Question, Row, RowScore, System, Texts

# How often each term is added, by the term and the label of the choice that it is said of.
Additions = Counter[tuple[str, str | None]]


class Novel:
    def signature(self, system: System) -> str:
        return f"novel|version:3|protocol:{system.protocol}"

    def score(self, system: System) -> list[RowScore | None]:
        return [_score_row(row, system.free_flow) for row in system.rows]


def _score_row(row: Row, free_flow: bool) -> RowScore | None:
    """Undefined where the question is unknown, or the reference itself adds nothing."""
    if row.question is None:
        return None
    # A tuple's properties are one reference together. Of several paragraphs, the best counts.
    references = [(text,) for text in row.references] if free_flow else [row.references]
    if not (wanted := [a for r in references if (a := _additions(r, row.question, free_flow))]):
        return None
    runs = [_additions(run, row.question, free_flow) for run in row.runs]
    best = [(added, max(wanted, key=partial(_f1, added))) for added in runs]
    terms = [sorted({term for term, _ in added & reference}) for added, reference in best]
    return RowScore(fmean(_f1(*pair) for pair in best), terms)


def _f1(added: Additions, wanted: Additions) -> float:
    return 2 * _worth(added & wanted) / (_worth(added) + _worth(wanted))


def _additions(texts: Texts, question: Question, free_flow: bool) -> Additions:
    given, additions = given_stems(question), Additions()
    for sentence in (sentence for text in texts for sentence in split_at_full_stops(text)):
        # A tuple's properties are all about its one choice.
        subject = _named_choice(sentence, question) if free_flow else None
        additions.update((term, subject) for term in added_terms(sentence, given) if weight(term))
    return additions


def _named_choice(sentence: str, question: Question) -> str | None:
    """The first of the choices that have the largest share of their terms in the sentence."""
    found, best, best_share = stems_of(sentence), None, 0.0
    for label, text in question.choices.items():
        stems = stems_of(text)
        if stems and (share := len(stems & found) / len(stems)) > best_share:
            best, best_share = label, share
    return best


def _worth(additions: Additions) -> float:
    return math.fsum(weight(term) * times for (term, _), times in additions.items())

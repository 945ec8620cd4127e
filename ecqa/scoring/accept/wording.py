"""What a claim's words say about it, without any model."""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ecqa.data.negation import is_negated
from ecqa.scoring.accept.claims import Claim
from ecqa.scoring.novel_terms import added_terms, stems_of

# Words of a verdict, which a fluent writer has more of than `novel`'s list, made for ECQA, holds.
_VERDICT_WORDS = """
    simply clearly obviously certainly definitely particularly specifically directly merely
    sensible reasonable plausible implausible acceptable accurate inaccurate proper ideal better
    unsuitable inappropriate applicable apply match pertain associate connect connection
    typical usual common normal general specific particular
    circumstance describe description ask consider prompt statement explanation response
    alternative candidate requirement criterion criteria satisfy
"""


class Wording(NamedTuple):
    # The logarithm of the number of words, and its square.
    length: float
    length_squared: float
    # Of the terms that neither the question nor any choice has, as `novel` finds them.
    log_added: float
    adds_none: bool
    adds_one: bool
    added_share: float
    log_added_as_references_do: float
    # The shares of the question's and the choice's terms that it has.
    of_question: float
    of_choice: float
    names_another_choice: bool
    # The shares of its terms, and of its pairs of words, that are the question's.
    asked: float
    copied: float
    # The share of the question's pairs of words that it has.
    quoted: float
    # The share of its pairs of words that repeat an earlier one.
    repeated: float
    negated: bool


def wording_of(claim: Claim) -> Wording:
    terms, question, choice = map(stems_of, (claim.text, claim.question, claim.subjects[0]))
    others = set().union(*map(stems_of, claim.choices)) - question - choice
    added = set(added_terms(claim.text, question | choice | others | _verdict_stems()))
    words = claim.text.split()
    pairs, asked_pairs = list(pairwise(words)), set(pairwise(claim.question.split()))
    return Wording(
        length=math.log1p(len(words)),
        length_squared=math.log1p(len(words)) ** 2,
        log_added=math.log1p(len(added)),
        adds_none=not added,
        adds_one=len(added) == 1,
        added_share=_share(len(added), len(terms)),
        log_added_as_references_do=math.log1p(len(added & stems_of(" ".join(claim.references)))),
        of_question=_share(len(terms & question), len(question)),
        of_choice=_share(len(terms & choice), len(choice)),
        names_another_choice=bool(terms & others),
        asked=_share(len(terms & question), len(terms)),
        copied=_share(sum(pair in asked_pairs for pair in pairs), len(pairs)),
        quoted=_share(len(asked_pairs.intersection(pairs)), len(asked_pairs)),
        repeated=_share(len(pairs) - len(set(pairs)), len(pairs)),
        negated=is_negated(claim.text),
    )


@cache
def _verdict_stems() -> set[str]:
    return stems_of(_VERDICT_WORDS)


def _share(part: int, whole: int) -> float:
    return part / max(whole, 1)

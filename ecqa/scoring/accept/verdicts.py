"""The verdict on one claim: whether it is true, bears on its choice, and adds to the question."""

import math
from typing import NamedTuple

from ecqa.scoring.accept.claims import Claim
from ecqa.scoring.accept.coefficients import fitted
from ecqa.scoring.accept.reader import Reading
from ecqa.scoring.accept.wording import Wording, wording_of

CONTRADICTED, UNSUPPORTED, NOTHING_NEW = "contradicted", "unsupported", "nothing new"
# A score under this gets a reason.
LOW = 0.25
# The probability under which a check begins to fail. The model also doubts true sentences in other
# words, and is sure of most false ones.
_FAILING = 0.25
# What is left to a refutation that adds no term, and to one that adds just one.
_ADDING_NONE, _ADDING_ONE = 0.1, 0.55
# People often accept a justification that restates the question, so only quoting more than this
# share of it costs. Quoting all of it leaves a quarter.
_QUOTED, _QUOTING_ALL = 0.7, 0.25


class Verdict(NamedTuple):
    # From 0 for a false claim, which spoils all that stands with it, to 1.
    truth: float
    # What it is worth apart from that.
    worth: float
    # Its likeliest fault.
    fault: str

    @property
    def value(self) -> float:
        return self.truth * self.worth


def verdict(claim: Claim, after_question: Reading, after_references: Reading) -> Verdict:
    fit, wording = fitted(), wording_of(claim)
    true = 1 - after_references.contradiction
    relevant = _logistic(fit.relevance_base.item() + after_question.relevance)
    supported = 1 - (1 - relevant) * (1 - after_references.entailment)
    if claim.justifies:
        rating = fit.rating_base.item() + float(fit.rating_wording @ wording)
        rating += after_question.rating + after_references.rating
        # The rating already weighs a doubt, so only a failed check lowers it.
        worth = _as_share(rating) * _passed(supported) * _own_wording(wording)
    else:
        new = _ADDING_NONE if wording.adds_none else _ADDING_ONE if wording.adds_one else 1
        worth = fit.refutation.item() * true * supported * new
    fault = CONTRADICTED if true < _FAILING else NOTHING_NEW if wording.adds_none else UNSUPPORTED
    return Verdict(_passed(true), worth, fault)


def _passed(probability: float) -> float:
    return min(1, probability / _FAILING)


def _as_share(rating: float) -> float:
    """Much the same around a half. Clipping would leave ties at 0 and 1."""
    return _logistic(4 * (rating - 0.5))


def _logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def _own_wording(wording: Wording) -> float:
    if not wording.adds_none:
        return 1
    if not (wording.asked or wording.names_another_choice):
        # It says no more than "this is the answer".
        return _ADDING_NONE
    return min(1, max(_QUOTING_ALL, (1 - wording.quoted) / (1 - _QUOTED)))

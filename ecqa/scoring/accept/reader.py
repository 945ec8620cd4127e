"""What the entailment model makes of a claim after another text, cached as four numbers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ecqa.digests import digest
from ecqa.models.hub import locate, revision
from ecqa.models.settings import Precision
from ecqa.scoring.accept.coefficients import FILE, Numbers, fitted
from ecqa.scoring.arithmetic import arithmetic
from ecqa.scoring.cache import cached
from ecqa.scoring.similarity import Pair

MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
Loaded = Callable[[Sequence[Pair]], Iterable[tuple[Pair, list[float]]]]


class Reading(NamedTuple):
    entailment: float
    contradiction: float
    # Its terms in the two linear models.
    rating: float
    relevance: float


class Reader:
    def __init__(self, precision: Precision) -> None:
        self._precision = precision
        model = f"{locate(MODEL)[0]}@{revision(MODEL)}"
        self.signature = f"accept|model:{model}|fit:{digest(FILE)[:8]}|on:{arithmetic(precision)}"

    def after_questions(self, pairs: Collection[Pair]) -> dict[Pair, Reading]:
        return self._read("question", pairs, fitted().rating_after_question)

    def after_references(self, pairs: Collection[Pair]) -> dict[Pair, Reading]:
        return self._read("references", pairs, fitted().rating_after_references)

    def outputs(self, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Numbers, Numbers]]:
        """Each pair, its probabilities of entailment and of contradiction, and its states."""
        for pair, output in self.load()(pairs):
            logits, states = np.split(np.array(output), [3])
            yield pair, np.exp(logits - np.logaddexp.reduce(logits))[[0, 2]], states

    def load(self) -> Loaded:
        """A run that finds all of its pairs cached never imports torch."""
        return self._loaded

    @cached_property
    def _loaded(self) -> Loaded:
        from ecqa.scoring.accept.network import load_nli
        from ecqa.scoring.cross_encoder import scoring_device

        return load_nli(MODEL, scoring_device(self._precision))

    def _read(self, after: str, pairs: Collection[Pair], rating: Numbers) -> dict[Pair, Reading]:
        def compute(missing: Sequence[Pair]) -> Iterator[tuple[Pair, Sequence[float]]]:
            relevance = fitted().relevance_after_question
            for pair, probabilities, states in self.outputs(missing):
                yield (
                    pair,
                    [*probabilities.tolist(), float(states @ rating), float(states @ relevance)],
                )

        found = cached(f"{self.signature}|after:{after}", pairs, compute)
        return {pair: Reading(*numbers) for pair, numbers in found.items()}

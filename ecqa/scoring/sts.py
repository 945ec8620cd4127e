"""Semantic similarity by a cross-encoder trained on STS-B."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property

from ecqa.models.hub import locate, revision
from ecqa.models.settings import Precision
from ecqa.scoring.arithmetic import arithmetic
from ecqa.scoring.cache import cached
from ecqa.scoring.similarity import Pair


class Sts:
    def __init__(self, model: str, precision: Precision) -> None:
        self._name, self._precision = model, precision
        pinned = f"{locate(model)[0]}@{revision(model)}"
        self.signature = f"sts|model:{pinned}|on:{arithmetic(precision)}|version:2"

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        return cached(self.signature, pairs, lambda missing: self.load()(missing))

    def load(self) -> Callable[[Sequence[Pair]], Iterable[tuple[Pair, float]]]:
        """What scores pairs. A run that finds all of them cached never imports torch."""
        return self._loaded

    @cached_property
    def _loaded(self) -> Callable[[Sequence[Pair]], Iterable[tuple[Pair, float]]]:
        from ecqa.scoring.cross_encoder import scoring_device
        from ecqa.scoring.sts_network import load_sts

        return load_sts(self._name, scoring_device(self._precision))

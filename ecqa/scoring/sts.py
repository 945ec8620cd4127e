"""Semantic similarity by a cross-encoder trained on STS-B."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial

from ecqa.models.device import find_device
from ecqa.models.hub import locate, revision
from ecqa.models.settings import Precision
from ecqa.scoring.cache import cached
from ecqa.scoring.similarity import Pair


class Sts:
    def __init__(self, model: str, precision: Precision) -> None:
        self._name, self._device = model, find_device(precision)
        arithmetic = f"{self._device.place.type}-{str(self._device.dtype).removeprefix('torch.')}"
        self.signature = f"sts|model:{locate(model)[0]}@{revision(model)}|on:{arithmetic}|version:2"

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        return cached(self.signature, pairs, lambda missing: self.load()(missing))

    def load(self) -> Callable[[Sequence[Pair]], Iterable[tuple[Pair, float]]]:
        """What scores pairs. A run that finds all of them cached never imports transformers."""
        return self._loaded

    @cached_property
    def _loaded(self) -> Callable[[Sequence[Pair]], Iterable[tuple[Pair, float]]]:
        from ecqa.scoring.cross_encoder import load_cross_encoder, score_pairs

        return partial(score_pairs, load_cross_encoder(self._name, self._device), self._device)

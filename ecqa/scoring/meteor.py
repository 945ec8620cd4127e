"""METEOR 1.5, by its authors' jar."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ecqa.scoring.cache import cached
from ecqa.scoring.jars import METEOR_JAR, SPICE_JAR
from ecqa.scoring.java import ask, find_java
from ecqa.scoring.similarity import Pair

_DRIVER = Path(__file__).with_name("MeteorDriver.java")
_JSON_JAR = SPICE_JAR.parent / "lib" / "json-simple-1.1.1.jar"


class Meteor:
    signature = "meteor|jar:1.5|options:-l en -norm|version:2"

    def __init__(self, jar: Path = METEOR_JAR) -> None:
        find_java()
        self._jar = jar

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        return cached(self.signature, pairs, self._compute)

    def _compute(self, pairs: Sequence[Pair]) -> Iterable[tuple[Pair, float]]:
        paraphrases = self._jar.parent / "data" / "paraphrase-en.gz"
        return zip(pairs, ask(_DRIVER, [self._jar, _JSON_JAR], pairs, [paraphrases]), strict=True)

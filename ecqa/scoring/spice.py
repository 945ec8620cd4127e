"""SPICE (Anderson et al., 2016), by its authors' jar."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ecqa.scoring.cache import cached
from ecqa.scoring.jars import SPICE_JAR, corenlp_jars
from ecqa.scoring.java import ask, find_java
from ecqa.scoring.similarity import Pair

Tuples = list[list[str]]

_DRIVER = Path(__file__).with_name("SpiceDriver.java")
_PARSER = "spice parses|jar:1.0|corenlp:3.6.0"
# Parsing time grows with the cube of a sentence's length, so a run-on one is parsed in pieces.
_MAX_SENTENCE_WORDS = 60
# The jar merges synonyms in the order of its objects' identity hashes, which differ from run to
# run. With one hash for all objects, a score depends on its pair alone.
_FIXED_HASHES = ("-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2")


class Spice:
    signature = "spice|jar:1.0|corenlp:3.6.0|version:2"

    def __init__(self, jar: Path = SPICE_JAR) -> None:
        find_java()
        # The jar's manifest adds the libraries beside it.
        self._jars = [jar, *corenlp_jars()]

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        return cached(self.signature, pairs, self._match)

    def _match(self, pairs: Sequence[Pair]) -> Iterable[tuple[Pair, float]]:
        sentences = {text: sentences_of(text) for pair in pairs for text in pair}
        parses = cached(_PARSER, (s for group in sentences.values() for s in group), self._parse)
        requests = [
            [[found for s in sentences[text] for found in parses[s]] for text in pair]
            for pair in pairs
        ]
        return zip(pairs, ask(_DRIVER, self._jars, requests, ["match"], _FIXED_HASHES), strict=True)

    def _parse(self, sentences: Sequence[str]) -> Iterable[tuple[str, Tuples]]:
        return zip(sentences, ask(_DRIVER, self._jars, sentences, ["parse"]), strict=True)


def sentences_of(text: str) -> list[str]:
    """Split after full stops, except those of abbreviations, which are left to CoreNLP."""
    pieces = []
    for sentence in re.split(r"(?<=[^\W\d]{4}\.) ", text):
        # CoreNLP makes each quotation mark a token, so each counts as a word.
        starts = [word.start() for word in re.finditer(r"\w+(?:'\w+)?|\S", sentence)]
        cuts = starts[::_MAX_SENTENCE_WORDS]
        pieces += [sentence[a:b].strip() for a, b in zip(cuts, [*cuts[1:], None], strict=False)]
    return pieces

"""An XR system, loaded once to answer new questions."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from ecqa.data.tables import CORPUS
from ecqa.data.terms import terms_of
from ecqa.explaining.explanation import Property
from ecqa.explaining.manifest import Manifest
from ecqa.models.device import Device
from ecqa.retrieval.air import Air
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.dense import search
from ecqa.retrieval.encoder import encode, load_encoder
from ecqa.retrieval.glove import read_glove
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.ranking import Top
from ecqa.retrieval.vectors import Block, Matrix, read_matrices, vectors_by_text


class Retriever:
    def __init__(self, system: str, folder: Path, manifest: Manifest, device: Device) -> None:
        corpus, ranker, selector = system.split("-")
        self._manifest = manifest
        self._texts = CORPUS.read(folder / "corpora" / f"{corpus}.parquet")["text"].to_list()
        facts = CORPUS.read(folder / "facts.parquet")["text"]
        self._facts = set(facts) if corpus == "silver" else set()
        self._rank: Callable[[Sequence[str], int], Top] = (
            BM25(self._texts).rank if ranker == "bm25" else _dense_ranker(folder, corpus, device)
        )
        self._air = None
        if selector == "air":
            self._vectors = vectors_by_text(folder / "vectors" / "terms.parquet")
            self._find_vectors = _word_vectors(manifest.air_vectors, device)
            self._air = Air(
                self._texts, self._vectors, manifest.air_coverage, manifest.air_max_picks
            )

    def properties(self, tuples: pl.DataFrame) -> list[list[Property]]:
        queries = queries_of(tuples)
        top, found = self._rank(queries, self._manifest.depth), []
        for query, correct, rows, scores in zip(
            queries, tuples["correct"], top.rows, top.scores, strict=True
        ):
            candidates = [self._texts[row] for row in rows]
            score_of = dict(zip(candidates, scores.round(3).tolist(), strict=True))
            picks = self._select(query, correct, candidates)
            found.append([Property(text, self._source(text), score_of[text]) for text in picks])
        return found

    def _select(self, query: str, correct: bool, candidates: list[str]) -> list[str]:
        if self._air is None:
            k = self._manifest.right_k if correct else self._manifest.wrong_k
            return list(dict.fromkeys(candidates[:k]))
        if unseen := [term for term in terms_of(query) if term not in self._vectors]:
            self._vectors.update(self._find_vectors(unseen))
        return self._air.select(query, candidates)

    def _source(self, text: str) -> str:
        return self._manifest.facts_source if text in self._facts else "annotated properties"


def _dense_ranker(folder: Path, corpus: str, device: Device) -> Callable[[Sequence[str], int], Top]:
    encoder = load_encoder(folder / "models" / "ranker", device)
    blocks = list(read_matrices(folder / "vectors" / corpus))

    def rank(queries: Sequence[str], depth: int) -> Top:
        return search(np.vstack([m for _, m in encode(encoder, queries, device)]), blocks, depth)

    return rank


def _word_vectors(source: str, device: Device) -> Callable[[list[str]], Mapping[str, Matrix]]:
    """The vectors of terms that no corpus or query of the pipeline had."""

    def by_term(blocks: Sequence[Block]) -> Mapping[str, Matrix]:
        return {term: vector for block in blocks for term, vector in zip(*block, strict=True)}

    if Path(source).is_file():
        every = by_term([read_glove(Path(source), None)])
        return lambda terms: {term: every[term] for term in terms if term in every}
    encoder = load_encoder(source, device)
    return lambda terms: by_term(list(encode(encoder, terms, device)))

"""An XR system, loaded once to answer new questions."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from ecqa.data.tables import CORPUS
from ecqa.data.terms import terms_of
from ecqa.explaining.explanation import ANNOTATED, Property
from ecqa.explaining.manifest import Manifest
from ecqa.models.device import Device
from ecqa.retrieval.air import Air
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.dense import search
from ecqa.retrieval.encoder import encode, encode_all, load_encoder
from ecqa.retrieval.glove import read_glove
from ecqa.retrieval.joint.candidates import Index
from ecqa.retrieval.joint.reranker import Reranker
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.ranking import Top
from ecqa.retrieval.vectors import Block, Matrix, read_matrices, read_vectors, vectors_by_text


class Retriever:
    def __init__(self, system: str, folder: Path, manifest: Manifest, device: Device) -> None:
        corpus, ranker, selector = system.split("-")
        self._manifest, self._source = manifest, _sources(folder, corpus, manifest)
        self._texts = CORPUS.read(folder / "corpora" / f"{corpus}.parquet")["text"].to_list()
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


class JointRetriever:
    def __init__(self, system: str, folder: Path, manifest: Manifest, device: Device) -> None:
        corpus = system.removesuffix("-joint")
        self._depth, self._source = manifest.joint_depth, _sources(folder, corpus, manifest)
        self._index = Index(*read_vectors(folder / "vectors" / f"joint-{corpus}"))
        self._reranker = Reranker.load(folder / "models" / "reranker")
        encoder = load_encoder(folder / "models" / "joint-ranker", device)
        self._encode = partial(encode_all, encoder, device)

    def properties(self, tuples: pl.DataFrame) -> list[list[Property]]:
        return [
            [Property(text, self._source(text), round(chance, 3)) for text, chance in picks]
            for pool in self._index.pools(tuples, self._encode, self._depth)
            for picks in self._reranker.select(pool)
        ]


def load_retriever(
    system: str, folder: Path, manifest: Manifest, device: Device
) -> Retriever | JointRetriever:
    kind = JointRetriever if system.endswith("-joint") else Retriever
    return kind(system, folder, manifest, device)


def _sources(folder: Path, corpus: str, manifest: Manifest) -> Callable[[str], str]:
    facts = set(CORPUS.read(folder / "facts.parquet")["text"]) if corpus == "silver" else set()
    return lambda text: manifest.facts_source if text in facts else ANNOTATED


def _dense_ranker(folder: Path, corpus: str, device: Device) -> Callable[[Sequence[str], int], Top]:
    encoder = load_encoder(folder / "models" / "ranker", device)
    blocks = list(read_matrices(folder / "vectors" / corpus))

    def rank(queries: Sequence[str], depth: int) -> Top:
        return search(encode_all(encoder, device, queries), blocks, depth)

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

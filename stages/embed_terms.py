"""Give AIR a vector for each term of the corpora and the evaluated questions."""

from itertools import chain

from ecqa.data.tables import ASKED, CORPUS
from ecqa.data.terms import terms_of
from ecqa.data.tuples import asked_tuples
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.vectors import write_vectors
from ecqa.retrieval.word_vectors import WordVectors
from stages.stage import Stage


def main(stage: Stage) -> None:
    params, folder = stage.params, stage.folder
    queries = queries_of(asked_tuples(ASKED.read(folder / "asked.parquet"), params.data.protocol))
    corpora = [CORPUS.read(folder / "corpora" / f"{n}.parquet")["text"] for n in ("gold", "silver")]
    terms = {term for text in chain(queries, *corpora) for term in terms_of(text)}
    vectors = WordVectors(params.retrieval.air.vectors, params.precision)
    write_vectors(vectors.blocks(sorted(terms)), folder / "vectors" / "terms.parquet")

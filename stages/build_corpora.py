"""Build the gold and silver corpora, and list the queries that search them."""

from pathlib import Path

import polars as pl

from ecqa.data.corpora import gold_corpus, silver_corpus
from ecqa.data.splits import in_split
from ecqa.data.tables import CORPUS, QUESTIONS, TUPLES
from ecqa.retrieval.queries import queries_of
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    questions = QUESTIONS.read(folder / "questions.parquet")
    facts = CORPUS.read(folder / "facts.parquet")["text"]
    protocol, split = params.data.protocol, params.eval.split
    queries = queries_of(in_split(TUPLES.read(folder / "tuples.parquet"), split))
    corpora = {
        "gold": gold_corpus(questions, protocol),
        "silver": silver_corpus(questions, facts, protocol, split),
        "queries": pl.DataFrame({"text": sorted(set(queries))}),
    }
    for name, corpus in corpora.items():
        CORPUS.write(corpus, folder / "corpora" / f"{name}.parquet")


if __name__ == "__main__":
    run(main)

"""Build the gold and silver corpora."""

from ecqa.data.corpora import gold_corpus, silver_corpus
from ecqa.data.subsets import disjoint
from ecqa.data.tables import CORPUS, QUESTIONS
from stages.stage import Stage


def main(stage: Stage) -> None:
    published = QUESTIONS.read(stage.folder / "questions.parquet")
    facts = CORPUS.read(stage.folder / "facts.parquet")["text"]
    protocol, split = stage.params.data.protocol, stage.params.eval.split
    gold = gold_corpus(published, protocol)
    corpora = {
        "gold": gold,
        "silver": silver_corpus(published, facts, protocol, split),
        "joint-gold": gold,
        # Only the paper's systems may find a question's own gold through the splits' overlap.
        "joint-silver": silver_corpus(disjoint(published), facts, protocol, split),
    }
    for name, corpus in corpora.items():
        CORPUS.write(corpus, stage.folder / "corpora" / f"{name}.parquet")

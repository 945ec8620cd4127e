"""Training the ranker, against SentenceTransformerTrainer: the same model, pairs and batch size."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from datasets import Dataset
from sentence_transformers import (
    SentenceTransformer,
    SentenceTransformerTrainer,
    SentenceTransformerTrainingArguments,
)
from sentence_transformers.sentence_transformer.losses import MultipleNegativesRankingLoss

from benchmarks.arithmetic import share_of_peak
from benchmarks.harness import Figures, Setting, race, run
from ecqa.data.splits import in_split
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import find_device
from ecqa.models.settings import Schedule
from ecqa.models.training import set_dropout
from ecqa.retrieval.encoder import new_ranker
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.training import pairs_by_query, train_ranker

_TRAIN_QUESTIONS, _VAL_QUESTIONS = 200, 100


def main(setting: Setting) -> Figures:
    params, device = setting.params.ranker, find_device(setting.precision)
    train = in_split(setting.tuples("train"), "train", setting.sized(_TRAIN_QUESTIONS))
    val = in_split(setting.tuples("val"), "val", _VAL_QUESTIONS)
    pairs = [pair for group in pairs_by_query(train) for pair in group]
    scratch = tempfile.TemporaryDirectory()

    def new() -> SentenceTransformer:
        return new_ranker(params.model, params.dimensions, params.max_tokens, device, seed=0)

    def ours() -> Callable[[], SentenceTransformer]:
        ranker, schedule = (
            new(),
            Schedule(
                epochs=1,
                batch_size=params.batch_size,
                learning_rate=params.learning_rate,
                warmup_steps=0,
            ),
        )
        set_dropout(ranker, params.dropout)
        checkpoint = Checkpoint(Path(scratch.name), "")

        def work() -> SentenceTransformer:
            train_ranker(ranker, train, val.head(1), schedule, device, 0, checkpoint)
            return ranker

        return work

    def peer() -> Callable[[], SentenceTransformer]:
        ranker = new()
        model: Any = ranker.transformers_model
        model.set_attn_implementation("sdpa")  # the library's default
        arguments = SentenceTransformerTrainingArguments(
            scratch.name,
            num_train_epochs=1,
            per_device_train_batch_size=params.batch_size,
            learning_rate=params.learning_rate,
            save_strategy="no",
        )
        rows = Dataset.from_list([{"anchor": p.query, "positive": p.gold} for p in pairs])
        loss = MultipleNegativesRankingLoss(ranker)
        trainer = SentenceTransformerTrainer(ranker, arguments, train_dataset=rows, loss=loss)

        def work() -> SentenceTransformer:
            trainer.train()
            return ranker

        return work

    with scratch:
        result = race(ours, peer, rounds=2)
        share = share_of_peak(ours, device)
    before, our_hits, peer_hits = (_hits(model, val) for model in (new(), result.ours, result.peer))
    return {
        **result.figures(len(pairs), "pairs"),
        **share,
        "val_top_1": {"untrained": before, "ours": our_hits, "peer": peer_hits},
        "agree": our_hits > before and our_hits >= peer_hits - 3,
    }


def _hits(ranker: SentenceTransformer, tuples: pl.DataFrame) -> float:
    """The percentage of tuples whose nearest property, among theirs and the others', is gold."""
    gold = tuples["references"].to_list()
    texts = sorted({text for references in gold for text in references})
    nearest = ranker.similarity(ranker.encode(queries_of(tuples)), ranker.encode(texts)).argmax(1)
    hits = [texts[row] in references for row, references in zip(nearest, gold, strict=True)]
    return round(100 * float(np.mean(hits)), 1)


if __name__ == "__main__":
    run(main)

"""Training the ranker, against SentenceTransformerTrainer: the same model, pairs and batch size.

The batch size is part of the loss, so it is not tuned. The tuned peers have our precision and no
dropout, and one of them groups its batches by length.
"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from datasets import Dataset
from sentence_transformers import (
    DefaultBatchSampler,
    SentenceTransformer,
    SentenceTransformerTrainer,
    SentenceTransformerTrainingArguments,
)
from sentence_transformers.sentence_transformer.losses import MultipleNegativesRankingLoss

from benchmarks.arithmetic import share_of_peak
from benchmarks.harness import Figures, Setting, run
from benchmarks.racing import DEFAULTS, part_for, race, timed
from ecqa.data.splits import in_split
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import find_device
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
        ranker, schedule = new(), setting.schedule(params)
        set_dropout(ranker, params.dropout)
        checkpoint = Checkpoint(Path(scratch.name), "")

        def work() -> SentenceTransformer:
            train_ranker(ranker, train, val.head(1), schedule, device, 0, checkpoint)
            return ranker

        return work

    def peer(tuned: bool, grouped: bool = False) -> tuple[float, SentenceTransformer]:
        ranker = new()
        model: Any = ranker.transformers_model
        model.set_attn_implementation(device.fastest_attention if tuned else "sdpa")
        set_dropout(ranker, params.dropout or not tuned)
        arguments = SentenceTransformerTrainingArguments(
            scratch.name,
            num_train_epochs=1,
            per_device_train_batch_size=params.batch_size,
            learning_rate=params.learning_rate,
            save_strategy="no",
            use_cpu=device.place.type == "cpu",
            bf16=tuned and device.dtype == torch.bfloat16,
            batch_sampler=_ByLength if grouped else "batch_sampler",
        )
        own = part_for(tuned, pairs)
        rows = Dataset.from_list([{"anchor": p.query, "positive": p.gold} for p in own])
        loss = MultipleNegativesRankingLoss(ranker)
        trainer = SentenceTransformerTrainer(ranker, arguments, train_dataset=rows, loss=loss)
        return timed(trainer.train)[0] * len(pairs) / len(own), ranker

    peers = {
        DEFAULTS: lambda: peer(tuned=False),
        "tuned": lambda: peer(tuned=True),
        "tuned, by length": lambda: peer(tuned=True, grouped=True),
    }
    with scratch:
        result = race(lambda: timed(ours()), peers, rounds=2)
        share = share_of_peak(ours, device)
    before, our_hits, peer_hits = (_hits(model, val) for model in (new(), result.ours, result.peer))
    return {
        **result.figures(len(pairs), "pairs"),
        **share,
        "val_top_1": {"untrained": before, "ours": our_hits, "peer": peer_hits},
        "agree": our_hits > before and our_hits >= peer_hits - 3,
    }


class _ByLength(DefaultBatchSampler):
    """The library has no such sampler, but takes one of the user's."""

    def __init__(self, dataset: Any, batch_size: int, **options: Any) -> None:
        super().__init__(dataset, batch_size, **options)
        lengths = [len(row["anchor"]) + len(row["positive"]) for row in dataset]
        self._batches = np.split(np.argsort(lengths), range(batch_size, len(lengths), batch_size))

    def __iter__(self) -> Iterator[list[int]]:
        for number in np.random.default_rng(0).permutation(len(self._batches)):
            yield self._batches[number].tolist()


def _hits(ranker: SentenceTransformer, tuples: pl.DataFrame) -> float:
    """The percentage of tuples whose nearest property, among theirs and the others', is gold."""
    gold = tuples["references"].to_list()
    texts = sorted({text for references in gold for text in references})
    nearest = ranker.similarity(ranker.encode(queries_of(tuples)), ranker.encode(texts)).argmax(1)
    hits = [texts[row] in references for row, references in zip(nearest, gold, strict=True)]
    return round(100 * float(np.mean(hits)), 1)


if __name__ == "__main__":
    run(main)

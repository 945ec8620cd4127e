"""Scores on val in bf16 and in fp32, for each step that bf16 speeds up."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Figures, Setting, run
from ecqa.data.corpora import properties_of
from ecqa.data.splits import in_split
from ecqa.errors import InputError
from ecqa.generation.decoding import decode
from ecqa.generation.generator import load_generator
from ecqa.generation.predictions import properties_table
from ecqa.generation.settings import greedy
from ecqa.generation.templates import property_examples
from ecqa.generation.tuning import fine_tune
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import Device, find_device
from ecqa.models.training import set_dropout
from ecqa.retrieval.dense import search
from ecqa.retrieval.encoder import encode, encode_all, new_ranker
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.training import train_ranker
from ecqa.scoring.catalogue import DEFAULT_TAU
from ecqa.scoring.matched import Matched
from ecqa.scoring.rouge import Rouge
from ecqa.scoring.rows import Row, System, cleaned
from ecqa.scoring.similarity import Exact, Similarity
from ecqa.scoring.statistics import estimate
from ecqa.scoring.sts import Sts

# Training on all of train in fp32 would take hours.
_TRAIN_QUESTIONS, _DECODED_QUESTIONS = 250, 400
_TOLERANCE = 0.2
Predictions = Sequence[Sequence[str]]


def main(setting: Setting) -> Figures:
    fast, exact = find_device("auto"), find_device("fp32")
    if fast == exact:
        raise InputError("this machine has no bf16, and so always runs in fp32")
    val, params = setting.tuples("val"), setting.params
    few = in_split(val, "val", _DECODED_QUESTIONS)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ECQA_CACHE"] = scratch
        checkpoint = Checkpoint(Path(scratch), "", float("inf"))
        retrieved = [_retrieve(setting, val, device, checkpoint) for device in (fast, exact)]
        generated = [_generate(setting, few, device, checkpoint) for device in (fast, exact)]
        sts = [Sts(params.score.sts_model, precision) for precision in ("auto", "fp32")]
        figures = {
            "ranker, exact": _compared(val, *(_scores(val, p, Exact(), 1) for p in retrieved)),
            "generator, rouge": _compared(
                few, *(_scores(few, p, Rouge(), DEFAULT_TAU["rouge"]) for p in generated)
            ),
            "scorer, sts": _compared(
                few, *(_scores(few, generated[0], s, DEFAULT_TAU["sts"]) for s in sts)
            ),
        }
    return {**figures, "agree": all(abs(f["difference"]) <= _TOLERANCE for f in figures.values())}


def _retrieve(
    setting: Setting, val: pl.DataFrame, device: Device, checkpoint: Checkpoint
) -> Predictions:
    """Train, encode and select the top k, among val's own properties."""
    params, topk = setting.params.ranker, setting.params.retrieval.topk
    train = in_split(setting.tuples("train"), "train", _TRAIN_QUESTIONS)
    ranker = new_ranker(params.model, params.dimensions, params.max_tokens, device, 0)
    set_dropout(ranker, params.dropout)
    schedule = setting.schedule(params, warmup_steps=2)
    train_ranker(ranker, train, val.head(1), schedule, device, 0, checkpoint)
    corpus = sorted(set(properties_of(setting.questions, ["val"], "corrected")))
    queries = encode_all(ranker, device, queries_of(val))
    top = search(
        queries, (m for _, m in encode(ranker, corpus, device)), max(topk.right, topk.wrong)
    )
    return [
        [corpus[row] for row in rows[: topk.right if correct else topk.wrong]]
        for rows, correct in zip(top.rows, val["correct"], strict=True)
    ]


def _generate(
    setting: Setting, val: pl.DataFrame, device: Device, checkpoint: Checkpoint
) -> Predictions:
    """Train XGP-W and decode greedily, as sampling would add noise of its own."""
    params = setting.params
    train = property_examples(in_split(setting.tuples("train"), "train", _TRAIN_QUESTIONS))
    generator = load_generator(params.generator.model, device, training=True)
    schedule = setting.schedule(params.xgp, warmup_steps=2)
    fine_tune(generator, train, train[:1], params.generator, schedule, 0, checkpoint)
    jobs = [(0, example) for example in property_examples(val)]
    written = decode(generator, jobs, greedy(params.decoding.sampling.batch_size), 32, checkpoint)
    return properties_table(written)["properties"].to_list()


def _scores(
    val: pl.DataFrame, predictions: Predictions, similarity: Similarity, tau: float
) -> list[float]:
    rows = [
        Row(None, None, None, (cleaned(texts, False),), cleaned(gold, False))
        for texts, gold in zip(predictions, val["references"].to_list(), strict=True)
    ]
    return [row.value for row in Matched(similarity, tau).score(System("", False, rows, "given"))]


def _compared(val: pl.DataFrame, fast: list[float], exact: list[float]) -> dict[str, float]:
    gap = estimate(zip(val["id"], np.subtract(fast, exact).tolist(), strict=True))
    assert gap is not None
    means = {
        "bf16": round(100 * float(np.mean(fast)), 2),
        "fp32": round(100 * float(np.mean(exact)), 2),
    }
    return {**means, "difference": gap.value, "low": gap.low, "high": gap.high}


if __name__ == "__main__":
    run(main)

"""Scores on val in fp32 and in the faster arithmetic: bf16 for training, and int8 after it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Figures, Setting, run, use_empty_cache
from ecqa.data.corpora import properties_of, silver_corpus
from ecqa.data.splits import in_split
from ecqa.errors import InputError
from ecqa.generation.decoding import decode
from ecqa.generation.generator import load_generator
from ecqa.generation.predictions import properties_table
from ecqa.generation.settings import greedy
from ecqa.generation.templates import property_examples
from ecqa.generation.tuning import fine_tune
from ecqa.generation.writer import Writer
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import Device, find_device
from ecqa.models.settings import Precision
from ecqa.models.training import set_dropout
from ecqa.retrieval.bm25 import BM25
from ecqa.retrieval.dense import search
from ecqa.retrieval.encoder import encode, encode_all, new_ranker
from ecqa.retrieval.queries import queries_of
from ecqa.retrieval.training import train_ranker
from ecqa.scoring.metrics import Metric, Settings, load_metric
from ecqa.scoring.rows import Row, System, cleaned, questions_of
from ecqa.scoring.statistics import estimate

# Training on all of train in fp32 would take hours.
_TRAIN_QUESTIONS, _DECODED_QUESTIONS = 250, 400
# A threshold makes `sts` the noisier.
_SCORED_QUESTIONS = {"sts": 400, "accept": 100}
_PRECISIONS: tuple[Precision, ...] = "auto", "fp32"
_TOLERANCE = 0.2
Predictions = Sequence[Sequence[str]]


def main(setting: Setting) -> Figures:
    figures: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        use_empty_cache(Path(scratch, "cache"))
        if "systems" in setting.parts:
            figures |= _systems(setting, Checkpoint(Path(scratch), "", float("inf")))
        if "metrics" in setting.parts:
            figures |= _metrics(setting)
    return {**figures, "agree": all(abs(f["difference"]) <= _TOLERANCE for f in figures.values())}


def _systems(setting: Setting, checkpoint: Checkpoint) -> dict[str, dict[str, float]]:
    devices = [find_device(own) for own in _PRECISIONS]
    if devices[0] == devices[1]:
        raise InputError("this machine has no bf16, so give --only metrics")
    few = in_split(val := setting.tuples("val"), "val", _DECODED_QUESTIONS)
    retrieved = [_retrieve(setting, val, device, checkpoint) for device in devices]
    generated = [_generate(setting, few, own, checkpoint) for own in _PRECISIONS]
    exact, rouge = (load_metric(name, Settings()) for name in ("exact", "rouge"))
    return {
        "ranker, exact": _compared(val, *(_scores(val, own, exact) for own in retrieved)),
        "generator, rouge": _compared(few, *(_scores(few, own, rouge) for own in generated)),
    }


def _metrics(setting: Setting) -> dict[str, dict[str, float]]:
    """Of BM25's best train property for each tuple."""
    corpus = silver_corpus(setting.questions, [], "corrected", "val")["text"].to_list()
    ranker, model, figures = BM25(corpus), setting.params.score.sts_model, {}
    for name, questions in _SCORED_QUESTIONS.items():
        val = in_split(setting.tuples("val"), "val", setting.sized(questions))
        best = [[corpus[row]] for [row] in ranker.rank(queries_of(val), 1).rows]
        both = (Settings({}, model, own) for own in _PRECISIONS)
        figures[name] = _compared(val, *(_scores(val, best, load_metric(name, s)) for s in both))
    return figures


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
    setting: Setting, val: pl.DataFrame, precision: Precision, checkpoint: Checkpoint
) -> Predictions:
    """Train XGP-W and decode greedily, as sampling would add noise of its own."""
    params = setting.params
    train = property_examples(in_split(setting.tuples("train"), "train", _TRAIN_QUESTIONS))
    generator = load_generator(params.generator.model, find_device(precision), training=True)
    schedule = setting.schedule(params.xgp, warmup_steps=2)
    fine_tune(generator, train, train[:1], params.generator, schedule, 0, checkpoint)
    jobs = [(0, example) for example in property_examples(val)]
    sampling = greedy(params.decoding.sampling.batch_size)
    written = decode(Writer(generator, precision), jobs, sampling, 32, checkpoint)
    return properties_table(written)["properties"].to_list()


def _scores(val: pl.DataFrame, predictions: Predictions, metric: Metric) -> list[float]:
    questions, columns = questions_of(val), val.select("id", "choice", "correct", "references")
    rows = [
        Row(id_, choice, correct, (cleaned(texts, False),), cleaned(gold, False), questions[id_])
        for texts, (id_, choice, correct, gold) in zip(predictions, columns.rows(), strict=True)
    ]
    return [row.value for row in metric.score(System("", False, rows, "given")) if row]


def _compared(val: pl.DataFrame, fast: list[float], exact: list[float]) -> dict[str, float]:
    gap = estimate(zip(val["id"], np.subtract(fast, exact).tolist(), strict=True))
    assert gap is not None
    means = {
        "fast": round(100 * float(np.mean(fast)), 2),
        "fp32": round(100 * float(np.mean(exact)), 2),
    }
    return {**means, "difference": gap.value, "low": gap.low, "high": gap.high}


if __name__ == "__main__":
    run(main, ("systems", "metrics"))

"""How long users wait for each feature, by the command, Python and DVC. Run `make repro` first.

It works in a copy of the project, with the models downloaded and converted, and nothing scored.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import polars as pl

import ecqa
from benchmarks.harness import Figures, Setting, run, use_empty_cache
from benchmarks.racing import timed
from ecqa.data.splits import in_split

Waits = Iterator[tuple[str, float]]

_OUTPUTS = Path("metrics/cpu/outputs/xgp-linked.parquet")
_TRAINED = "gold-bm25-topk", "silver-dense-air", "silver-joint", "xgp-linked", "xgf-ii"
_QUESTIONS = [
    ("Which gas do plants take in to make sugar?", ["carbon dioxide", "oxygen", "helium", "neon"]),
    ("What pulls a dropped ball to the ground?", ["gravity", "friction", "heat", "wind", "light"]),
    ("Where would you keep a spare blanket?", ["closet", "oven", "bed", "garden", "hotel"]),
]


def main(setting: Setting) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        use_empty_cache(Path(scratch, "cache"))
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        found = {}
        for name, figure in chain(*(_PARTS[p](setting, Path(scratch)) for p in setting.parts)):
            found[name] = round(figure, 1)
            print(name, found[name])
    # Each command fails the benchmark by itself.
    return {**found, "agree": bool(found)}


def _command(*words: object, folder: Path = Path()) -> float:
    command = list(map(str, words))
    return timed(lambda: subprocess.check_output(command, cwd=folder))[0]


def _asking(question: str, choices: Sequence[str]) -> list[str]:
    options = (word for choice in choices for word in ("-c", choice))
    return ["ecqa", "explain", question, *options, "--answer", choices[0]]


def _explaining(setting: Setting, scratch: Path) -> Waits:
    _command(*_asking(*_QUESTIONS[0]))
    yield "explain, the first question", _command(*_asking(*_QUESTIONS[1]))
    yield "explain, the same again", _command(*_asking(*_QUESTIONS[1]))
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        yield "Explainer, a further question", pool.submit(_further_question).result()
    val = in_split(setting.questions, "val", 12).select("question", "choices", "answer")
    val.write_ndjson(file := scratch / "questions.jsonl")
    yield (
        "explain, 12 questions",
        _command("ecqa", "explain", "--file", file, "--answer-is", "label"),
    )
    yield "explain, peak GiB", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20


def _trained(setting: Setting, scratch: Path) -> Waits:
    for system in _TRAINED:
        yield f"explain, {system}", _command(*_asking(*_QUESTIONS[2]), "--system", system)


def _further_question() -> float:
    explainer = ecqa.Explainer()
    explainer.explain("Is ice cold?", ["yes", "no"], "yes")
    question, choices = _QUESTIONS[2]
    return timed(lambda: explainer.explain(question, choices, choices[0]))[0]


def _scoring(setting: Setting, scratch: Path) -> Waits:
    outputs = pl.read_parquet(_OUTPUTS)
    outputs.head(20).write_parquet(few := scratch / "few.parquet")
    outputs.head(setting.sized(len(outputs))).write_parquet(whole := scratch / "whole.parquet")
    for name, file in (("20 rows", few), ("a whole system", whole)):
        command = "ecqa", "score", file, "--references", setting.data, "--shared-rows"
        yield f"score, {name}", _command(*command)
        yield f"score, {name}, cached", _command(*command)
    scorer = ecqa.Scorer(setting.data, shared_rows=True)
    yield "Scorer, 20 rows, cached", timed(lambda: scorer(few))[0]


def _reproducing(setting: Setting, scratch: Path) -> Waits:
    others = shutil.ignore_patterns(".venv", "peers", "paper")
    project = shutil.copytree(Path(), scratch / "project", ignore=others)

    def dvc(line: str) -> float:
        return _command("dvc", *line.split(), folder=project)

    # This fills the score cache, as `make repro` did the user's.
    dvc("exp run -S sample.retrieval.topk.right=4")
    yield "dvc repro, with nothing to do", dvc("repro")
    yield "dvc exp run, with another k", dvc("exp run -S sample.retrieval.topk.right=2")
    training = "repro --force --single-item train_xgp_w@sample"
    yield "a training stage", dvc(training)
    with ExitStack() as busy:
        for _core in range(os.cpu_count() or 1):
            busy.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        yield "the same, with other work on every core", dvc(training)


_PARTS = {"explain": _explaining, "trained": _trained, "score": _scoring, "dvc": _reproducing}

if __name__ == "__main__":
    run(main, list(_PARTS))

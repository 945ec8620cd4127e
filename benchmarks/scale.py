"""The retrieval stages on a made-up corpus of the paper's size, and of ten times that."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Figures, Setting, run
from ecqa.data.corpora import gold_corpus
from ecqa.data.facts import read_facts
from ecqa.data.files import OMCS_FILE
from ecqa.data.sources import fetch
from ecqa.data.splits import in_split
from ecqa.data.tables import CORPUS, RANKINGS, TUPLES
from ecqa.retrieval.vectors import BLOCK_ROWS, shard_path, write_vectors

_FACTS = 900_000
# The official file is 210 MB, and has more rows in other languages than in English.
_OTHER_ROWS = 1_150_000
# The comparison of sizes needs no more, and all test questions would take ten times as long.
_FEW_QUESTIONS = 200
_ROOT = Path(__file__).parents[1]


def main(setting: Setting) -> Figures:
    real = [
        *gold_corpus(setting.questions, "corrected")["text"],
        *read_facts(setting.data, "corrected")[0]["text"],
    ]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(_ROOT / "params.yaml", scratch)
        folder = Path(scratch, "data", "cpu")
        fetch(setting.data, folder / "raw")
        _write_omcs(real, folder / "raw" / OMCS_FILE)
        whole = {name: _measure(folder, name) for name in ("ingest", "match", "build_corpora")}
        _write_random_vectors(folder, "queries", setting.params.ranker.dimensions)
        silver, sizes, searches = folder / "corpora" / "silver.parquet", [], []

        def search() -> dict[str, Figures]:
            return {name: _measure(folder, name, "silver") for name in ("rank_bm25", "rank_dense")}

        _write_random_vectors(folder, "silver", setting.params.ranker.dimensions)
        whole |= search()
        tuples = in_split(TUPLES.read(folder / "tuples.parquet"), "test", _FEW_QUESTIONS)
        TUPLES.write(tuples, folder / "tuples.parquet")
        sizes.append(len(CORPUS.read(silver)))
        searches.append(search())

        sizes.append(10 * sizes[0])
        CORPUS.write(pl.DataFrame({"text": _spliced(real, sizes[1])}).sort("text"), silver)
        _write_random_vectors(folder, "silver", setting.params.ranker.dimensions)
        searches.append(search())
        rankings = [RANKINGS.read(path) for path in (folder / "rankings").iterdir()]
    return {
        "all_test_tuples": whole,
        f"{len(tuples)}_tuples": dict(zip(sizes, searches, strict=True)),
        "agree": all(
            ranking["candidates"].list.len().to_list()
            == [setting.params.retrieval.depth] * len(tuples)
            for ranking in rankings
        ),
    }


def _measure(folder: Path, stage: str, *arguments: str) -> Figures:
    """Run a stage as DVC does. A process inherits its parent's peak, so a small one starts it."""
    starter = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_maxrss, used.ru_utime + used.ru_stime, used.ru_inblock)"
    )
    command = [sys.executable, "-m", f"stages.{stage}", folder.name, *arguments]
    start = time.perf_counter()
    printed = subprocess.check_output(
        [sys.executable, "-c", starter, *command],
        cwd=folder.parents[1],
        env={**os.environ, "PYTHONPATH": str(_ROOT)},
    )
    units_per_gib = 2**30 if sys.platform == "darwin" else 2**20
    seconds = time.perf_counter() - start
    peak, processor_seconds, blocks_read = map(float, printed.split())
    return {
        "seconds": round(seconds, 1),
        "processor_seconds": round(processor_seconds, 1),
        "gib": round(peak / units_per_gib, 2),
        "gib_from_disk": round(blocks_read * 512 / 2**30, 1),
    }


def _spliced(real: Sequence[str], count: int) -> pl.Series:
    """Each is the first half of one real sentence and the second half of another."""
    words = [text.split() for text in real if len(text.split()) < 19]
    heads = pl.Series([" ".join(w[: len(w) // 2 + 1]) for w in words])
    tails = pl.Series([" ".join(w[len(w) // 2 :]) for w in words])
    first, second = np.random.default_rng(0).integers(len(words), size=(2, count))
    return heads.gather(first) + " " + tails.gather(second)


def _write_omcs(real: Sequence[str], path: Path) -> None:
    def rows() -> Iterator[str]:
        for number, text in enumerate(_spliced(real, _FACTS + _OTHER_ROWS)):
            language = "en" if number < _FACTS else "xx"
            yield f"{number}\t{text}\t1\t2006-11-14 16:56:33.712321-05\t{language}\t27\t1\n"

    with path.open("w", encoding="utf-8") as file:
        file.write("id\ttext\tcreator_id\tcreated_on\tlanguage_id\tactivity_id\tscore\n")
        file.writelines(rows())


def _write_random_vectors(folder: Path, name: str, dimensions: int) -> None:
    texts = CORPUS.read(folder / "corpora" / f"{name}.parquet")["text"]
    chance = np.random.default_rng(len(texts))
    for number, start in enumerate(range(0, len(texts), BLOCK_ROWS)):
        block = texts[start : start + BLOCK_ROWS].to_list()
        vectors = chance.random((len(block), dimensions), np.float32) - 0.5
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        write_vectors([(block, vectors)], shard_path(folder / "vectors" / name, number))


if __name__ == "__main__":
    run(main)

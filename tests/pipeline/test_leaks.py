"""Nothing learns from, or is shown, the annotations of a test question."""

from pathlib import Path

import polars as pl
import pytest

MARK = "xyzzy"
ANNOTATED = {"raw", "questions.parquet", "tuples.parquet", "free_flow.parquet"}
# The gold corpus is meant to hold the gold.
GOLD = {"corpora/gold.parquet", "corpora/joint-gold.parquet"}
# The released splits overlap, and the paper's own systems take them as they are.
THE_PAPERS = {
    "corpora/silver.parquet",
    "examples/rankers/ranker.parquet",
    *(f"examples/generators/{name}.parquet" for name in ("lm", "xgp", "xgf-i", "xgf-ii-gold")),
}


def test_no_stage_that_trains_or_predicts_reads_annotations(wired):
    users = ("predict", "answer", "encode", "embed_terms", "train_")
    stages = [stage for stage in wired.plan() if stage["arguments"][0].startswith(users)]
    assert len(stages) > 40
    assert not {Path(dep).name for stage in stages for dep in stage["deps"]} & ANNOTATED


@pytest.mark.parametrize(("protocol", "allowed"), [("corrected", set()), ("released", THE_PAPERS)])
def test_what_systems_are_given_holds_no_test_annotation(new_project, protocol, allowed):
    project, ids = new_project(), []
    project.annotate(lambda record: ids.append(record["id"]) or {})
    # Half of the test questions are in train too, and a quarter in val.
    splits = {"train": ids[:10] + ids[12:16], "val": ids[10:12] + ids[16:18], "test": ids[12:]}
    (project.folder / "source/author_split").mkdir()
    for split, own in splits.items():
        (project.folder / f"source/author_split/{split}_ids.txt").write_text("\n".join(own))

    def marked(record):
        texts = {
            k: [f"{text.rstrip('.')} {MARK}" for text in record[k]]
            for k in ("positives", "negatives")
        }
        return texts | {"explanation": MARK} if record["id"] in splits["test"] else {}

    project.annotate(marked)
    project.set({"sample.data.protocol": protocol})
    preparing = (f"prepare_{name}" for name in ("rankers", "generators", "linker", "answerers"))
    project.repro("ask", "build_corpora", *preparing)
    given = [path for path in project.folder.rglob("*.parquet") if path.name not in ANNOTATED]
    assert len(given) > 18
    holding = {
        path.relative_to(project.folder).as_posix()
        for path in given
        if MARK in pl.read_parquet(path, glob=False).write_json()
    }
    assert holding == GOLD | allowed

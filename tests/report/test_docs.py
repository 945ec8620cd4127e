import json
from pathlib import Path

import pytest

from ecqa.report.docs import filled_pages
from ecqa.report.markdown import systems_table

ROOT = Path(__file__).parents[2]


def test_result_tables_are_not_stale():
    stale = [page.name for page, text in filled_pages(ROOT).items() if page.read_text() != text]
    assert not stale, "run `make docs`"


def test_a_stand_in_is_named_beside_its_figures():
    systems = {"xgp": {"sts": 12.34, "stand_in": "few facts"}, "gold": {"exact": 50}}
    assert systems_table(systems, paper={"xgp": {"sts": 36.4}}).splitlines() == [
        "| system  | exact | sts         |",
        "| ------- | ----- | ----------- |",
        "| `xgp` † |       | 12.3 [36.4] |",
        "| `gold`  | 50.0  |             |",
        "",
        "† With a stand-in: few facts.",
    ]


def scores(folder, name):
    return json.loads((ROOT / "metrics" / folder / f"{name}.json").read_text())


def test_committed_released_scores_reach_the_papers():
    assert scores("cpu-released", "gold-bm25-topk")["exact"] == pytest.approx(25.6, abs=1)
    assert scores("cpu-released", "gold-dense-topk")["exact"] >= 49.7

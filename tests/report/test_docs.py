import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

import ecqa
from ecqa.report.docs import filled_pages
from ecqa.report.markdown import systems_table
from ecqa.report.metrics_file import read_systems, write_systems
from stages.publish_scores import as_yaml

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


def test_a_figure_with_no_interval_stands_beside_those_with_one():
    systems = {"xgp": {"sts": 12.0, "low": {"sts": 11}, "high": {"sts": 13}, "addressed": 90}}
    row = systems_table(systems, ["sts", "addressed"], intervals=True).splitlines()[-1]
    assert row == "| `xgp`  | 12.0 ±1.0 | 90.0      |"


@given(st.dictionaries(st.text("ab :,'", min_size=1, max_size=100), st.integers()))
def test_a_record_with_long_keys_reads_back(counts):
    assert YAML().load(as_yaml({"dropped": counts})) == {"dropped": counts}


def scores(folder, name):
    return read_systems(ROOT / "metrics" / folder)[name]


def test_metrics_of_format_1_open_whole(tmp_path):
    stored = {"exact": 50.0, "rows": 4, "low": {"exact": 40.0}, "high": {"exact": 60.0}}
    (tmp_path / "gold.json").write_text(json.dumps(stored))
    assert read_systems(tmp_path) == {"gold": stored}
    write_systems(tmp_path, read_systems(tmp_path))
    assert json.loads((tmp_path / "gold.json").read_text()) == {"exact": 50.0}
    assert read_systems(tmp_path) == {"gold": stored}


def test_on_the_sample_the_linked_generators_speak_of_the_choices():
    assert scores("sample", "xgp-linked")["desiderata"]["addressed"] > 75


@pytest.mark.parametrize(
    "name", ["gold-joint", "xgp-linked", "xgf-linked", "xgp-prompted", "xgf-prompted"]
)
def test_the_committed_outputs_get_the_committed_scores(shared, name):
    outputs, committed = ROOT / "metrics/cpu/outputs" / f"{name}.parquet", scores("cpu", name)
    metrics = ["exact" if name == "gold-joint" else "rouge", "novel"]
    [result] = ecqa.score(outputs, references=shared / "data", metrics=metrics)
    assert {m: result.scores[m].value for m in metrics} == {m: committed[m] for m in metrics}


@pytest.mark.parametrize("name", ["xgp-linked", "xgf-linked"])
def test_apart_from_accept_the_linked_generators_beat_the_authors_and_the_echo(name):
    _, authors, echo = (system["scores"] for system in scores("versus", name)["systems"])
    others = [authors[m] for m in ("sts", "spice", "cider", "meteor", "rouge", "novel")]
    for theirs in (*others, echo["sts"], echo["novel"]):
        assert theirs["paired"]["difference"] < 0
        assert theirs["paired"]["p_value"] < 0.05


@pytest.mark.parametrize("name", ["xgp-prompted", "xgf-prompted"])
def test_on_accept_the_prompted_systems_beat_the_linked_ones_and_the_authors(name):
    _, *others = (system["scores"]["accept"] for system in scores("versus", name)["systems"])
    assert len(others) >= 3
    assert all(s["paired"]["difference"] < 0 and s["paired"]["p_holm"] < 0.01 for s in others)


def test_accept_puts_controls_below_the_authors_and_false_ones_under_a_third_of_the_gold():
    systems = scores("accept", "controls")["systems"]
    accept = {system["name"]: system["scores"]["accept"]["value"] for system in systems}
    for name in filter(lambda name: name.startswith("control-"), accept):
        paragraphs = name.endswith("-free-flow")
        assert accept[name] < accept["xgf-i" if paragraphs else "xgp"]
        if re.search("flipped|denial|wrong-answer", name):
            assert accept[name] < accept["gold-free-flow" if paragraphs else "gold"] / 3
    swapped = accept["control-swapped, on those rows"]
    assert swapped < accept["gold, where it names its choice"] / 3


def test_every_link_in_the_manual_leads_somewhere():
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")):
        for file, anchor in re.findall(r"]\((?!http|…)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
                assert anchor in slugs, (page, anchor)


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("metrics/cpu/control-*.json")), ids=lambda p: p.stem
)
def test_a_control_scores_well_under_the_authors_generator(path):
    [authors] = scores("authors", "xgf-i" if "free-flow" in path.stem else "xgp")["systems"]
    control, yardsticks = scores("cpu", path.stem), authors["scores"]
    for metric in ("accept", "sts", "novel"):
        own = control["signatures"][metric].split("|protocol")[0]
        assert own in yardsticks[metric]["signature"]
    assert control["high"]["accept"] < yardsticks["accept"]["low"]
    # These are in the gold's own words, which fool every metric but accept.
    if not re.search("swapped|wrong-answer", path.stem):
        metric = "sts" if path.stem == "control-flipped" else "novel"
        assert control[metric] < yardsticks[metric]["value"] / 2


@pytest.mark.parametrize(("name", "printed"), [("xgp", 32.2), ("xgf-i", 32.1)])
def test_the_authors_outputs_get_the_papers_spice(name, printed):
    """They are scored after the `corrected` cleaning, which the paper's were not."""
    [authors] = scores("authors", name)["systems"]
    assert authors["scores"]["spice"]["value"] == pytest.approx(printed, abs=1.1)


def test_committed_released_scores_reach_the_papers():
    assert scores("cpu-released", "gold-bm25-topk")["exact"] == pytest.approx(25.6, abs=1)
    dense = scores("cpu-released", "gold-dense-topk")["exact"]
    assert dense >= 49.7
    assert scores("cpu-released", "gold-joint")["low"]["exact"] > dense + 10

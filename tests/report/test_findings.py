"""What the report says of given scores."""

import csv
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecqa.data.sources import read_addresses
from ecqa.report import origin
from ecqa.report.findings import finding_of
from ecqa.report.plots import Axis, Lines, agreement_bars
from ecqa.report.score_tables import control_tables, task_table
from ecqa.report.tasks import tasks_of


def scores(**values):
    return values | {
        "rows": 10,
        "right": values,
        "low": {metric: value - 1 for metric, value in values.items()},
        "high": {metric: value + 1 for metric, value in values.items()},
        "signatures": {metric: f"{metric}|model:stand/in@1" for metric in values},
    }


SYSTEMS = {
    "xgp": scores(sts=28.4, spice=34.0, rouge=42.1) | {"stand_in": "few facts"},
    "xgp-mine": scores(sts=40.7, spice=30.2, rouge=41.0),
    "control-echo": scores(sts=33.8, spice=33.0, rouge=47.7),
    "control-vacuous": scores(sts=11.1, spice=21.8, rouge=44.9),
    "control-flipped": scores(sts=29.0, spice=94.2, rouge=100.0),
}


def test_the_finding_has_the_best_and_its_leads_and_where_the_echo_wins():
    finding = finding_of(*tasks_of(SYSTEMS, True, ["Not comparable."]))
    assert (finding.best, finding.headline) == ("xgp-mine", "is best, with 40.7 on sts ‡")
    assert finding.leads == [
        "12.3 points above xgp †, the best of the paper's methods as run here (28.4).",
        "6.9 points above the echo (33.8).",
        "On spice, 2.0 points below the best figure that the paper prints (32.2).",
    ]
    assert finding.warnings == [
        "The echo, which explains nothing, beats every system on rouge; and this one on spice."
    ]
    assert finding.notes == [
        "† With a stand-in: few facts.",
        "‡ stand/in stands in for the paper's lost model.",
        "Not comparable.",
    ]


@given(st.lists(st.integers(0, 30).map(lambda n: n / 10), min_size=3, max_size=3))
def test_the_words_and_the_marks_follow_the_scores(values):
    *own, echo = values
    names = "xgp-a", "xgp-b", "control-echo"
    (task,) = tasks_of({n: scores(rouge=v) for n, v in zip(names, values, strict=True)}, False)
    finding, rows = finding_of(task), task_table(task).grid.rows
    assert finding.best == names[own.index(max(own))]
    assert ("ties" in finding.headline) == (own[0] == own[1])
    assert ("overlap" in finding.leads[0]) == (
        own[0] - 1 <= own[1] + 1 and own[1] - 1 <= own[0] + 1
    )
    assert bool(finding.warnings) == ("below the echo" in finding.leads[1]) == (echo > max(own))
    assert [float(row[1].text) for row in rows] == sorted(values, reverse=True)
    assert {row[0] for row in rows if row[1].bold} == {
        name for name, value in zip(names, own, strict=False) if value == max(own)
    }
    assert [row[0] for row in rows if row[1].mark] == ["control-echo"] * (echo > max(own))


def test_controls_stand_beside_the_systems_that_they_beat():
    tasks = tasks_of(SYSTEMS, True)
    names = [row[0] for row in task_table(*tasks).grid.rows]
    assert names == ["xgp-mine", "control-echo", "control-flipped", "xgp †"]
    (table,) = control_tables(tasks)
    fooled = {row[0]: [cell.mark for cell in row[1:4]] for row in table.grid.rows}
    assert fooled["control-vacuous"] == ["", "", "!"]


def test_the_finding_names_any_other_control_that_beats_the_best():
    systems = {"xgp": scores(sts=5), "control-a": scores(sts=5), "control-b": scores(sts=6)}
    finding = finding_of(*tasks_of(systems, True))
    assert finding.warnings == ["Controls that score higher still: control-b."]


def test_the_papers_figures_are_shown_on_ecqa_alone():
    assert "28.4 (27.4-29.4) [36.4]" in task_table(*tasks_of(SYSTEMS, True)).copies()["markdown"]
    (task,) = tasks_of(SYSTEMS, False, ["Not comparable."])
    shown = f"{task_table(task).copies()} {finding_of(task).leads} {finding_of(task).notes}"
    assert not any(word in shown for word in ("36.4", "32.2", "comparable"))


@pytest.mark.parametrize("system", ["xgf-ii", "xgf-mine"])
def test_the_papers_best_figure_counts_methods_that_were_not_run(system):
    finding = finding_of(*tasks_of({system: scores(spice=28.1)}, True))
    expected = "On spice, 4.0 points below the best figure that the paper prints (32.1)."
    assert finding.leads[-1] == expected


@pytest.mark.parametrize(
    ("system", "metric", "flattered"),
    [("silver-joint", "accept", True), ("silver-joint", "sts", False), ("xgp", "accept", False)],
)
def test_retrievers_ranked_by_accept_come_with_its_limit(system, metric, flattered):
    (task,) = tasks_of({system: scores(**{metric: 20.0})}, False)
    for notes in (finding_of(task).notes, task_table(task).grid.notes):
        assert any("flatters a retriever" in note for note in notes) == flattered


def test_a_copied_csv_has_one_number_in_a_cell_and_names_stand_ins():
    *_, row = csv.DictReader(task_table(*tasks_of(SYSTEMS, True)).copies()["csv"].splitlines())
    assert [row[key] for key in ("system", "sts", "sts_high")] == ["xgp", "28.4", "29.4"]
    assert "few facts" in row["stand_in"]
    assert "stand/in" in row["sts_signature"]


def test_a_system_of_no_family_appears_without_a_definition():
    (task,) = tasks_of({"mine": scores(rouge=5.0), "xgp-unscored": {"rows": 1}}, True)
    assert (finding_of(task).headline, finding_of(task).leads) == ("scores 5.0 on rouge", [])
    assert task_table(task).row_terms == [""]


def test_data_is_known_by_its_content(sample, tmp_path, monkeypatch):
    official = read_addresses(sample.parents[1] / "official.yaml")
    known = [key for key, own in origin._KNOWN.items() if own is origin.ECQA]
    assert [official[name].sha256 == sha256 for name, sha256 in known] == [True]
    monkeypatch.chdir(tmp_path)
    assert origin.origin_of(Path("ecqa")) is origin.ECQA
    shutil.copytree(sample, "ecqa")
    assert origin.origin_of(Path("ecqa")) is origin.SAMPLE
    Path("ecqa/ecqa.jsonl").write_text("{}")
    assert origin.origin_of(Path("ecqa")) is origin.OWN


def test_no_two_lines_look_alike():
    plot = Lines("", "", "", "x", "y", {str(number): ([1], [1]) for number in range(60)})
    assert len({(colour, dashes) for _, colour, dashes, _ in plot.styled()}) == 60


@given(st.lists(st.integers(-(10**6), 10**6).map(lambda n: n / 1000), min_size=1))
def test_an_axis_holds_zero_and_every_value_in_a_few_ticks(values):
    axis = Axis.around(values)
    assert 2 <= len(axis.ticks) <= 9
    assert all(0 <= axis.at(value, 100) <= 100 for value in (0, *values))


@pytest.mark.parametrize("stand_in", [None, "made-up ratings"])
def test_agreement_is_with_people_only_if_people_rated(stand_in):
    def found(value):
        return {"value": value, "low": value - 0.1, "high": value + 0.1, "signature": ""}

    metrics = {"cider": found(-0.1) | {"without_tau": found(0.2)}, "accept": found(0.5)}
    rated = {"explanations": 9, "rater": found(0.4), "metrics": metrics}
    (plot,) = agreement_bars({"sets": {"FEB": rated}, "stand_in": stand_in})
    assert [bar[:2] for bar in plot.bars] == [
        ("accept", 0.5),
        ("one more rater", 0.4),
        ("cider without τ", 0.2),
        ("cider", -0.1),
    ]
    assert all(name in plot.caption for name in ("One more rater", "Without τ"))
    assert ("people" in plot.title) == ("made-up" not in plot.caption) == (not stand_in)

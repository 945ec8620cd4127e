"""A figure says what it covers."""

import shutil

import pytest

import ecqa
from ecqa.errors import InputError
from ecqa.scoring.controls import free_flow_controls, property_controls

GOLD = [{"id": number, "reference": "yes"} for number in range(40)]


def rows(ids, text="yes", **more):
    return [{"id": id_, "explanation": text, **more} for id_ in ids]


def exact(systems, references=GOLD, **options):
    return [result.summary() for result in ecqa.score(systems, references, "exact", **options)]


def test_left_out_references_are_counted():
    [system] = exact(rows(range(10)), shared_rows=True)
    assert system["left_out"] == {"references not in every file": 30}
    assert system["scores"]["exact"]["signature"].endswith("|rows:10|left-out:30")


def test_a_repeated_annotation_is_counted(sample, paragraphs, tmp_path):
    folder = shutil.copytree(sample, tmp_path / "data")
    with (folder / "ecqa.jsonl").open("a") as file:
        print(f'{{"id": "{paragraphs[0]["id"]}", "positives": [], "negatives": []}}', file=file)
    [system] = exact(paragraphs, folder)
    assert system["scores"]["exact"]["value"] == 100
    assert system["left_out"] == {"annotations that repeat an id": 1}


@pytest.mark.parametrize("nothing", [None, float("nan"), " "])
def test_a_null_is_missing(nothing):
    for references in (GOLD, None):
        [system] = exact(
            rows(range(30), reference="yes") + rows(range(30, 40), nothing, reference="yes"),
            references,
        )
        assert (system["missing"], system["scores"]["exact"]["value"]) == (10, 75)


def test_a_paired_test_uses_the_rows_that_both_predicted():
    few = rows(range(5)) + rows([5], None)
    _, full = exact({"few": few, "full": rows(range(40))})
    expected = {"difference": 0, "p_value": 1, "rows": 5, "p_holm": 1}
    assert full["scores"]["exact"]["paired"] == expected


def test_paired_tests_are_corrected_for_their_number():
    systems = [rows(range(6), "no"), rows(range(6)), rows(range(6), "no")]
    better = ecqa.score(systems, GOLD, ["exact", "rouge"])[1].scores["rouge"].paired
    assert better.p_value < 0.05 < better.p_holm == pytest.approx(4 * better.p_value)


def test_seeds_name_runs_or_single_rows():
    own_seeds = [{**row, "seed": 100 + row["id"]} for row in rows(range(40))]
    [system] = exact(own_seeds, own_seeds)
    assert (system["missing"], system["scores"]["exact"]["value"]) == (0, 100)
    [system] = exact(rows(range(40), seed=0) + rows(range(20), seed=1))
    assert (system["missing"], system["scores"]["exact"]["value"]) == (20, 75)


@pytest.mark.parametrize("shared_rows", [False, True])
def test_several_samples_need_a_seed_and_the_advice_works(shared_rows):
    samples = rows(range(40), sample=1) + rows(range(40), "no", sample=2)
    with pytest.raises(InputError, match="`seed` column") as error:
        exact(samples, shared_rows=shared_rows)
    assert "--shared-rows" not in str(error.value)
    [system] = exact(samples, shared_rows=shared_rows, columns={"seed": "sample"})
    assert system["scores"]["exact"]["value"] == 50


def test_files_that_share_nothing():
    with pytest.raises(InputError, match="no id is in every file: a has '0', b has '1'"):
        exact({"a": rows([0]), "b": rows([1])}, shared_rows=True)


def test_the_echo_is_the_pipelines_on_the_same_rows(sample, sample_tuples, paragraphs):
    test = sample_tuples.filter(split="test")
    controls = property_controls(test, sample_tuples.filter(split="train"))
    controls |= free_flow_controls(controls)
    scorer = ecqa.Scorer(sample, "rouge", controls=True, shared_rows=True)
    for name in ("control-echo", "control-echo-free-flow"):
        stored, echo = scorer(controls[name].head(10))
        assert (echo.system.name, echo.system.rows) == (name, stored.system.rows)
    with pytest.raises(InputError, match="--controls needs the questions"):
        exact(paragraphs, paragraphs, controls=True)

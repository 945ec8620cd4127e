import shutil

import polars as pl
import pytest

from ecqa.data.omcs import read_omcs
from ecqa.data.questions import read_questions
from ecqa.data.tables import CORPUS, QUESTIONS
from ecqa.errors import InputError

HEADER = "id\ttext\tcreator_id\tcreated_on\tlanguage_id\tactivity_id\tscore\n"


@pytest.fixture
def folder(sample, tmp_path):
    return shutil.copytree(sample, tmp_path / "run[1]")


def edit(path, change):
    path.write_text(change(path.read_text()), newline="")


def test_seeded_split_is_70_10_20(sample, sample_questions):
    assert dict(sample_questions["split"].value_counts().rows()) == {
        "train": 56,
        "val": 8,
        "test": 16,
    }
    assert not read_questions(sample, "corrected", seed=1)[0].equals(sample_questions)


def test_a_file_saved_differently_gives_the_same_bytes(folder, sample_questions, tmp_path):
    edit(folder / "ecqa.jsonl", lambda s: "\ufeff" + "\r\n\r\n".join(reversed(s.splitlines())))
    QUESTIONS.write(sample_questions, tmp_path / "a")
    QUESTIONS.write(read_questions(folder, "corrected")[0], tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_published_splits_and_what_they_drop(folder):
    (folder / "author_split").mkdir()
    for split, numbers in {"train": (1, 2, 3), "val": (3, 4), "test": (2, 5)}.items():
        ids = "".join(f"sample-00{number}\n" for number in numbers)
        (folder / "author_split" / f"{split}_ids.txt").write_text(ids)
    questions, dropped = read_questions(folder, "corrected")
    assert questions.filter(split="train")["id"].to_list() == ["sample-001"]
    assert dropped["ids that a later split also names"] == 2
    assert dropped["questions in no split"] == 75
    assert len(read_questions(folder, "released")[0]) == 7


def test_an_ids_first_whole_annotation_counts(folder, sample_questions):
    other = '{"id": "sample-001", "positives": ["x"], "negatives": [], "explanation": "y"}\n'
    edit(folder / "ecqa.jsonl", lambda s: f'{{"id": "sample-002"}}\n{s}{other}{s.splitlines()[2]}')
    questions, dropped = read_questions(folder, "corrected")
    assert questions.equals(sample_questions)
    assert dropped["annotations that repeat an id"] == 2
    assert dropped["annotations without `positives` or `negatives`"] == 1


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("ecqa.jsonl", lambda s: s[:-20], r"ecqa.jsonl:80: not a whole JSON"),
        ("ecqa.jsonl", lambda s: s.replace("sample-002", "x"), r"ecqa.jsonl:2: no question"),
        ("ecqa.jsonl", lambda s: s.replace("negatives", "neg"), r"no annotations with `positives`"),
        ("ecqa.jsonl", lambda s: "", r"ecqa.jsonl: it has no annotations"),
        ("dev_rand_split.jsonl", lambda s: s.replace('Key": "', 'Key": "Z'), r":1: .* not among"),
    ],
)
def test_bad_input_names_its_file_and_line(folder, name, change, message):
    edit(folder / name, change)
    with pytest.raises(InputError, match=message):
        read_questions(folder, "corrected")


@pytest.mark.parametrize("ending", ["\n", "\t\r\n"])
def test_omcs_oddities(tmp_path, ending):
    rows = [
        ('A "stray quote', "en"),
        ("a\ttab", "en"),
        ("a line\nbreak", "en"),
        ("um gato", "pt"),
        ("word " * 20, "en"),
        ("?!", "en"),
    ]
    lines = "".join(f"1\t{text}\t2\t2009\t{language}\t3\t1{ending}" for text, language in rows)
    (tmp_path / "omcs").write_text(f"{HEADER.strip()}{ending}{lines}(6 rows)\n")
    facts, dropped = read_omcs(tmp_path / "omcs", "corrected")
    assert sorted(facts) == ["a line break", "a stray quote", "a tab"]
    assert dropped == {"facts not in English": 1, "facts not of 1 to 19 words": 2}


def test_damaged_omcs_rows_are_counted(tmp_path):
    rows = b"1\tcaf\xe9\t2\t2009\ten\t3\t1\n2\ta cat\t2\t2009\ten\t3\t1\n3\ta dog\n(3 rows)\n"
    (tmp_path / "omcs").write_bytes(HEADER.encode() + rows)
    assert read_omcs(tmp_path / "omcs", "corrected") == (
        ["a cat"],
        {"facts that are not UTF-8": 1, "facts with fields missing": 1},
    )


def test_a_cut_off_omcs_row_is_an_error(tmp_path):
    (tmp_path / "omcs").write_text(f"{HEADER}1\ta cat")
    with pytest.raises(InputError, match="omcs:2: the row is cut off"):
        read_omcs(tmp_path / "omcs", "corrected")


def test_every_row_of_real_omcs_is_kept_or_counted(shared):
    path = shared / "data-forms" / "omcs-excerpt.txt"
    facts, dropped = read_omcs(path, "corrected")
    assert len(facts) + sum(dropped.values()) == path.read_bytes().count(b"\n") - 1


def test_tables_are_checked(tmp_path, sample_questions):
    pl.DataFrame({"text": [1]}).write_parquet(tmp_path / "table")
    with pytest.raises(InputError, match="has the columns"):
        CORPUS.read(tmp_path / "table")
    with pytest.raises(InputError, match="repeated"):
        QUESTIONS.write(pl.concat([sample_questions] * 2), tmp_path / "table")

"""The files of a data folder: the official names, and the other forms that it may hold."""

import re
from pathlib import Path

QUESTION_FILES = ("train_rand_split.jsonl", "dev_rand_split.jsonl")
ANNOTATION_FILE = "ecqa.jsonl"
OMCS_FILE = "omcs-sentences-more.txt"
SPLIT_FILES = {split: f"author_split/{split}_ids.txt" for split in ("train", "val", "test")}
COSE_FILES = ("cose_train_v1.11_processed.jsonl", "cose_dev_v1.11_processed.jsonl")
OFFICIAL_FILES = (*QUESTION_FILES, ANNOTATION_FILE, OMCS_FILE, *SPLIT_FILES.values(), *COSE_FILES)

TABLE_SUFFIXES = (".csv", ".tsv", ".parquet")
_SPLIT_WORDS = {"train": "train", "test": "test"} | dict.fromkeys(
    ("val", "valid", "validation", "dev"), "val"
)


def fact_files(folder: Path) -> list[Path]:
    """A user's own corpus."""
    found = _files_in(folder, (".txt", *TABLE_SUFFIXES))
    return [path for path in found if path.stem.lower() == "facts"]


def joined_files(folder: Path) -> list[Path]:
    """Tables of questions with their annotations. The official files come first, if present."""
    if (folder / ANNOTATION_FILE).exists():
        return []
    return [path for path in _files_in(folder, TABLE_SUFFIXES) if path not in fact_files(folder)]


def split_named_by(path: Path) -> str | None:
    named = {_SPLIT_WORDS.get(word) for word in re.findall("[a-z]+", path.stem.lower())} - {None}
    return named.pop() if len(named) == 1 else None


def _files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    # Editors and macOS leave lock files and metadata beside a table, under its name.
    visible = (path for path in folder.glob("*") if not path.name.startswith((".", "~$")))
    return sorted(path for path in visible if path.suffix.lower() in suffixes and path.is_file())

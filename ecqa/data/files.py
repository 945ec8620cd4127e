"""The files of a data folder: the official names, and the other forms that it may hold."""

from pathlib import Path

QUESTION_FILES = ("train_rand_split.jsonl", "dev_rand_split.jsonl")
ANNOTATION_FILE = "ecqa.jsonl"
OMCS_FILE = "omcs-sentences-more.txt"
SPLIT_FILES = {split: f"author_split/{split}_ids.txt" for split in ("train", "val", "test")}
COSE_FILES = ("cose_train_v1.11_processed.jsonl", "cose_dev_v1.11_processed.jsonl")
OFFICIAL_FILES = (*QUESTION_FILES, ANNOTATION_FILE, OMCS_FILE, *SPLIT_FILES.values(), *COSE_FILES)

TABLE_SUFFIXES = (".csv", ".tsv", ".parquet")


def official_file(folder: Path, name: str) -> Path:
    """A clone of the data set keeps CommonsenseQA's files in a folder of their own."""
    in_clone = folder / "cqa" / name
    return in_clone if in_clone.is_file() and not (folder / name).exists() else folder / name


def fact_files(folder: Path) -> list[Path]:
    """A user's own corpus."""
    found = _files_in(folder, (".txt", *TABLE_SUFFIXES))
    return [path for path in found if path.stem.lower() == "facts"]


def joined_files(folder: Path) -> list[Path]:
    """Tables of questions with their annotations. The official files come first, if present."""
    if (folder / ANNOTATION_FILE).exists():
        return []
    return [path for path in _files_in(folder, TABLE_SUFFIXES) if path not in fact_files(folder)]


def _files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    # Editors and macOS leave lock files and metadata beside a table, under its name.
    visible = (path for path in folder.glob("*") if not path.name.startswith((".", "~$")))
    return sorted(path for path in visible if path.suffix.lower() in suffixes and path.is_file())

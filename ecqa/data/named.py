"""The data that a command's option names: `ecqa`, a list of addresses, a folder or a table."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from ecqa.data.files import ANNOTATION_FILE, QUESTION_FILES, SPLIT_FILES, joined_files
from ecqa.data.questions import DataSet, read_data_folder

OFFICIAL = "ecqa"

_PACKAGE = Path(__file__).parents[1]
# The wheel has the file where `ecqa init` looks for it. A clone has it beside the package.
_ROOT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parent
_ADDRESSES = _ROOT / "data" / "official.yaml"
_ANNOTATED_QUESTIONS = (*QUESTION_FILES, ANNOTATION_FILE, *SPLIT_FILES.values())


def data_set_named(name: object) -> DataSet | None:
    """None for anything that can only be one table."""
    if not isinstance(name, str | PathLike):
        return None
    path = Path(name)
    # In a project, the folder of this name is the library.
    if str(path) == OFFICIAL and not ((path / ANNOTATION_FILE).exists() or joined_files(path)):
        return _downloaded(_ADDRESSES, path)
    if path.is_dir():
        return read_data_folder(path)
    return _downloaded(path, path) if path.suffix.lower() in (".yaml", ".yml") else None


def _downloaded(addresses: Path, name: Path) -> DataSet:
    # pooch and requests are slow to import.
    from ecqa.data.sources import fetch

    with TemporaryDirectory() as folder:
        fetch(addresses, Path(folder), _ANNOTATED_QUESTIONS)
        return replace(read_data_folder(Path(folder)), source=name)

"""Lay out a DVC project of the pipeline, from the files that came with this installation."""

import shutil
import subprocess
from pathlib import Path

from ecqa.errors import InputError, a_few

_PACKAGE = Path(__file__).parents[1]
# pyproject.toml puts these into the wheel. An editable installation finds them in its clone.
_BUNDLED = _PACKAGE / "project"
_PARTS = (
    "stages",
    "dvc.yaml",
    "params.yaml",
    "data/official.yaml",
    "data/ratings.yaml",
    "data/sample/ratings.jsonl",
    "data/sample/source",
    ".dvc/config",
    ".dvc/.gitignore",
    ".dvcignore",
    ".gitattributes",
    ".gitignore",
)


def lay_out(folder: Path) -> None:
    """The library is copied too, as its modules are the stages' dependencies."""
    root = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent
    sources = {file.relative_to(root): file for part in _PARTS for file in _files(root / part)}
    library = (file for file in _files(_PACKAGE) if not file.is_relative_to(_BUNDLED))
    sources |= {file.relative_to(_PACKAGE.parent): file for file in library}
    in_the_way = {
        path
        for name in sources
        for path in (folder / name, *(folder / parent for parent in name.parents))
        if (path.is_symlink() or path.exists()) and not (path.is_dir() and path != folder / name)
    }
    if in_the_way:
        raise InputError(f"nothing was written, as these exist: {a_few(sorted(in_the_way))}")
    if not shutil.which("git"):
        raise InputError("DVC needs git; install it")
    try:
        for name, source in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)
        if not (folder / ".git").exists():
            subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(f"{folder}: {error}") from None


def _files(path: Path) -> list[Path]:
    found = path.rglob("*") if path.is_dir() else [path]
    return [file for file in found if file.is_file() and "__pycache__" not in file.parts]

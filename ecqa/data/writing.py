"""Replace files so that a full disk or a kill leaves their earlier content whole."""

import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ecqa.errors import InputError


def check_destination(
    path: Path, option: str, inputs: Iterable[Path], suffix: str = ".jsonl"
) -> None:
    """Refuse a file before the work, which can take minutes."""
    if path.suffix.lower() != suffix or not path.parent.is_dir() or path.is_dir():
        raise InputError(
            f"{path}: {option} needs a file's name that ends in {suffix}, in a folder that exists"
        )
    if path.exists() and any(path.resolve().is_relative_to(given.resolve()) for given in inputs):
        raise InputError(f"{path}: {option} would overwrite an input")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"{path}: {option} cannot write there: {error.strerror}") from None


def write_whole(texts: Mapping[Path, str]) -> None:
    """No file is replaced until all are written."""
    partials = {path: path.with_name(f".{path.name}.partial") for path in texts}
    try:
        for path, text in texts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            partials[path].write_text(text, "utf-8", newline="\n")
        for path, partial in partials.items():
            partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()

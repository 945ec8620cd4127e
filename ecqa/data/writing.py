"""Replace files so that a full disk or a kill leaves their earlier content whole."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ecqa.errors import InputError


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

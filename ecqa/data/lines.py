"""Line-based text files, read so that every error can name its file and line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ecqa.errors import InputError


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Yield `file:line` and the text of each line that is not blank."""
    try:
        with path.open("rb") as file:
            lines = (part for raw in file for part in raw.splitlines())
            for number, raw in enumerate(lines, 1):
                line = raw.decode("utf-8-sig")
                if line.strip():
                    yield f"{path}:{number}", line
    except UnicodeDecodeError:
        raise InputError(f"{path}:{number}: not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield `file:line` and the object on each line."""
    for where, line in read_lines(path):
        if line.lstrip().startswith("["):
            raise InputError(f"{where}: this is a JSON array; each line must hold one JSON object")
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(f"{where}: not a whole JSON object ({error.msg})") from None
        if not isinstance(record, dict):
            raise InputError(f"{where}: each line must hold one JSON object")
        yield where, record

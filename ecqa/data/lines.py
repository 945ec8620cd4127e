"""Text files, read so that every error can name its file and line."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ecqa.errors import InputError

_NOT_UTF8 = "not UTF-8 text; save the file as UTF-8"
_JSON = json.JSONDecoder()
_JSON_START = re.compile(r"[^\s\ufeff]")


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Yield `file:line` and the text of each line that is not blank, from a file of any size."""
    try:
        with path.open("rb") as file:
            lines = (part for raw in file for part in raw.splitlines())
            for number, raw in enumerate(lines, 1):
                line = raw.decode("utf-8-sig")
                if line.strip():
                    yield f"{path}:{number}", line
    except UnicodeDecodeError:
        raise InputError(f"{path}:{number}: {_NOT_UTF8}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    """The whole file, with a line feed for each kind of line end."""
    try:
        return io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=None).read()
    except UnicodeDecodeError as error:
        number = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}:{number}: {_NOT_UTF8}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the place and the fields of each object, whether they follow in lines or an array."""
    for where, value in _json_values(path):
        in_array = isinstance(value, list)
        for number, item in enumerate(value if in_array else [value], 1):
            place = f"{where}: item {number}" if in_array else where
            if not isinstance(item, dict):
                raise InputError(f"{place}: each row must be a JSON object")
            yield place, item


def _json_values(path: Path) -> Iterator[tuple[str, Any]]:
    text, line, start, end = read_text(path), 1, 0, 0
    while found := _JSON_START.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = _JSON.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # An unfinished object is noticed only on the line after it.
            if text[start] == "[":
                raise InputError(f"{path}:{error.lineno}: not valid JSON ({error.msg})") from None
            opening = text[start : start + 30].partition("\n")[0]
            raise InputError(
                f"{path}:{line}: not a whole JSON object ({error.msg}): {opening!r}"
            ) from None
        except RecursionError:
            raise InputError(f"{path}:{line}: the JSON is nested too deeply") from None
        except ValueError:
            raise InputError(f"{path}:{line}: a number has too many digits") from None
        yield f"{path}:{line}", value

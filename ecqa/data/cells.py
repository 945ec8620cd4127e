"""A record's cells as texts, lists and flags, however the file spelled them."""

import ast
import json
import re
import warnings
from collections.abc import Mapping
from typing import Any

from ecqa.errors import InputError

# `file:line`, and the fields by their lower-cased names.
Record = tuple[str, dict[str, Any]]

_QUOTED = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(\s+(?=['"]))?""")
_SURELY_A_LIST = re.compile(r"""(?:\w*\.?array\()?\[\s*(?:['"\]]|\w+\.str_\()""")
_PERHAPS_PRINTED = re.compile(r"""[\[{]|\(['"].*,""")
_SURROGATE = re.compile("[\ud800-\udfff]")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def is_null(value: object) -> bool:
    return value is None or value != value  # pandas writes an empty cell as NaN


def native(value: Any) -> Any:
    """numpy's and torch's values as Python's, and any sequence as a list."""
    if isinstance(value, str) or value is None:
        return value
    if type(value).__name__ == "NAType":  # pandas's null, which refuses to be compared
        return None
    if isinstance(value, Mapping):
        return {name: native(item) for name, item in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(native, value))
    convert = getattr(value, "tolist", None) or getattr(value, "to_list", None)
    return native(convert()) if convert else value


def as_text(value: object, where: str, column: str) -> str:
    if isinstance(value, list | dict | bytes):
        raise InputError(
            f"{where}: `{column}` must be one text, not a {type(value).__name__}"
            + (f" of {', '.join(map(str, value))}" if isinstance(value, dict) else "")
        )
    if is_null(value):
        return ""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if not text.isascii() and (half := _SURROGATE.search(text)):
        raise InputError(f"{where}: `{column}` holds {half[0]!a}, half of a surrogate pair")
    return text


def text_in(record: Record, column: str) -> str:
    """A cell as trimmed text. An absent or null one is empty."""
    return as_text(record[1].get(column), record[0], column)


def value_in(record: Record, column: str) -> Any:
    """A cell, or the list or mapping that JSON, Python or numpy printed into it."""
    value = record[1].get(column)
    if not isinstance(value, str):
        return value
    cell = value.strip()
    is_list = _SURELY_A_LIST.match(cell)
    if is_list or _PERHAPS_PRINTED.match(cell):
        try:
            return _printed_value(cell)
        except (ValueError, SyntaxError, RecursionError, MemoryError) as error:
            if is_list:
                raise InputError(
                    f"{record[0]}: `{column}` starts a list but is not one "
                    f"({getattr(error, 'msg', error)})"
                ) from None
    return value


def texts_in(record: Record, column: str) -> list[str]:
    """A cell that holds a list: a real one, a printed one, or one item on each line."""
    where, value = record[0], value_in(record, column)
    if not isinstance(value, list):
        return as_text(value, where, column).splitlines()
    if not all(isinstance(item, str) or is_null(item) for item in value):
        raise InputError(f"{where}: `{column}` must be a list of texts")
    return [text for item in value if (text := as_text(item, where, column))]


def flag_in(record: Record, column: str) -> bool | None:
    cell = text_in(record, column).lower().removesuffix(".0")
    if cell and cell not in _FLAGS:
        raise InputError(f"{record[0]}: `{column}` must be true or false, or 1 or 0, not {cell!r}")
    return _FLAGS.get(cell)


def _printed_value(cell: str) -> Any:
    try:
        return json.loads(cell)
    except json.JSONDecodeError:
        # numpy prints no commas, without which Python would join the texts.
        source = _QUOTED.sub(lambda m: m[1] + ("," if m[2] else ""), " ".join(cell.split()))
    with warnings.catch_warnings(action="ignore"):
        return _literal(ast.parse(source, mode="eval").body)


def _literal(node: ast.expr | None) -> Any:
    """Like `ast.literal_eval`, and `array(…)` or `np.str_(…)` is what it holds. Nothing is run."""
    match node:
        case ast.Call(args=[held]):
            return _literal(held)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return list(map(_literal, items))
        case ast.Dict(names, values):
            return {str(_literal(n)): _literal(v) for n, v in zip(names, values, strict=True)}
        case ast.Name("nan"):
            return None
        case ast.Constant(str() | int() | float() | None as value):
            return value
    raise ValueError("an item is not in quotation marks")

"""Options that several commands share."""

from collections.abc import Iterable
from typing import Annotated

from cyclopts import Parameter

from ecqa.errors import InputError

Json = Annotated[bool, Parameter(name="--json", help="Print JSON and nothing else.")]
Column = Annotated[
    list[str] | None,
    Parameter(
        help="NAME=SOURCE, where SOURCE is the file's own name for a column, or a JMESPath "
        "expression. Repeat it for several."
    ),
]


def columns_of(settings: Iterable[str] | None) -> dict[str, str]:
    return _assignments(settings, "--column takes NAME=SOURCE, such as explanation=output")


def tau_of(settings: Iterable[str] | None) -> dict[str, float]:
    usage = "--tau takes METRIC=NUMBER, such as sts=0.5"
    given = _assignments(settings, usage)
    try:
        return {name: float(value) for name, value in given.items()}
    except ValueError:
        raise InputError(f"{usage}, not {', '.join(settings or ())}") from None


def _assignments(settings: Iterable[str] | None, usage: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for setting in settings or ():
        name, _, value = map(str.strip, setting.partition("="))
        if not (name and value):
            raise InputError(f"{usage}, not {setting!r}")
        if found.setdefault(name.lower(), value) != value:
            raise InputError(f"{usage}, once for each; {name} is given twice")
    return found

"""Options that come from Python, where no command line has checked them."""

from typing import Any, get_args

from ecqa.errors import InputError


def one_of(literal: Any, value: object, option: str) -> Any:
    """The value of a `Literal` type that was meant, in any letter case. None stays None."""
    if value is None:
        return None
    if (meant := str(value).strip().lower()) not in get_args(literal):
        raise InputError(f"`{option}` is one of {', '.join(get_args(literal))}; not {value!r}")
    return meant

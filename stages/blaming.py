"""Name the parameter behind an error."""

from collections.abc import Iterator
from contextlib import contextmanager

from ecqa.errors import InputError
from stages.stage import Stage


@contextmanager
def blaming(stage: Stage, parameter: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{stage.folder.name}.{parameter}: {error}") from None

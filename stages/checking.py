"""What the checks share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ecqa.errors import InputError


@contextmanager
def blaming(parameter: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{parameter}: {error}") from None


def record_pass(folder: Path, check: str) -> None:
    """The content never changes, so that a passed check reruns nothing after it."""
    (folder / "checks").mkdir(parents=True, exist_ok=True)
    (folder / "checks" / check).write_text("passed\n")

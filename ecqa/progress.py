"""Progress and notices. Both go to standard error, so that standard output stays parseable."""

import os
import sys
from collections.abc import Iterable

from tqdm import tqdm

# Under `accelerate launch`, every process would say the same.
_SILENT = os.environ.get("RANK", "0") != "0"


class _Bar(tqdm):  # type: ignore[type-arg]
    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        """A notice redraws even a bar that has not shown yet, which would stay at 0%."""
        if self.n > self.initial:
            super().display(msg, pos)


def track[T](
    items: Iterable[T], label: str, total: int | None = None, done: int = 0
) -> Iterable[T]:
    """Show a bar with the time left, once the work has lasted long enough to need one."""
    interval = 0.5 if sys.stderr.isatty() else 30
    return _Bar(
        items,
        label,
        total,
        initial=done,
        mininterval=interval,
        maxinterval=60,
        delay=2,
        smoothing=0.05,
        disable=_SILENT,
    )


def notify(message: str) -> None:
    if not _SILENT:
        tqdm.write(message, file=sys.stderr)

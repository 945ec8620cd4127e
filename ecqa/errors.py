"""The one error that is the user's to mend, and so is shown without a traceback."""

from collections.abc import Sequence


class InputError(Exception):
    """A file, setting or installation that cannot work. The message names it."""


def a_few(items: Sequence[object], limit: int = 5) -> str:
    """List the first items of what may be thousands."""
    listed = ", ".join(str(item) for item in items[:limit])
    return listed if len(items) <= limit else f"{listed} and {len(items) - limit} more"

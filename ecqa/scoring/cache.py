"""Scores kept on disk, so that no text is parsed and no pair is scored twice."""

import inspect
from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError
from itertools import takewhile

from ecqa.fingerprints import code_digest
from ecqa.kept import Compute, kept
from ecqa.progress import track
from ecqa.scoring.lanes import is_cancelled

_SAVE_SECONDS = 5


def cached[Item: (str, tuple[str, str]), Result](
    signature: str, items: Iterable[Item], compute: Compute[Item, Result]
) -> dict[Item, Result]:
    """A result is known by the signature, and by the code and libraries behind `compute`."""

    def tracked(missing: Sequence[Item]) -> Iterable[tuple[Item, Result]]:
        # Ending early, and not by an error, saves what is done and closes the jar or the network.
        wanted = takewhile(lambda _: not is_cancelled(), compute(sorted(missing)))
        return track(wanted, signature.partition("|")[0], len(missing))

    version = f"{signature} {code_digest(inspect.getfile(compute))}"
    results = kept("scores.sqlite", version, items, tracked, _SAVE_SECONDS)
    if is_cancelled():
        raise CancelledError
    return results

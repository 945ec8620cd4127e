"""Scores kept on disk, so that no text is parsed and no pair is scored twice."""

import inspect
from collections.abc import Iterable, Sequence

from ecqa.fingerprints import code_digest
from ecqa.kept import Compute, kept
from ecqa.progress import track

_SAVE_SECONDS = 5


def cached[Item: (str, tuple[str, str]), Result](
    signature: str, items: Iterable[Item], compute: Compute[Item, Result]
) -> dict[Item, Result]:
    """A result is known by the signature, and by the code and libraries behind `compute`."""

    def tracked(missing: Sequence[Item]) -> Iterable[tuple[Item, Result]]:
        return track(compute(sorted(missing)), signature.partition("|")[0], len(missing))

    version = f"{signature} {code_digest(inspect.getfile(compute))}"
    return kept("scores.sqlite", version, items, tracked, _SAVE_SECONDS)

"""Time ours and the peers on the same work, in turns."""

import json
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.harness import Figures
from ecqa.errors import InputError

# It sets up, does the work, and gives the work's seconds and result.
type Side[Result] = Callable[[], tuple[float, Result]]

DEFAULTS = "defaults"
# What `make peers` installs and converts.
PEERS = Path("data/peers")


@dataclass
class Race[Ours, Peer]:
    """The mean seconds of a round, and what ours and each peer gave in their last."""

    our_seconds: float
    seconds: Mapping[str, float]
    ours: Ours
    peers: Mapping[str, Peer]

    @property
    def peer(self) -> Peer:
        """What the fastest gave."""
        return self.peers[min(self.seconds, key=self.seconds.__getitem__)]

    def figures(self, count: int, unit: str) -> Figures:
        best = min(self.seconds.values())
        return {
            "ratio": round(best / self.our_seconds, 2),
            "ratio_to_defaults": round(self.seconds.get(DEFAULTS, best) / self.our_seconds, 2),
            "unit": f"{unit} a second",
            "ours": _rate(count, self.our_seconds),
            "peer": _rate(count, best),
            "peers": {name: _rate(count, seconds) for name, seconds in self.seconds.items()},
        }


def race[Ours, Peer](
    ours: Side[Ours], peers: Mapping[str, Side[Peer]], rounds: int
) -> Race[Ours, Peer]:
    """Only the fastest peer goes on after the first round."""
    our_runs, runs = [ours()], {name: [peer()] for name, peer in peers.items()}
    best = min(runs, key=lambda name: runs[name][0][0])
    for _ in range(rounds - 1):
        our_runs.append(ours())
        runs[best].append(peers[best]())
    seconds = {name: fmean(own for own, _ in done) for name, done in runs.items()}
    results = {name: done[-1][1] for name, done in runs.items()}
    return Race(fmean(own for own, _ in our_runs), seconds, our_runs[-1][1], results)


def timed[Ours](work: Callable[[], Ours]) -> tuple[float, Ours]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def part_for[Item](tuned: bool, work: list[Item]) -> list[Item]:
    """A trainer at its defaults is slow, so it gets a fifth of the work, and its time is scaled."""
    return work if tuned else work[::5]


def apart(program: str, **given: Any) -> tuple[float, Any]:
    """Run a peer in its own environment, as its exporter needs an older transformers."""
    if not (python := PEERS / "venv" / "bin" / "python").exists():
        raise InputError("the peers are not installed: run `make peers`")
    script = Path(__file__).with_name("peers") / f"{program}.py"
    printed = subprocess.check_output([python, script], input=json.dumps(given), text=True)
    seconds, result = json.loads(printed.splitlines()[-1])
    return seconds, result


def _rate(count: int, seconds: float) -> float:
    return float(f"{count / seconds:.3g}")

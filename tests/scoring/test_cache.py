import subprocess
import sys

from ecqa.scoring.cache import cached

WRITER = """
import os, sys
from ecqa.scoring import cache
cache._COMMIT_SECONDS = 0
def compute(items):
    for count, item in enumerate(items):
        if count == int(sys.argv[1]):
            os.kill(os.getpid(), 9)
        yield item, len(item)
items = ["x" * size for size in range(100)]
assert cache.cached("lengths", items, compute) == {item: len(item) for item in items}
"""


def lengths(signature, items):
    """The results, and the items that had to be computed."""
    computed = []

    def compute(missing):
        computed.extend(missing)
        return [(item, len(item)) for item in missing]

    return cached(signature, items, compute), computed


def test_each_distinct_item_is_computed_once_for_each_signature(empty_cache):
    empty_cache()
    assert lengths("one", ["a", "bb", "a"]) == ({"a": 1, "bb": 2}, ["a", "bb"])
    assert lengths("one", ["bb", "ccc"]) == ({"bb": 2, "ccc": 3}, ["ccc"])
    assert lengths("two", ["bb"])[1] == ["bb"]


def test_a_killed_run_keeps_what_it_had_stored(empty_cache):
    empty_cache()
    assert subprocess.run([sys.executable, "-c", WRITER, "40"]).returncode == -9
    results, computed = lengths("lengths", ["x" * size for size in range(100)])
    assert sorted(results.values()) == list(range(100))
    assert len(computed) == 60


def test_runs_can_share_the_cache(empty_cache):
    empty_cache()
    runs = [subprocess.Popen([sys.executable, "-c", WRITER, "-1"]) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]

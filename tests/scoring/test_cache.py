import subprocess
import sys

import pytest

from ecqa.errors import InputError
from ecqa.scoring.cache import cached

WRITER = """
import os, sys
from ecqa.scoring import cache
cache._SAVE_SECONDS = 0
computed = []
def compute(items):
    computed.extend(items)
    for count, item in enumerate(items):
        if count == int(sys.argv[1]):
            os.kill(os.getpid(), 9)
        yield item, len(item)
items = ["x" * size for size in range(100)]
assert cache.cached("lengths", items, compute) == {item: len(item) for item in items}
print(len(computed))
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


@pytest.fixture
def writer(empty_cache, tmp_path):
    empty_cache()
    (tmp_path / "writer.py").write_text(WRITER)
    return [sys.executable, tmp_path / "writer.py"]


def test_a_killed_run_keeps_what_it_had_stored(writer):
    assert subprocess.run([*writer, "40"]).returncode == -9
    assert int(subprocess.check_output([*writer, "-1"])) == 60


def test_runs_can_share_the_cache(writer):
    runs = [subprocess.Popen([*writer, "-1"]) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]


def test_a_change_to_the_code_behind_a_metric_is_a_new_metric(empty_cache, tmp_path):
    empty_cache()

    def scored(factor, comment=""):
        (tmp_path / "metric.py").write_text(
            f"from ecqa.scoring.cache import cached  # {comment}\n"
            f"def compute(items): print('computing'); return [(i, {factor}) for i in items]\n"
            "print(cached('same signature', ['text'], compute)['text'])\n"
        )
        return subprocess.check_output([sys.executable, tmp_path / "metric.py"], text=True).split()

    assert scored(1) == ["computing", "1"]
    assert scored(1, "a comment") == ["1"]
    assert scored(2) == ["computing", "2"]


def test_a_cache_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ECQA_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.raises(InputError, match="file/cache: Not a directory; set ECQA_CACHE"):
        cached("metric", ["text"], lambda items: [])

import time

import psutil
import pytest

from ecqa.errors import InputError
from ecqa.scoring.cache import cached
from ecqa.scoring.lanes import is_cancelled, side_by_side
from ecqa.scoring.meteor import Meteor

ITEMS = [f"{number:04}" for number in range(3000)]


def scored(computed, pause=0.0):
    def compute(missing):
        for item in missing:
            time.sleep(pause)
            computed.append(item)
            yield item, len(item)

    return cached("lengths", ITEMS, compute)


def failing(error, once):
    def job():
        while not once():
            time.sleep(0.01)
        raise error

    return job


def test_results_keep_the_order_of_their_jobs():
    found = side_by_side({"a": lambda: 1, "b": lambda: 2, "c": lambda: 3}, apart=["b", "other"])
    assert list(found.items()) == [("a", 1), ("b", 2), ("c", 3)]


@pytest.mark.parametrize(
    ("error", "apart"),
    [(InputError, ["slow"]), (KeyboardInterrupt, ["slow"]), (InputError, ["failing"])],
)
def test_a_failure_ends_the_other_metrics_and_keeps_their_work(empty_cache, error, apart):
    empty_cache()
    before, after = [], []
    jobs = {
        "slow": lambda: scored(before, pause=0.01),
        "failing": failing(error("the cause"), once=lambda: len(before) > 5),
    }
    with pytest.raises(error, match="the cause"):
        side_by_side(jobs, apart)
    assert len(before) < len(ITEMS)
    assert not is_cancelled()
    assert scored(after) == dict.fromkeys(ITEMS, 4)
    assert after == ITEMS[len(before) - 1 :]


def test_a_failure_leaves_no_jar_running(java, empty_cache):
    def jars():
        return [child for child in psutil.Process().children() if child.name() == "java"]

    empty_cache()
    meteor, finished = Meteor(), []
    pairs = [(f"a dog barks {item} times", "the dog barks") for item in ITEMS]
    jobs = {
        "meteor": lambda: finished.append(meteor.score(pairs)),
        "failing": failing(InputError("the cause"), once=jars),
    }
    # The error is held, as a notebook holds its last.
    with pytest.raises(InputError) as held:
        side_by_side(jobs, ["meteor"])
    assert (str(held.value), finished, jars()) == ("the cause", [], [])

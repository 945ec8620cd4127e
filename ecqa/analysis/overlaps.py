"""What the splits share with each other and with CommonsenseQA's own."""

from collections import Counter
from collections.abc import Collection
from itertools import combinations

import polars as pl

from ecqa.data.corpora import properties_of
from ecqa.data.splits import SPLITS


def overlaps(published: pl.DataFrame, cqa_train: Collection[str] | None) -> dict[str, int]:
    """`published` has the splits as given, in which one question can be in several."""
    ids = {split: set(published.filter(split=split)["id"]) for split in SPLITS}
    counts = {f"{split} questions": len(ids[split]) for split in SPLITS}
    for first, second in combinations(SPLITS, 2):
        counts[f"questions in both {first} and {second}"] = len(ids[first] & ids[second])
    for split in SPLITS if cqa_train is not None else ():
        shared = ids[split].intersection(cqa_train or ())
        counts[f"{split} questions in CommonsenseQA's train file"] = len(shared)

    every = Counter(properties_of(published.unique("id"), SPLITS, "corrected"))
    other_questions = published.filter(~pl.col("id").is_in(ids["test"]))
    train = set(properties_of(other_questions, ["train"], "corrected"))
    test = properties_of(published, ["test"], "corrected")
    return counts | {
        "properties, without blanks": every.total(),
        "distinct properties, once cleaned": len(every),
        "properties that occur more than once": sum(count > 1 for count in every.values()),
        "test properties": len(test),
        "test properties that another question has in train": sum(text in train for text in test),
    }

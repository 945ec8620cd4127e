"""Made-up sentences in any number, with the words and lengths of real ones."""

import numpy as np
import polars as pl

from benchmarks.harness import Setting
from ecqa.data.corpora import properties_of
from ecqa.data.facts import read_facts


def spliced(setting: Setting, count: int) -> pl.Series:
    """Each is the first half of one train property or fact, and the second half of another."""
    facts = read_facts(setting.data, "corrected")[0]["text"]
    real = [*properties_of(setting.questions, ["train"], "corrected"), *facts]
    words = [text.split() for text in real if len(text.split()) < 19]
    heads = pl.Series([" ".join(w[: len(w) // 2 + 1]) for w in words])
    tails = pl.Series([" ".join(w[len(w) // 2 :]) for w in words])
    first, second = np.random.default_rng(0).integers(len(words), size=(2, count))
    return heads.gather(first) + " " + tails.gather(second)

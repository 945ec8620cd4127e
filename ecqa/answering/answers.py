"""The three ways of answering, and the table of their answers."""

import polars as pl

from ecqa.data.tables import Table

# No explanations; explanations in training; retrieved facts in training and at test time.
ANSWERERS = PLAIN, TAUGHT, WITH_FACTS = "answer-plain", "answer-taught", "answer-facts"

ANSWERS = Table(
    "answers", {"system": pl.String, "id": pl.String, "choice": pl.String}, ("system", "id")
)

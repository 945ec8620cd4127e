"""What a ranker is asked."""

import polars as pl


def queries_of(tuples: pl.DataFrame) -> list[str]:
    """The question, then `not` for a wrong choice, then the choice."""
    return [
        f"{question} {choice}" if correct else f"{question} not {choice}"
        for question, choice, correct in tuples.select("question", "choice_text", "correct").rows()
    ]

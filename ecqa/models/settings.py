"""The settings that all networks share. Checking them needs no torch."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from ecqa.settings import Block

Precision = Literal["auto", "fp32"]
# The file that stands in a model's folder where there was nothing to train it on.
LEFT_OUT = "left-out"


class Schedule(Block):
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    warmup_steps: NonNegativeInt

"""The settings that all networks share. Checking them needs no torch."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from ecqa.settings import Block

Precision = Literal["auto", "fp32"]


class Schedule(Block):
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    warmup_steps: NonNegativeInt

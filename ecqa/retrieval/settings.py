"""The retrievers' settings. Checking them needs neither torch nor LightGBM."""

from typing import Annotated

from pydantic import Field, PositiveFloat, PositiveInt

from ecqa.settings import Block, Share, ShareOrZero


class TopK(Block):
    right: PositiveInt
    wrong: PositiveInt


class AirSettings(Block):
    vectors: str
    coverage: Share
    max_picks: PositiveInt


class Boosting(Block):
    trees: PositiveInt
    leaves: Annotated[int, Field(ge=2, le=1024)]
    learning_rate: PositiveFloat


class Support(Block):
    right: ShareOrZero
    wrong: ShareOrZero

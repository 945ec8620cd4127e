"""How generators train and decode. Checking these needs no torch."""

from typing import Annotated, Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from ecqa.settings import Block, Distinct, Share

Seeds = Annotated[list[NonNegativeInt], Distinct]


class Recipe(Block):
    # "seen" freezes the embedding table and takes the softmax over the training texts' tokens.
    vocabulary: Literal["all", "seen"]
    loss: Literal["all", "targets"]
    dropout: bool
    frozen_layers: NonNegativeInt


class Sampling(Block):
    """A `top_k` of 1 is greedy decoding."""

    top_k: PositiveInt
    top_p: Share
    temperature: PositiveFloat
    batch_size: PositiveInt


def greedy(batch_size: int) -> Sampling:
    return Sampling(top_k=1, top_p=1, temperature=1, batch_size=batch_size)


class Links(Block):
    batch_size: PositiveInt
    max_tokens: PositiveInt

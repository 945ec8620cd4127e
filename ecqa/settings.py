"""What settings are made of. Each group is declared once, beside the code that it steers."""

from collections.abc import Hashable, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, AliasPath, BaseModel, ConfigDict, Field


def _distinct(values: Sequence[Hashable]) -> Sequence[Hashable]:
    if not values or len(set(values)) < len(values):
        raise ValueError("give at least one value, and none twice")
    return values


Share = Annotated[float, Field(gt=0, le=1)]
ShareOrZero = Annotated[float, Field(ge=0, le=1)]
Distinct = AfterValidator(_distinct)


class Block(BaseModel):
    """A group of settings that is read whole, so that an unknown name in it is a mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Picked(BaseModel):
    """The settings that one system picks from a profile."""

    model_config = ConfigDict(extra="ignore", frozen=True, strict=True)


def at(path: str) -> Any:
    """Marks a field of `Picked` that lies deeper in the profile, as `retrieval.topk` does."""
    return Field(validation_alias=AliasPath(*path.split(".")))

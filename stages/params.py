"""The shape of params.yaml. It only checks: every value comes from the file."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)
from ruamel.yaml import YAML

from ecqa.errors import InputError


def _distinct(values: list[object]) -> list[object]:
    if not values or len(set(values)) < len(values):
        raise ValueError("give at least one value, and none twice")
    return values


Share = Annotated[float, Field(gt=0, le=1)]
Metric = Literal["sts", "spice", "cider", "meteor", "rouge", "novel"]


class Block(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Data(Block):
    source: str
    protocol: Literal["corrected", "released"]
    split_seed: int


class Eval(Block):
    split: Literal["val", "test"]


class Training(Block):
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    warmup_steps: NonNegativeInt


class Ranker(Training):
    model: str
    dimensions: PositiveInt
    max_tokens: Annotated[int, Field(ge=4, le=512)]
    dropout: bool


class TopK(Block):
    right: PositiveInt
    wrong: PositiveInt


class Air(Block):
    vectors: str
    coverage: Share
    max_picks: PositiveInt


class Retrieval(Block):
    depth: PositiveInt
    topk: TopK
    air: Air

    @model_validator(mode="after")
    def _k_within_depth(self) -> Self:
        if max(self.topk.right, self.topk.wrong) > self.depth:
            raise ValueError("topk cannot exceed depth")
        return self


class JointRanker(Block):
    held_out: Annotated[float, Field(gt=0, lt=1)]
    same_choice: PositiveInt


class Boosting(Block):
    trees: PositiveInt
    leaves: Annotated[int, Field(ge=2, le=1024)]
    learning_rate: PositiveFloat


class Joint(Block):
    ranker: JointRanker
    depth: PositiveInt
    reranker: Boosting


class Generator(Block):
    model: str
    vocabulary: Literal["all", "seen"]
    loss: Literal["all", "targets"]
    dropout: bool
    frozen_layers: NonNegativeInt
    val_questions: PositiveInt | None


class LanguageModel(Training):
    max_facts: NonNegativeInt | None


class SecondStep(Block):
    train_questions: PositiveInt | None


class Sampling(Block):
    top_k: PositiveInt
    top_p: Share
    temperature: PositiveFloat
    batch_size: PositiveInt


class Decoding(Block):
    seeds: Annotated[list[NonNegativeInt], AfterValidator(_distinct)]
    sampling: Sampling
    max_property_tokens: PositiveInt
    max_free_flow_tokens: PositiveInt


class Linker(Training):
    generator: Generator
    min_overlap: Annotated[float, Field(ge=0, le=1)]
    train_questions: PositiveInt | None


class Links(Block):
    batch_size: PositiveInt
    max_tokens: PositiveInt


class Support(Block):
    right: Annotated[float, Field(ge=0, le=1)]
    wrong: Annotated[float, Field(ge=0, le=1)]


class Definitions(Block):
    min_support: Support


class Answerer(Training):
    model: str
    # The first is the one that explanations can replace.
    epochs: Annotated[int, Field(ge=2)]


class Thresholds(Block):
    sts: Share
    spice: Share
    cider: Share
    meteor: Share
    rouge: Share


class Score(Block):
    metrics: Annotated[list[Metric], AfterValidator(_distinct)]
    sts_model: str
    tau: Thresholds


class Controls(Block):
    questions: PositiveInt | None


class Profile(Block):
    seed: NonNegativeInt
    precision: Literal["auto", "fp32"]
    processes: PositiveInt
    data: Data
    eval: Eval
    ranker: Ranker
    retrieval: Retrieval
    joint: Joint
    generator: Generator
    lm: LanguageModel
    xgp: Training
    xgf: Training
    xgf_ii: SecondStep
    decoding: Decoding
    linker: Linker
    links: Links
    definitions: Definitions
    answerer: Answerer
    controls: Controls
    score: Score


def load_profile(name: str, path: Path = Path("params.yaml")) -> Profile:
    """Check the whole profile, so that the first stage to run reports any stage's mistake."""
    # Like DVC, ruamel reads YAML 1.2, in which 3e-05 is a number.
    blocks = YAML(typ="safe").load(path)
    profiles = [key for key in blocks if key != "profile"]
    if name not in profiles:
        raise InputError(f"{path}: profile {name!r} is not one of {', '.join(profiles)}")
    try:
        return Profile.model_validate(blocks[name])
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, (name, *fault['loc'])))}: "
            + ("unknown parameter" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        )
        raise InputError(f"{path}: {'; '.join(faults)}") from None

"""The shape of params.yaml. It only checks: every value comes from the file."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    model_validator,
)
from ruamel.yaml import YAML

from ecqa.data.text import Protocol
from ecqa.errors import InputError
from ecqa.generation.settings import Links, Recipe, Sampling, Seeds
from ecqa.models.settings import Precision, Schedule
from ecqa.prompting.settings import Prompted
from ecqa.retrieval.settings import AirSettings, Boosting, Support, TopK
from ecqa.scoring.catalogue import DEFAULT_TAU, METRICS
from ecqa.settings import Block, Distinct, Share, ShareOrZero

# None is all of them.
Questions = PositiveInt | None

_FILE = Path("params.yaml")


def _one_of(names: Collection[str]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"choose from {', '.join(names)}")
        return name

    return AfterValidator(check)


class Data(Block):
    source: str
    protocol: Protocol
    split_seed: int
    train_questions: Questions


class Eval(Block):
    split: Literal["val", "test"]
    questions: Questions


class Ranker(Schedule):
    model: str
    dimensions: PositiveInt
    max_tokens: Annotated[int, Field(ge=4, le=512)]
    dropout: bool


class Retrieval(Block):
    depth: PositiveInt
    topk: TopK
    air: AirSettings

    @model_validator(mode="after")
    def _k_within_depth(self) -> Self:
        if max(self.topk.right, self.topk.wrong) > self.depth:
            raise ValueError("topk cannot exceed depth")
        return self


class JointRanker(Block):
    held_out: Annotated[float, Field(gt=0, lt=1)]
    same_choice: PositiveInt


class Joint(Block):
    ranker: JointRanker
    depth: PositiveInt
    reranker: Boosting


class Generator(Recipe):
    model: str
    val_questions: Questions


class LanguageModel(Schedule):
    max_facts: NonNegativeInt | None


class SecondStep(Block):
    train_questions: Questions


class Decoding(Block):
    seeds: Seeds
    sampling: Sampling
    max_property_tokens: PositiveInt
    max_free_flow_tokens: PositiveInt


class Linker(Schedule):
    generator: Generator
    min_overlap: ShareOrZero
    train_questions: Questions


class Definitions(Block):
    min_support: Support


class Answerer(Schedule):
    model: str
    # The first is the one that explanations can replace.
    epochs: Annotated[int, Field(ge=2)]


class Score(Block):
    metrics: Annotated[list[Annotated[str, _one_of(METRICS)]], Distinct]
    precision: Precision
    sts_model: str
    tau: dict[Annotated[str, _one_of(DEFAULT_TAU)], Share]


class Agreement(Block):
    # None measures nothing.
    source: str | None
    # What to say beside the figures, if the ratings are not people's.
    stand_in: str | None


class Controls(Block):
    questions: Questions


class Profile(Block):
    seed: NonNegativeInt
    precision: Precision
    processes: PositiveInt
    data: Data
    eval: Eval
    ranker: Ranker
    retrieval: Retrieval
    joint: Joint
    generator: Generator
    lm: LanguageModel
    xgp: Schedule
    xgf: Schedule
    xgf_ii: SecondStep
    decoding: Decoding
    linker: Linker
    links: Links
    definitions: Definitions
    prompted: Prompted
    answerer: Answerer
    controls: Controls
    score: Score
    agreement: Agreement


def read_profile(name: str, path: Path = _FILE) -> dict[str, Any]:
    # Like DVC, ruamel reads YAML 1.2, in which 3e-05 is a number.
    blocks: dict[str, dict[str, Any]] = YAML(typ="safe").load(path)
    profiles = [key for key in blocks if key != "profile"]
    if name not in profiles:
        raise InputError(f"{path}: profile {name!r} is not one of {', '.join(profiles)}")
    return blocks[name]


def checked(name: str, written: Mapping[str, Any], declared: Collection[str] = ()) -> Profile:
    """A parameter that is not above must be `declared` by a stage, whose system then checks it."""
    try:
        return Profile.model_validate(written)
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            path = ".".join(str(part) for part in fault["loc"] if part != "[key]")
            if fault["type"] != "extra_forbidden":
                faults.append(f"{name}.{path}: {fault['msg'].removeprefix('Value error, ')}")
            elif not any(f"{own}.".startswith(f"{path}.") for own in declared):
                faults.append(f"{name}.{path}: unknown parameter")
    if faults:
        raise InputError(f"{_FILE}: {'; '.join(faults)}")
    return Profile.model_validate(written, extra="ignore")


def known_blocks(name: str, written: Mapping[str, Any]) -> Profile:
    """Whatever else is there: only `fingerprint` knows which other names stages declare."""
    return checked(name, written, dict(leaves(written)))


def load_profile(name: str, path: Path = _FILE) -> Profile:
    return known_blocks(name, read_profile(name, path))


def declared_part(written: Mapping[str, Any], paths: Iterable[str]) -> dict[str, Any]:
    """The values at these dotted paths, nested as in the profile. The empty path is all."""
    below: dict[str, list[str]] = {}
    for path in paths:
        if not path:
            return dict(written)
        key, _, rest = path.partition(".")
        below.setdefault(key, []).append(rest)
    return {
        key: declared_part(value, below[key]) if isinstance(value, Mapping) else value
        for key, value in written.items()
        if key in below
    }


def restricted[Model: BaseModel](block: Model, declared: Mapping[str, Any]) -> Model:
    """The block, in which reading anything but the declared part raises AttributeError."""
    fields: dict[str, Any] = {
        key: restricted(value, declared[key]) if isinstance(value, BaseModel) else value
        for key, value in block
        if key in declared
    }
    return block.model_construct(**fields)


def leaves(block: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Each value, with its dotted path."""
    return [
        (f"{key}.{path}" if path else str(key), leaf)
        for key, value in block.items()
        for path, leaf in (leaves(value) if isinstance(value, Mapping) else [("", value)])
    ]

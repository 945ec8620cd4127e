"""What a profile's trained systems need besides their files: the settings that they ran with."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ecqa.data.text import Protocol
from ecqa.errors import InputError

MANIFEST_FILE = "explainer.json"
# The most trained first.
_USUAL_FOLDERS = ("data/paper", "data/cpu", "data/sample")
_ADVICE = (
    "`dvc exp run -S profile=cpu` trains them, or `dvc repro` on the sample in a few minutes. "
    "Run it in a clone, or in a folder that `ecqa init` made"
)


class Linking(BaseModel):
    batch_size: int
    max_tokens: int
    right_support: float
    wrong_support: float


class Manifest(BaseModel):
    format: Literal[1] = 1
    protocol: Protocol
    precision: Literal["auto", "fp32"]
    # The systems, with each kind's default first.
    properties: list[str]
    free_flow: list[str]
    facts_source: str
    depth: int
    right_k: int
    wrong_k: int
    air_vectors: str
    air_coverage: float
    air_max_picks: int
    joint_depth: int
    seed: int
    top_k: int
    top_p: float
    temperature: float
    batch_size: int
    max_property_tokens: int
    max_free_flow_tokens: int
    linking: Linking


def find_models(folder: Path | None) -> tuple[Path, Manifest]:
    folders = [folder] if folder else list(map(Path, _USUAL_FOLDERS))
    for candidate in folders:
        if (path := candidate / MANIFEST_FILE).is_file():
            try:
                return candidate, Manifest.model_validate_json(path.read_bytes())
            except ValidationError as error:
                fault = error.errors()[0]
                where = ": ".join(map(str, (path, *fault["loc"])))
                raise InputError(f"{where}: {fault['msg']}. {_ADVICE}") from None
    raise InputError(f"no trained models in {', '.join(map(str, folders))}. {_ADVICE}")

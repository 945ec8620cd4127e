"""Which systems explain: the prompted ones, which need no training, or a folder's own."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ecqa.errors import InputError
from ecqa.explaining.manifest import PROMPTED, Manifest, StoredStep, find_models
from ecqa.prompting.settings import DEFAULT, Prompted

# In a folder, each kind's default is the first of these that is trained, or else any that is.
_PREFERRED = (
    *("xgp-linked", "xgp", "xgp-w", "silver-joint", "silver-dense-topk", "gold-joint"),
    *("gold-dense-topk", "xgf-linked", "xgf-i", "xgf-ii"),
)
_PROPERTIES, _PARAGRAPH = PROMPTED
_UNTRAINED = {
    _PROPERTIES: StoredStep(
        module="prompted", params={"precision": "auto", "prompted": DEFAULT.model_dump()}
    ),
    _PARAGRAPH: StoredStep(module="prompted_paragraph", reads=[_PROPERTIES], params={}),
}


@dataclass(frozen=True)
class Chosen:
    # None where no profile's folder is used.
    folder: Path | None
    manifest: Manifest
    systems: list[str]


def choose(models: Path | None, named: Sequence[str], changes: Mapping[str, Any]) -> Chosen:
    """`changes` are to the prompted systems' settings. No folder is read unless one is needed."""
    prompts = bool(changes or set(named) & set(PROMPTED) or not (models or named))
    all_prompted = prompts and set(named) <= set(PROMPTED)
    folder, manifest = None, Manifest(steps={})
    if models or not all_prompted:
        folder, manifest = find_models(models, must_be_trained=not all_prompted)
    trained = manifest.trained(folder) if folder else []
    trained = list(dict.fromkeys([*(name for name in _PREFERRED if name in trained), *trained]))
    for name in named:
        if name not in (known := [*trained, *PROMPTED]):
            raise InputError(f"there is no trained system {name!r}; choose from {', '.join(known)}")
    systems = _one_of_each_kind(named, PROMPTED if prompts else trained)
    if changes and not set(systems) & set(PROMPTED):
        raise InputError(f"only {' and '.join(PROMPTED)} take a {min(changes)}")
    steps = _UNTRAINED | manifest.steps
    steps[_PROPERTIES] = _changed(steps[_PROPERTIES], changes)
    return Chosen(folder, manifest.model_copy(update={"steps": steps}), systems)


def writes_paragraphs(system: str) -> bool:
    return system.startswith("xgf-")


def _one_of_each_kind(named: Sequence[str], defaults: Collection[str]) -> list[str]:
    """For the properties and for the paragraph, as far as there is one."""
    chosen = []
    for paragraphs in (False, True):
        own = [name for name in dict.fromkeys(named) if writes_paragraphs(name) == paragraphs]
        if len(own) > 1:
            raise InputError(f"choose one of {own[0]} and {own[1]}")
        chosen += own or [name for name in defaults if writes_paragraphs(name) == paragraphs][:1]
    return chosen


def _changed(step: StoredStep, changes: Mapping[str, Any]) -> StoredStep:
    if "server" in changes and "model" not in changes:
        raise InputError("a server needs its model's name: give it with --model")
    try:
        settings = Prompted.model_validate({**step.params["prompted"], **changes})
    except ValidationError as error:
        fault = error.errors()[0]
        problem = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"{fault['loc'][0]}: {problem}") from None
    return step.model_copy(update={"params": step.params | {"prompted": settings.model_dump()}})

"""Load a causal language model: in 8 bits on x86, converted once and kept."""

import os
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from ecqa.fingerprints import code_digest
from ecqa.locations import cache_folder
from ecqa.models import int8
from ecqa.models.device import Device
from ecqa.models.hub import locate, revision
from ecqa.models.pretrained import load_causal
from ecqa.progress import notify, track

# The original weights are mapped from their file, and stay in memory until the model is dropped.
_CONVERTED_AT_ONCE = 2**29


def load_in_floats(name: str, device: Device) -> Any:
    return load_causal(name, dtype=device.dtype).to(device.place)


def load_in_int8(name: str) -> Any:
    folder = cache_folder() / "int8" / f"{revision(name)}-{code_digest(int8.__file__)[:8]}"
    model = load_causal(name, dtype="auto")
    if missing := [own for own in _linear_layers(model) if not _file(folder, own).exists()]:
        _convert(name, missing, folder)
    for own, layer in _linear_layers(model).items():
        stored = load_file(_file(folder, own))
        converted = int8.Int8Linear(stored["integers"], stored["scales"].clone(), layer.bias)
        model.set_submodule(own, converted)
    return model.float()


def _linear_layers(model: Any) -> dict[str, torch.nn.Linear]:
    return {name: layer for name, layer in model.named_modules() if type(layer) is torch.nn.Linear}


def _file(folder: Path, layer: str) -> Path:
    return folder / f"{layer}.safetensors"


def _convert(name: str, missing: list[str], folder: Path) -> None:
    notify(f"Converting {locate(name)[0]} to 8 bits, once, in {folder}")
    folder.mkdir(parents=True, exist_ok=True)
    partial, held, layers = folder / f"{os.getpid()}.partial", _CONVERTED_AT_ONCE, {}
    for own in track(missing, "converting"):
        if held >= _CONVERTED_AT_ONCE:
            layers, held = _linear_layers(load_causal(name, dtype="auto")), 0
        integers, scales = int8.quantized(layers[own].weight)
        save_file({"integers": integers, "scales": scales}, partial)
        partial.replace(_file(folder, own))
        held += integers.numel()

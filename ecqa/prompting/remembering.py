"""The keys and values of the last examples read, kept so that the next start need not read them."""

import hashlib
import os
from contextlib import suppress
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from ecqa.locations import cache_folder
from ecqa.prompting.attention import Memory
from ecqa.prompting.sharing import Tokens, remember

_KEPT = 3


def remembered(model: Any, tokens: Tokens, identity: str) -> Memory | None:
    """`identity` stands for the model, its arithmetic and our code."""
    name = hashlib.sha256(f"{identity} {tokens}".encode()).hexdigest()[:32]
    path = cache_folder() / "examples" / f"{name}.safetensors"
    with suppress(OSError, SafetensorError):
        states = {int(layer): own for layer, own in load_file(path, str(model.device)).items()}
        memory = Memory(states=states)
        memory.add(tokens, 0)
        memory.unread.clear()
        return memory
    if read := remember(model, tokens):
        path.parent.mkdir(parents=True, exist_ok=True)
        for old in sorted(path.parent.glob("*.safetensors"), key=os.path.getmtime)[: 1 - _KEPT]:
            old.unlink(missing_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        save_file({str(layer): own for layer, own in read.states.items()}, partial)
        partial.replace(path)
    return read

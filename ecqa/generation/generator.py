"""Load a causal language model as a generator, or refuse it if ecqa would run it wrongly."""

import json
from pathlib import Path
from typing import Any

import torch

from ecqa.generation.examples import Marker
from ecqa.generation.fidelity import require_fidelity
from ecqa.generation.masks import require_maskable
from ecqa.generation.model import VOCABULARY_FILE, Generator
from ecqa.models.device import Device
from ecqa.models.hub import find_file
from ecqa.models.pretrained import load_causal, load_tokenizer, opening, supporting


def load_generator(name: str | Path, device: Device, training: bool = False) -> Generator:
    """Load a pretrained model, or one that `Generator.save` wrote."""
    with opening(name):
        tokenizer = load_tokenizer(name)
        model = load_causal(name, dtype=torch.float32, attn_implementation=device.fastest_attention)
        if tokenizer.eos_token_id is None or model.get_output_embeddings().bias is not None:
            raise ValueError("a generator needs an end-of-text token and an unbiased output layer")
        _fuse_gelu(model)
        writable = _add_markers(model, tokenizer)
        generator = Generator(model.to(device.place), tokenizer, device, None)
        if stored := find_file(name, VOCABULARY_FILE):
            # Only ecqa writes this file, and it checked the model before it trained it.
            generator.vocabulary = json.loads(stored.read_text())
            return generator
        with supporting(model.config):
            require_maskable(model.config)
            require_fidelity(generator)
    generator.vocabulary = None if training else writable
    return generator


def _fuse_gelu(model: torch.nn.Module) -> None:
    """GPT-2 spells the tanh approximation out in eight operations; torch has it as one."""
    for module in list(model.modules()):
        for name, child in module.named_children():
            if type(child).__name__ == "NewGELUActivation":
                setattr(module, name, torch.nn.GELU("tanh"))


@torch.no_grad()
def _add_markers(model: Any, tokenizer: Any) -> list[int] | None:
    """Start each new marker as a token that already plays its part, so that frozen rows work too.

    If any was new, returns the tokens that the untuned model may write: a new marker would only
    double the odds of the token that it copies.
    """
    known, own_count = tokenizer.get_vocab(), len(tokenizer)
    new = {marker for marker in Marker if marker.value not in known}
    # Also those that it knows, as only a special token cannot be spelled in text.
    tokenizer.add_tokens([marker.value for marker in Marker], special_tokens=True)
    if not new:
        return None
    start, end = tokenizer.bos_token_id, tokenizer.eos_token_id
    line_break, full_stop = (tokenizer.encode(f"a{c}", add_special_tokens=False)[-1] for c in "\n.")
    twins = {
        Marker.BOS: end if start is None else start,
        Marker.EOS: end,
        Marker.BOP: line_break,
        Marker.EOP: full_stop,
    }
    token_of = {marker: tokenizer.convert_tokens_to_ids(marker.value) for marker in Marker}
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    for table in (model.get_input_embeddings().weight, model.get_output_embeddings().weight):
        # Decoding stops at <EOS> alone, whatever that meant to the model before.
        for marker in new | {Marker.EOS}:
            table[token_of[marker]] = table[twins[marker]]
    return sorted(set(range(own_count)) - {end} | {token_of[Marker.EOS]})

"""Load the entailment model of `accept`."""

import torch
from transformers import AutoModelForSequenceClassification

from ecqa.models.device import Device
from ecqa.models.int8 import FINE_WEIGHTS, to_int8
from ecqa.models.pretrained import load_pinned, load_tokenizer, opening
from ecqa.scoring.accept.deberta import keep_positions
from ecqa.scoring.cross_encoder import Network, loaded_dtype

_POOLED_LAYERS = (10, 12)


def load_nli(name: str, device: Device) -> Network:
    """A pair gets the logits of entailment, neutrality and contradiction, and then the mean state
    of its second text in each pooled layer."""
    with opening(name):
        tokenizer = load_tokenizer(name)
        model = load_pinned(
            AutoModelForSequenceClassification.from_pretrained, name, dtype=loaded_dtype(device)
        ).to(device.place)
    keep_positions(model.base_model.encoder)
    if device.dtype == torch.int8:
        to_int8(model.base_model.encoder, FINE_WEIGHTS)

    def forward(features: dict[str, torch.Tensor]) -> torch.Tensor:
        tokens = features["input_ids"]
        outputs = model(tokens, output_hidden_states=True)
        ends = tokens == tokenizer.sep_token_id
        second = ((ends.cumsum(1) == 1) & ~ends)[..., None]
        states = torch.cat([outputs.hidden_states[layer] for layer in _POOLED_LAYERS], -1).float()
        return torch.cat([outputs.logits.float(), (states * second).sum(1) / second.sum(1)], -1)

    return Network(tokenizer, model.config.max_position_embeddings, device, forward)

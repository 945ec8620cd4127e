"""Load the cross-encoder of `sts`."""

import torch
from sentence_transformers import CrossEncoder

from ecqa.models.device import Device
from ecqa.models.int8 import FINE_WEIGHTS, to_int8
from ecqa.models.pretrained import load_pinned, opening, require_agreement, supporting
from ecqa.scoring.cross_encoder import Network, loaded_dtype

_TRIAL_PAIRS = [("fish swim", "fish swim"), ("a lake", "birds fly south"), ("a cat", "a pet")]
# A model trained by regression overshoots a little.
_OVERSHOOT = 0.1


def load_sts(name: str, device: Device) -> Network:
    """Refuses a model that gives no similarity, or that `Network` would run wrongly."""
    with opening(name):
        options = {"dtype": loaded_dtype(device)}
        encoder = load_pinned(CrossEncoder, name, device=str(device.place), model_kwargs=options)
        config = encoder.config
        # Under any other architecture, the library adds a random head.
        trained = any(a.endswith("ForSequenceClassification") for a in config.architectures or ())
        if not trained or config.num_labels != 1:
            raise ValueError("it is not a cross-encoder trained to give one score")
        theirs = encoder.predict(_TRIAL_PAIRS, convert_to_tensor=True).float().cpu()
        if ((theirs - theirs.clamp(0, 1)).abs() > _OVERSHOOT).any():
            raise ValueError("its scores do not lie between 0 and 1")

        def forward(features: dict[str, torch.Tensor]) -> torch.Tensor:
            scores: torch.Tensor = encoder.activation_fn(encoder(features)["scores"].float())
            return scores.flatten().clamp(0, 1)

        network = Network(encoder.tokenizer, encoder.max_seq_length, device, forward)
        with supporting(config):
            if device.dtype == torch.int8:
                to_int8(encoder.model.base_model, FINE_WEIGHTS)
            score_of = dict(network(_TRIAL_PAIRS))
            ours = torch.tensor([score_of[pair] for pair in _TRIAL_PAIRS])
            rounding = 1e-3 if device.dtype == torch.float32 else 0.05
            require_agreement("scores", ours, theirs.clamp(0, 1), rounding)
    return network

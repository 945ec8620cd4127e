"""Attention masks. Given ours, a model builds none, so ours must hold its sliding window too."""

import re

import torch
from transformers import PreTrainedConfig

_FULL, _SLIDING = "full_attention", "sliding_attention"
# The settings by which other families limit what a token attends to, such as GPT-Neo's.
_OTHER_REACH = re.compile(r"window_size|attention_window|attention_chunk|local_att")


def masks_for(
    config: PreTrainedConfig,
    may_attend: torch.Tensor,
    attending: torch.Tensor,
    attended: torch.Tensor,
    dtype: torch.dtype,
) -> torch.Tensor | dict[str, torch.Tensor]:
    """One mask, or one for each type of layer, given the positions of its rows and its columns."""
    masks = {}
    for layer_type in _layer_types(config):
        visible = may_attend
        if layer_type == _SLIDING:
            distances = attending[:, None, :, None] - attended[:, None, None, :]
            visible = visible & (distances < config.sliding_window)
        masks[layer_type] = torch.where(visible, 0.0, -torch.inf).to(dtype)
    return masks if len(masks) > 1 else masks.popitem()[1]


def has_window(config: PreTrainedConfig) -> bool:
    return _SLIDING in _layer_types(config)


def require_maskable(config: PreTrainedConfig) -> None:
    """Read from the settings, as a few short texts would not reach the end of a long window."""
    if others := _layer_types(config) - {_FULL, _SLIDING}:
        raise ValueError(f"no mask keeps texts apart in its {', '.join(sorted(others))} layers")
    for setting, value in config.to_dict().items():
        if value and _OTHER_REACH.search(setting):
            raise ValueError(f"ecqa cannot apply its {setting}")


def _layer_types(config: PreTrainedConfig) -> set[str]:
    # A config.json may carry settings that its family never reads.
    if hasattr(type(config), "layer_types") and config.layer_types:
        return set(config.layer_types)
    return {
        _SLIDING if hasattr(type(config), "sliding_window") and config.sliding_window else _FULL
    }

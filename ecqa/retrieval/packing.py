"""Run BERT on several texts to a row. A training batch's lengths vary, and would be 27% padding."""

from collections.abc import Sequence
from typing import Any

import torch

from ecqa.models.device import Device

# The processor's kernels are fastest on a multiple of this.
_WIDTH_STEP = 16


def can_pack(model: Any) -> bool:
    """Other families count their positions, or make their masks, in ways of their own."""
    return bool(model.config.model_type == "bert" and not model.config.is_decoder)


def packed_states(
    model: Any, texts: Sequence[list[int]], device: Device
) -> tuple[torch.Tensor, torch.Tensor]:
    """The last states with one padded row for each text, and which of them are of tokens."""
    lengths = torch.tensor([len(text) for text in texts])
    longest = int(lengths.max())
    width = longest + -longest % _WIDTH_STEP
    starts, rows = _starts(lengths.tolist(), width)
    offsets = torch.arange(longest)
    present = offsets < lengths[:, None]
    places = torch.where(present, torch.tensor(starts)[:, None] + offsets, 0)

    def laid_out(values: torch.Tensor) -> torch.Tensor:
        flat = torch.zeros(rows * width, dtype=torch.long).index_put((places[present],), values)
        return flat.view(rows, width).to(device.place)

    owner, position = present.nonzero().T
    # Padding has an owner of its own, 0, and so attends to itself.
    owners = laid_out(owner + 1)
    visible = owners[:, None, :, None] == owners[:, None, None, :]
    states: torch.Tensor = model(
        input_ids=laid_out(torch.tensor([token for text in texts for token in text])),
        position_ids=laid_out(position),
        token_type_ids=torch.zeros_like(owners),
        attention_mask=torch.where(visible, 0.0, -torch.inf).to(device.dtype),
    ).last_hidden_state
    by_text = states.flatten(0, 1).index_select(0, places.flatten().to(device.place))
    return by_text.unflatten(0, places.shape), present.long().to(device.place)


def _starts(lengths: Sequence[int], width: int) -> tuple[list[int], int]:
    """Each text's first flat index, and the number of rows. The longest take the first room."""
    starts, filled = [0] * len(lengths), [0]
    for text in sorted(range(len(lengths)), key=lambda text: -lengths[text]):
        row = next(row for row, used in enumerate(filled) if used + lengths[text] <= width)
        starts[text] = row * width + filled[row]
        filled[row] += lengths[text]
        if filled[-1]:
            filled.append(0)
    return starts, len(filled) - 1

"""Choose each row's next token from its logits."""

import torch

from ecqa.generation.settings import Sampling

_BLOCK = 64


def largest(logits: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """As `topk`, which is slow on a CPU, and so searches only the blocks with the largest peaks."""
    columns = torch.arange(logits.shape[1], device=logits.device)
    whole = len(columns) - len(columns) % _BLOCK
    peaks = logits[:, :whole].unflatten(1, (whole // _BLOCK, _BLOCK)).amax(-1)
    blocks = peaks.topk(min(count, peaks.shape[1])).indices
    within = columns[:whole].view(-1, _BLOCK)[blocks].flatten(1)
    searched = torch.cat([within, columns[whole:].expand(len(logits), -1)], dim=1)
    top, places = logits.gather(1, searched).topk(min(count, len(columns)))
    return top, searched.gather(1, places)


def sample(logits: torch.Tensor, draws: torch.Tensor, sampling: Sampling) -> torch.Tensor:
    """Top-k, then top-p, then the column on which each row's uniform draw falls."""
    top, columns = logits.topk(min(sampling.top_k, logits.shape[1]))
    shares = (top.float() / sampling.temperature).softmax(-1)
    shares = shares * (shares.cumsum(-1) - shares < sampling.top_p)
    cumulative = shares.cumsum(-1)
    ranks = (cumulative < draws[:, None] * cumulative[:, -1:]).sum(-1, keepdim=True)
    return columns.gather(1, ranks).squeeze(1)

"""Choose each row's next token from its logits."""

import torch

from ecqa.generation.settings import Sampling


def sample(logits: torch.Tensor, draws: torch.Tensor, sampling: Sampling) -> torch.Tensor:
    """Top-k, then top-p, then the column on which each row's uniform draw falls."""
    top, columns = logits.topk(min(sampling.top_k, logits.shape[1]))
    shares = (top.float() / sampling.temperature).softmax(-1)
    shares = shares * (shares.cumsum(-1) - shares < sampling.top_p)
    cumulative = shares.cumsum(-1)
    ranks = (cumulative < draws[:, None] * cumulative[:, -1:]).sum(-1, keepdim=True)
    return columns.gather(1, ranks).squeeze(1)

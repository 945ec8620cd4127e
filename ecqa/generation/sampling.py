"""Choose each row's next token from its logits."""

import torch

from ecqa.generation.settings import Sampling

_SPAN = 128


def sample(logits: torch.Tensor, draws: torch.Tensor, sampling: Sampling) -> torch.Tensor:
    """Top-k, then top-p, then the column on which each row's uniform draw falls."""
    top, columns = _top_k(logits, sampling.top_k)
    shares = (top.float() / sampling.temperature).softmax(-1)
    shares = shares * (shares.cumsum(-1) - shares < sampling.top_p)
    cumulative = shares.cumsum(-1)
    ranks = (cumulative < draws[:, None] * cumulative[:, -1:]).sum(-1, keepdim=True)
    return columns.gather(1, ranks).squeeze(1)


def _top_k(logits: torch.Tensor, k: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The top k lie in the k spans with the highest maxima, and maxima are far quicker to find."""
    spans = min(logits.shape[1] // _SPAN, k)
    cut = logits.shape[1] // _SPAN * _SPAN
    every = torch.arange(logits.shape[1], device=logits.device)
    best = logits[:, :cut].unflatten(1, (cut // _SPAN, _SPAN)).amax(2).topk(spans).indices
    in_spans = (best[:, :, None] * _SPAN + every[:_SPAN]).flatten(1) if spans else best
    columns = torch.cat([in_spans, every[cut:].expand(len(logits), -1)], dim=1)
    top, places = logits.gather(1, columns).topk(min(k, logits.shape[1]))
    return top, columns.gather(1, places)

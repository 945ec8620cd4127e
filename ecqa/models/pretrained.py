"""Open a model with transformers, and hold our fast paths to the library's own forward pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from ecqa.models.hub import loading, locate

# On a GPU, transformers would fetch compiled layers that no revision pins, and fail offline.
# Its switch in the environment would reach the caller's own models too.
WITHOUT_HUB_KERNELS: dict[str, Any] = {"use_kernels": False}


@contextmanager
def opening(name: str | Path) -> Iterator[tuple[str, str | None]]:
    """The name and the revision for `from_pretrained`. Any error within names the model."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with loading(name):
        yield locate(name)


@contextmanager
def supporting(config: transformers.PreTrainedConfig) -> Iterator[None]:
    """Blame the model's family for any error within."""
    try:
        yield
    except Exception as error:
        raise ValueError(f"this {config.model_type} model is not supported: {error}") from error


def require_agreement(
    what: str, ours: torch.Tensor, theirs: torch.Tensor, tolerance: float = 1e-3
) -> None:
    """Row by row, and relative to the row's length."""
    if not ((ours - theirs).norm(dim=-1) <= tolerance * theirs.norm(dim=-1)).all():
        raise ValueError(f"ecqa's {what} differ from those of the model's own forward pass")

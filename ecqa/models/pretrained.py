"""Open a model with transformers, and hold our fast paths to the library's own forward pass."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from ecqa.models.hub import loading, locate


@contextmanager
def opening(name: str | Path) -> Iterator[None]:
    """Keep transformers quiet. Any error within names the model."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with loading(name):
        yield


def load_tokenizer(name: str | Path) -> Any:
    source, pin = locate(name)
    return transformers.AutoTokenizer.from_pretrained(source, revision=pin)


def load_pinned[Model](load: Callable[..., Model], name: str | Path, **options: Any) -> Model:
    """Call a `from_pretrained`, or a class of sentence-transformers, at the name's revision."""
    source, pin = locate(name)
    # On a GPU, transformers would fetch compiled layers that no revision pins, and fail offline.
    # Its switch in the environment would reach the caller's own models too.
    return load(source, revision=pin, use_kernels=False, **options)


def load_causal(name: str | Path, **options: Any) -> Any:
    """Refuses a model that transformers would complete with random weights."""
    load: Any = transformers.AutoModelForCausalLM.from_pretrained
    model, report = load_pinned(load, name, output_loading_info=True, **options)
    if report["missing_keys"]:
        raise ValueError(f"it has no weights for {min(report['missing_keys'])}")
    return model.eval()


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

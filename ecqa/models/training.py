"""The training loop of the ranker and the generators."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any

import torch

from ecqa.errors import InputError
from ecqa.models import processes
from ecqa.models.checkpoints import Checkpoint, State
from ecqa.models.settings import Schedule
from ecqa.progress import notify, track

Curve = list[dict[str, float]]

_CURVE_POINTS = 100


@dataclass
class History:
    step: int = 0
    losses: list[float] = field(default_factory=list)
    val_losses: list[float] = field(default_factory=list)

    def curve(self) -> Curve:
        """The training loss, averaged down to a plottable number of points."""
        width = math.ceil(len(self.losses) / _CURVE_POINTS)
        windows = [self.losses[start : start + width] for start in range(0, self.step, width)]
        return [
            {"step": index * width + len(window), "loss": round(fmean(window), 4)}
            for index, window in enumerate(windows)
        ]

    def val_curve(self) -> Curve:
        return [
            {"epoch": epoch, "loss": round(loss, 4)}
            for epoch, loss in enumerate(self.val_losses, 1)
        ]


def fit[Batch](
    model: torch.nn.Module,
    make_batches: Callable[[random.Random], Sequence[Batch]],
    loss_of: Callable[[Batch], torch.Tensor],
    val_loss: Callable[[], float],
    schedule: Schedule,
    seed: int,
    checkpoint: Checkpoint,
) -> History:
    """Train with AdamW, warm-up and linear decay, and leave the model at its best epoch on val.

    Among several processes, `loss_of` gives each the whole batch's loss, with the gradient of its
    own share.
    """
    epochs = [make_batches(random.Random(f"{seed} {epoch}")) for epoch in range(schedule.epochs)]
    steps = [(batch, batch is batches[-1]) for batches in epochs for batch in batches]
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, schedule.learning_rate, fused=True)
    objective = processes.sharing_gradients(_Objective(model, loss_of))
    history = History()
    best: list[torch.Tensor] = []
    if stored := checkpoint.load():
        history, best = _restore(stored, weights, optimizer)
        notify(f"Resuming at step {history.step} of {len(steps)}")

    for batch, ends_epoch in track(steps[history.step :], "training", len(steps), history.step):
        model.train()
        # Seeding each step lets a resumed run draw the same dropout masks.
        torch.manual_seed(
            (seed * len(steps) + history.step) * processes.count() + processes.index()
        )
        optimizer.param_groups[0]["lr"] = _learning_rate(schedule, history.step, len(steps))
        loss = objective(batch)
        if not loss.isfinite():
            raise InputError(f"training diverged at step {history.step}: lower learning_rate")
        (loss * processes.count()).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        history.step += 1
        history.losses.append(loss.item())
        if ends_epoch:
            model.eval()
            with torch.no_grad():
                history.val_losses.append(val_loss())
            notify(f"Epoch {len(history.val_losses)}: val loss {history.val_losses[-1]:.4f}")
            if history.val_losses[-1] == min(history.val_losses):
                best = [weight.detach().to("cpu", copy=True) for weight in weights]
        checkpoint.save_if_due(lambda: _state(history, best, weights, optimizer))  # noqa: B023

    _assign(weights, best)
    model.eval()
    return history


def set_dropout(model: torch.nn.Module, enabled: bool) -> None:
    """Drawing masks is slow on a CPU, and a short run does not overfit without them."""
    if not enabled:
        for module in model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0.0


class _Objective(torch.nn.Module):
    """DDP follows only what runs inside a module's forward pass."""

    def __init__(self, model: torch.nn.Module, loss_of: Callable[[Any], torch.Tensor]) -> None:
        super().__init__()
        self.model, self._loss_of = model, loss_of

    def forward(self, batch: object) -> torch.Tensor:
        return self._loss_of(batch)


def _learning_rate(schedule: Schedule, step: int, steps: int) -> float:
    if step < schedule.warmup_steps:
        return schedule.learning_rate * (step + 1) / schedule.warmup_steps
    return schedule.learning_rate * (steps - step) / (steps - schedule.warmup_steps)


def _assign(weights: Sequence[torch.Tensor], values: Sequence[torch.Tensor]) -> None:
    for weight, value in zip(weights, values, strict=True):
        weight.detach().copy_(value)


def _state(
    history: History,
    best: Sequence[torch.Tensor],
    weights: Sequence[torch.Tensor],
    optimizer: torch.optim.Optimizer,
) -> State:
    tensors = {f"weight/{index}": weight.detach() for index, weight in enumerate(weights)}
    tensors |= {f"best/{index}": weight for index, weight in enumerate(best)}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"moment/{index}/{name}": moment for name, moment in moments.items()}
    return tensors, asdict(history)


def _restore(
    stored: State, weights: Sequence[torch.Tensor], optimizer: torch.optim.Optimizer
) -> tuple[History, list[torch.Tensor]]:
    tensors, progress = stored
    _assign(weights, [tensors[f"weight/{index}"] for index in range(len(weights))])
    state = optimizer.state_dict()
    for path, tensor in tensors.items():
        if path.startswith("moment/"):
            _, index, name = path.split("/")
            state["state"].setdefault(int(index), {})[name] = tensor
    optimizer.load_state_dict(state)
    history = History(**progress)
    best = [tensors[f"best/{index}"] for index in range(len(weights)) if history.val_losses]
    return history, best

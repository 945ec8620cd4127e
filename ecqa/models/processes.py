"""Share work among the processes of `accelerate launch`. Alone, a process has all of it."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch import distributed

# Only `join` sets it, so that the library keeps out of a caller's own distributed job.
_joined = False


def join() -> None:
    from accelerate import PartialState

    global _joined
    PartialState(cpu=not torch.cuda.is_available())
    _joined = True


def disband() -> None:
    """End every process but the first, so that whatever is written next has one writer."""
    global _joined
    if _joined:
        first, _joined = is_first(), False
        distributed.barrier()
        distributed.destroy_process_group()
        if not first:
            # If Python shuts down while gloo's threads still hold tensors, the process aborts.
            os._exit(0)


def count() -> int:
    return distributed.get_world_size() if _joined else 1


def index() -> int:
    return distributed.get_rank() if _joined else 0


def is_first() -> bool:
    return index() == 0


def own_share[Item](items: Sequence[Item]) -> Sequence[Item]:
    return items[index() :: count()]


def from_first[Result](find: Callable[[], Result]) -> Result:
    """What the first process finds. The others may be on machines that lack its files."""
    found: list[Any] = [find() if is_first() else None]
    if _joined:
        distributed.broadcast_object_list(found)
    result: Result = found[0]
    return result


def in_turns[Item, Result](
    items: Sequence[Item], work: Callable[[Item], Result]
) -> Iterator[Result]:
    """Each item's result, in order and in every process, though just one works on it."""
    if not _joined:
        yield from map(work, items)
        return
    for start in range(0, len(items), count()):
        shares: list[Any] = [None] * count()
        own = [work(item) for item in own_share(items[start : start + count()])]
        distributed.all_gather_object(shares, own)
        yield from (result for share in shares for result in share)


def summed(part: torch.Tensor) -> torch.Tensor:
    """The sum of every process's part. Its gradient flows into this process's part alone."""
    if not _joined:
        return part
    total = part.detach().clone()
    distributed.all_reduce(total)
    return total + (part - part.detach())


def sharing_gradients(module: torch.nn.Module) -> torch.nn.Module:
    """After a backward pass, each process holds the mean of all their gradients."""
    if not _joined:
        return module
    # BERT's pooler has weights but no part in the loss.
    return torch.nn.parallel.DistributedDataParallel(module, find_unused_parameters=True)

"""How much of the machine's matrix-product peak some work reaches."""

import time
from collections.abc import Callable

import torch
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.harness import Figures
from benchmarks.racing import timed
from ecqa.models.device import Device

_SIDE = 2048
# These allocate the gradients and the optimiser's moments, which a real run does once in hundreds.
_SETTING_UP_STEPS = 2


def share_of_peak(prepare: Callable[[], Callable[[], object]], device: Device) -> Figures:
    """Run the work twice more: to count its products, and to time it without the counting."""
    work = prepare()
    with FlopCounterMode(display=False) as counter:
        operations = _growth(counter.get_total_flops, work)
    seconds = _growth(time.perf_counter, prepare())
    matrix = torch.randn(_SIDE, _SIDE, dtype=device.dtype, device=device.place)
    # Reading a value waits for a GPU to finish.
    fastest = min(timed(lambda: (matrix @ matrix)[0, 0].item())[0] for _ in range(20))
    peak = 2 * _SIDE**3 / fastest
    return {
        "precision": str(device.dtype).removeprefix("torch."),
        "peak_gflops": round(peak / 1e9),
        "share_of_peak": round(operations / seconds / peak, 2),
    }


def _growth(read: Callable[[], float], work: Callable[[], object]) -> float:
    """How far a reading grows during the work; if that trains, during its later steps."""
    start, at_steps = read(), []
    with register_optimizer_step_post_hook(lambda *_: at_steps.append(read())):
        work()
    if len(at_steps) > _SETTING_UP_STEPS:
        return at_steps[-1] - at_steps[_SETTING_UP_STEPS - 1]
    return read() - start

"""Explanations for multiple-choice commonsense questions: retrieve, generate and score them."""

import os
from typing import TYPE_CHECKING, Any

from ecqa.errors import InputError

if TYPE_CHECKING:
    from ecqa.explaining.explainer import Explainer
    from ecqa.scoring.api import Scorer, score
    from ecqa.scoring.calibration import calibrate

__all__ = ["Explainer", "InputError", "Scorer", "calibrate", "score"]

# By default torch's threads spin for milliseconds as they wait for each other, which on a busy
# machine is most of their share. OpenMP reads this when torch is imported.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")


def __getattr__(name: str) -> Any:
    """Import on first use, as every stage imports this package."""
    from importlib import import_module

    # Relative names, as a stage's fingerprint follows any absolute one.
    modules = {
        "Explainer": ".explaining.explainer",
        "Scorer": ".scoring.api",
        "score": ".scoring.api",
        "calibrate": ".scoring.calibration",
    }
    if name not in modules:
        raise AttributeError(f"module 'ecqa' has no attribute {name!r}")
    return getattr(import_module(modules[name], __name__), name)

"""The entry point that all stages share."""

import sys
from collections.abc import Callable
from pathlib import Path

from ecqa.errors import InputError
from stages.params import load_profile


def run(stage: Callable[..., None]) -> None:
    """Call a stage with the profile's parameters, its folder, and the remaining arguments."""
    profile, *arguments = sys.argv[1:]
    try:
        stage(load_profile(profile), Path("data", profile), *arguments)
    except InputError as error:
        sys.exit(f"error: {error}")

"""The entry point that all stages share."""

import errno
import os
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
    except Exception as error:
        # polars, pyarrow, safetensors and tokenizers each wrap this in an error of their own.
        if os.strerror(errno.ENOSPC) not in str(error):
            raise
        where = getattr(error, "filename", None) or Path("data", profile)
        sys.exit(f"error: {where}: the disk is full. Free some space, and run again")

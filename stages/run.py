"""The entry point that all stages share."""

import errno
import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path

from ecqa.errors import InputError
from stages import USUAL_GC_THRESHOLD
from stages.params import load_profile


def run(stage: Callable[..., None]) -> None:
    """Call a stage with the profile's parameters, its folder, and the remaining arguments."""
    gc.set_threshold(*USUAL_GC_THRESHOLD)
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
    # Everything is written by now, and unloading torch would take over a second.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)

"""Call a stage's module, and turn what the user can mend into one line."""

import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from threading import RLock

from tqdm import tqdm

from ecqa.errors import InputError
from stages.code import check_unchanged
from stages.plan import find_planned
from stages.stage import Stage


def run(arguments: Sequence[str]) -> None:
    if len(arguments) < 2:
        sys.exit("usage: python -m stages STAGE PROFILE ...")
    # tqdm's own lock is a semaphore, which Python reports as leaked after a stage's quick exit.
    tqdm.set_lock(RLock())
    try:
        _call(arguments)
    except InputError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("error: the stage was stopped")
    except Exception as error:
        # polars, pyarrow, safetensors and tokenizers each wrap this in an error of their own.
        if os.strerror(errno.ENOSPC) not in str(error):
            raise
        where = getattr(error, "filename", None) or Path("data", arguments[1])
        sys.exit(f"error: {where}: the disk is full. Free some space, and run again")
    sys.stdout.flush()
    sys.stderr.flush()


def _call(arguments: Sequence[str]) -> None:
    name, profile, *others = arguments
    if name == "fingerprint":
        import_module("stages.fingerprint").main(profile)
        return
    planned = find_planned(arguments)
    check_unchanged(planned)
    stage = Stage.of(planned)
    if "processes" in stage.declared and stage.params.processes > 1:
        from stages.launching import share

        share(stage.params.processes, arguments)
    import_module(f"stages.{name}").main(stage, *others)

"""Run a stage, in the warm interpreter where there can be one."""

import os
import sys

from stages.warm import delegate

if (status := delegate(sys.argv[1:])) is not None:
    sys.exit(status)

from stages.run import run

run(sys.argv[1:])
# Everything is written by now, and unloading torch would take over a second.
os._exit(0)

"""Run a stage, in the warm interpreter where there can be one."""

import sys

from stages.warm import delegate

if (status := delegate(sys.argv[1:])) is not None:
    sys.exit(status)

from stages.run import run

run(sys.argv[1:])

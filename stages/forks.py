"""The warm interpreter's children, in which the stages run."""

import gc
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from stages.plan import find_planned

# These follow one another in one child, which so loads the metrics' models once.
_SCORING = {"score", "score_answers", "measure_agreement"}


class Forks:
    def __init__(self) -> None:
        self._child: tuple[BaseProcess, Connection] | None = None

    def run(self, arguments: list[str], caller: Connection) -> int | None:
        """The stage's exit status."""
        if arguments[0] not in _SCORING:
            self.end()
        process, pipe = self._child = self._child or _fork(arguments)
        with suppress(KeyboardInterrupt, EOFError, OSError):
            pipe.send(arguments)
            # The caller has something to read only once it is killed.
            if caller in wait([caller, pipe]):
                process.terminate()
            pipe.recv()
            if arguments[0] not in _SCORING:
                self.end()
            return 0
        pipe.close()
        process.join()
        self._child = None
        return process.exitcode

    def end(self) -> None:
        if self._child:
            self._child[0].kill()
            self._child[0].join()
            self._child = None


def _fork(arguments: list[str]) -> tuple[BaseProcess, Connection]:
    from stages.code import check_unchanged
    from stages.run import run

    gc.disable()
    # The stage meets the same error, and reports it.
    with suppress(Exception):
        # This leaves the modules parsed, for this stage's own check and the next one's.
        check_unchanged(planned := find_planned(arguments))
        for module in planned.modules:
            import_module(module)
    gc.freeze()
    gc.enable()
    ours, theirs = Pipe()

    def work() -> None:
        ours.close()
        while True:
            run(_next_stage(theirs))
            theirs.send("done")

    process = get_context("fork").Process(target=work)
    process.start()
    theirs.close()
    return process, ours


def _next_stage(pipe: Connection) -> list[str]:
    with suppress(KeyboardInterrupt, EOFError):
        arguments: list[str] = pipe.recv()
        return arguments
    # Whatever was sent meanwhile has not run.
    sys.exit(1)

"""Run metrics side by side, so that a failure or Ctrl-C in one ends them all."""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar
from threading import Event
from typing import cast

_ENDED: ContextVar[Event | None] = ContextVar("ended", default=None)


def side_by_side[T](jobs: Mapping[str, Callable[[], T]], apart: Collection[str]) -> dict[str, T]:
    """The jobs that are `apart` get a thread each, and the others take turns in this one."""
    ended = Event()

    def run(job: Callable[[], T]) -> T:
        try:
            with _ENDED.set(ended):
                return job()
        except CancelledError:
            # Nobody reads this, as the failure that cancelled the job is raised.
            return cast(T, None)
        except BaseException:
            ended.set()
            raise

    with ThreadPoolExecutor() as pool:
        try:
            started = {name: pool.submit(run, job) for name, job in jobs.items() if name in apart}
            done = {name: run(job) for name, job in jobs.items() if name not in apart}
            return {name: started[name].result() if name in apart else done[name] for name in jobs}
        finally:
            ended.set()


def is_cancelled() -> bool:
    """A long job asks this as it goes, and if so raises `CancelledError`."""
    return (ended := _ENDED.get()) is not None and ended.is_set()

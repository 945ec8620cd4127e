"""Fork the stages of one DVC command from one interpreter, which imports each library once.

Importing torch and transformers takes longer than most stages' own work. The first stage leaves
that interpreter behind, in DVC's process group and with its terminal, and it ends when DVC does.
"""

import hashlib
import os
import signal
import sys
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection, wait
from pathlib import Path
from socket import AF_UNIX, socket
from typing import NoReturn

from stages.forks import Forks
from stages.plan import plan_path

_IDLE_SECONDS = 60
# Not every build of Python has `os.pidfd_open`, so DVC's end is polled for.
_POLL_SECONDS = 0.05


def delegate(arguments: Sequence[str]) -> int | None:
    """The stage's exit status; or None if it did not start, and so must run in this process."""
    if not _can_fork(arguments):
        return None
    try:
        connection = _connect(arguments[1])
        connection.send(list(arguments))
        connection.recv()
    except OSError, EOFError:
        return None
    # Ctrl-C reaches the stage itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        status: int = connection.recv()
    except EOFError:
        sys.exit("error: the stage was stopped")
    if status < 0:
        sys.exit(f"error: the stage was ended by {signal.Signals(-status).name}")
    return status


def _can_fork(arguments: Sequence[str]) -> bool:
    # Neither macOS's frameworks nor CUDA survive a fork.
    has_gpu = any(Path("/dev", name).exists() for name in ("nvidiactl", "kfd", "dxg"))
    declined = {"ECQA_COLD_START", "LOCAL_RANK"} & os.environ.keys()
    planned = "DVC_STAGE" in os.environ and arguments[0] != "fingerprint"
    return sys.platform == "linux" and planned and not has_gpu and not declined


def _connect(profile: str) -> Connection:
    dvc = _dvc_process()
    # Only a stage that would have started the same interpreter, on the same code, may share it.
    environment = sorted(item for item in os.environ.items() if item[0] != "DVC_STAGE")
    alike = dvc, sys.executable, environment, plan_path(profile).stat().st_mtime_ns
    address = Path(".dvc", "tmp", hashlib.sha256(repr(alike).encode()).hexdigest()[:16])
    if not address.exists():
        with socket(AF_UNIX) as listener:
            listener.bind(str(address))
            address.chmod(0o600)
            listener.listen()
            if not os.fork():
                _serve(listener, address, dvc)
    with socket(AF_UNIX) as client:
        client.connect(str(address))
        return Connection(client.detach())


def _dvc_process() -> int:
    """Some shells stay between DVC and its command."""
    parent = os.getppid()
    if b"-m stages " not in Path(f"/proc/{parent}/cmdline").read_bytes():
        return parent
    return int(_status(parent)[1])


def _status(process: int) -> list[str]:
    """Its state, its parent, and so on."""
    return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()


def _is_running(process: int) -> bool:
    """One that has ended stays a zombie while its parent reads the pipe that we share."""
    try:
        return _status(process)[0] != "Z"
    except FileNotFoundError, ProcessLookupError:
        return False


def _another_stage_comes(listener: socket, dvc: int) -> bool:
    deadline = time.monotonic() + _IDLE_SECONDS
    while time.monotonic() < deadline and _is_running(dvc):
        if wait([listener], _POLL_SECONDS):
            return True
    return False


def _serve(listener: socket, address: Path, dvc: int) -> NoReturn:
    forks = Forks()
    try:
        while _another_stage_comes(listener, dvc):
            with Connection(listener.accept()[0].detach()) as connection:
                arguments = connection.recv()
                connection.send("started")
                connection.send(forks.run(arguments, connection))
    finally:
        forks.end()
        address.unlink(missing_ok=True)
        os._exit(0)

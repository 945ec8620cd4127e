"""Fork the stages of one DVC command from one interpreter, which imports each library once.

Importing torch and transformers takes longer than most stages' own work. The first stage leaves
that interpreter behind, in DVC's process group and with its terminal, and it ends when DVC does.
"""

import gc
import hashlib
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from pathlib import Path
from socket import AF_UNIX, socket
from typing import NoReturn

from stages.plan import find_planned, plan_path

_IDLE_SECONDS = 60


def delegate(arguments: Sequence[str]) -> int | None:
    """The stage's exit status; or None if it did not start, and so must run in this process."""
    if not _can_fork(arguments):
        return None
    try:
        connection = _connect(arguments[1])
        connection.send(list(arguments))
        connection.recv()
    except (OSError, EOFError):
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
        dvc_ended = os.pidfd_open(dvc)
        with socket(AF_UNIX) as listener:
            listener.bind(str(address))
            address.chmod(0o600)
            listener.listen()
            if not os.fork():
                _serve(listener, address, dvc_ended)
    with socket(AF_UNIX) as client:
        client.connect(str(address))
        return Connection(client.detach())


def _dvc_process() -> int:
    """Some shells stay between DVC and its command."""
    parent = os.getppid()
    if b"-m stages " not in Path(f"/proc/{parent}/cmdline").read_bytes():
        return parent
    return int(Path(f"/proc/{parent}/stat").read_text().rpartition(")")[2].split()[1])


def _serve(listener: socket, address: Path, dvc_ended: int) -> NoReturn:
    try:
        while wait([listener, dvc_ended], _IDLE_SECONDS) == [listener]:
            with Connection(listener.accept()[0].detach()) as connection:
                _run_stage(connection)
    finally:
        address.unlink(missing_ok=True)
        os._exit(0)


def _run_stage(connection: Connection) -> None:
    from stages.code import check_unchanged
    from stages.run import run

    arguments = connection.recv()
    connection.send("started")
    gc.disable()
    # The stage meets the same error, and reports it.
    with suppress(Exception):
        # This leaves the modules parsed, for this stage's own check and the next one's.
        check_unchanged(planned := find_planned(arguments))
        for module in planned.modules:
            import_module(module)
    gc.freeze()
    gc.enable()
    stage = get_context("fork").Process(target=run, args=[arguments])
    stage.start()
    with suppress(KeyboardInterrupt):
        # The connection has something to read only once its other end is killed.
        if connection in wait([connection, stage.sentinel]):
            stage.terminate()
    stage.join()
    connection.send(stage.exitcode)

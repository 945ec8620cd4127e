"""Run the user's Java so that it can neither hang its caller nor shift its answers."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ecqa.errors import InputError

_OLDEST_VERSION = 25
_ADVICE = (
    f"METEOR and SPICE need a JDK, version {_OLDEST_VERSION} or later. Install one (Debian or "
    f"Ubuntu: `apt install openjdk-{_OLDEST_VERSION}-jdk-headless`; macOS: `brew install openjdk`; "
    "or Eclipse Temurin), or choose other metrics"
)
# The user's locale would change how numbers are written and how letters are lower-cased.
_OPTIONS = (
    "-Duser.language=en",
    "-Duser.country=US",
    "-Dfile.encoding=UTF-8",
    "-XX:+UseParallelGC",
    "-XX:+ExitOnOutOfMemoryError",
    "-Xmx3g",
)
_ANSWER = "answer "


def find_java() -> str:
    """The Java in JAVA_HOME if that is set, or else the one on the PATH."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=Path(home, "bin") if home else None)
    if not java:
        raise InputError(f"no Java in {f'JAVA_HOME ({home})' if home else 'PATH'}. {_ADVICE}")
    if not _is_usable(java):
        raise InputError(f"{java} is too old, or lacks the compiler. {_ADVICE}")
    return java


@cache
def _is_usable(java: str) -> bool:
    modules = subprocess.run([java, "--list-modules"], capture_output=True, text=True).stdout
    compiler = re.search(r"jdk\.compiler@(\d+)", modules)
    return compiler is not None and int(compiler[1]) >= _OLDEST_VERSION


def ask(
    program: Path,
    jars: Sequence[Path],
    requests: Sequence[Any],
    arguments: Sequence[object] = (),
    options: Sequence[str] = (),
) -> Iterator[Any]:
    """Run a Java source file that answers each line of JSON with one, and yield the answers.

    JSON keeps any text on its line. Requests and errors go through files, so no pipe can fill up.
    """
    class_path = os.pathsep.join(map(str, jars))
    command = [
        find_java(),
        *_OPTIONS,
        *options,
        "-cp",
        class_path,
        *map(str, (program, *arguments)),
    ]
    with tempfile.TemporaryFile("w+") as lines, tempfile.TemporaryFile() as errors:
        lines.writelines(json.dumps(request) + "\n" for request in requests)
        lines.seek(0)
        answered = 0
        with subprocess.Popen(
            command, stdin=lines, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8"
        ) as process:
            try:
                for line in process.stdout or ():
                    # The JVM and the jars print there too.
                    if line.startswith(_ANSWER) and line.endswith("\n"):
                        answered += 1
                        yield json.loads(line.removeprefix(_ANSWER))
            finally:
                process.kill()
        if answered != len(requests):
            errors.seek(0)
            raise InputError(
                f"{program.name} stopped after {answered} of {len(requests)} answers:\n"
                + errors.read().decode(errors="replace")[-1500:]
            )

"""Where the jars are: pycocoevalcap's own, and CoreNLP, which is downloaded once."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pycocoevalcap

from ecqa.errors import InputError
from ecqa.locations import cache_folder
from ecqa.progress import notify

_PACKAGE = Path(next(iter(pycocoevalcap.__path__)))
METEOR_JAR = _PACKAGE / "meteor" / "meteor-1.5.jar"
SPICE_JAR = _PACKAGE / "spice" / "spice-1.0.jar"

# Later versions lack a class that SPICE loads.
_CORENLP = "edu.stanford.nlp:stanford-corenlp:3.6.0"
_CORENLP_JARS = {
    "stanford-corenlp-3.6.0.jar": _CORENLP,
    "stanford-corenlp-3.6.0-models.jar": f"{_CORENLP}:jar:models",
}


def corenlp_jars() -> list[Path]:
    folder = cache_folder() / "jars"
    for name, coordinates in _CORENLP_JARS.items():
        if not (folder / name).exists():
            _download(coordinates, folder / name)
    return [folder / name for name in _CORENLP_JARS]


def _download(coordinates: str, destination: Path) -> None:
    """Through Maven, which follows the user's mirrors and proxies and checks the checksum."""
    maven = shutil.which("mvn")
    if not maven:
        raise InputError(
            "SPICE needs Maven once, to download Stanford CoreNLP. Install it (Debian or Ubuntu: "
            f"`apt install maven`), or put {coordinates} at {destination}"
        )
    notify(f"Downloading {coordinates}")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        scratch_folder = tempfile.TemporaryDirectory(dir=destination.parent)
    except OSError as error:
        raise InputError(f"{destination.parent}: {error.strerror}; set ECQA_CACHE") from None
    # The jar takes its name only when it is whole.
    with scratch_folder as scratch:
        command = [maven, "--batch-mode", "--quiet", "--strict-checksums", "dependency:copy"]
        command += [f"-Dartifact={coordinates}", "-DoutputDirectory=."]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"Maven could not download {coordinates}:\n{done.stdout[-1000:]}")
        Path(scratch, destination.name).replace(destination)

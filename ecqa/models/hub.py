"""Find a model, by hub name or as a local folder, without importing torch."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import hf_hub_download

from ecqa.errors import InputError


@contextmanager
def loading(name: str | Path) -> Iterator[None]:
    """Turn the many errors of a model that won't load into one that names it."""
    try:
        yield
    except Exception as error:
        raise InputError(f"the model {str(name)!r} won't load: {error}") from error


def revision(name: str | Path) -> str:
    """The hub commit of a model, or a digest of a local folder's files."""
    if Path(name).is_dir():
        return digest(Path(name))[:12]
    with loading(name):
        # The hub's cache names a file's folder after the commit that it came from.
        return Path(hf_hub_download(str(name), "config.json")).parent.name[:12]


def digest(path: Path) -> str:
    """SHA-256 over the content of a file, or of every file in a folder."""
    total = hashlib.sha256()
    for file in [path] if path.is_file() else sorted(filter(Path.is_file, path.rglob("*"))):
        with file.open("rb") as content:
            total.update(hashlib.file_digest(content, "sha256").digest())
    return total.hexdigest()

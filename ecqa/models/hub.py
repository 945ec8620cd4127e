"""Find a model without importing torch: a folder, a hub name, or a hub name `@` a revision."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ecqa.digests import digest
from ecqa.errors import InputError
from ecqa.progress import notify

_WEIGHTS = "model.safetensors"


@contextmanager
def loading(name: str | Path) -> Iterator[None]:
    """Turn the many errors of a model that won't load into one that names it."""
    try:
        yield
    except Exception as error:
        # With these words, transformers hides a broken download behind a guess about the name.
        hidden = error.__context__ if str(error).startswith("Can't load ") else None
        raise InputError(f"the model {str(name)!r} won't load: {hidden or error}") from error


def locate(name: str | Path) -> tuple[str, str | None]:
    """What `from_pretrained` takes as the name, and as the `revision`."""
    if Path(name).exists():
        return str(name), None
    repository, _, pin = str(name).partition("@")
    return repository, pin or None


def find_file(name: str | Path, file: str) -> Path | None:
    """One of a model's files, if it has it."""
    source, pin = locate(name)
    if Path(source).exists():
        return Path(source, file) if Path(source, file).exists() else None
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(source, file, revision=pin))
    except errors.EntryNotFoundError:
        return None


def download(name: str) -> None:
    """Fetch a hub model's weights if they are not here yet, saying so, and with a progress bar."""
    source, pin = locate(name)
    if Path(source).exists():
        return
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache, utils

    files = [_WEIGHTS]
    if not try_to_load_from_cache(source, _WEIGHTS, revision=pin) and (
        index := find_file(name, f"{_WEIGHTS}.index.json")
    ):
        files = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
    # Weights in an older format are left to transformers.
    with suppress(errors.EntryNotFoundError):
        for file in files:
            if not try_to_load_from_cache(source, file, revision=pin):
                size = hf_hub_download(source, file, revision=pin, dry_run=True).file_size or 0
                notify(f"Downloading {file} of {source}, once: {size / 1e9:.1f} GB")
                utils.enable_progress_bars()
                hf_hub_download(source, file, revision=pin)


def revision(name: str | Path) -> str:
    """The hub commit of a model, or a digest of a local folder's files."""
    if Path(name).exists():
        return digest(Path(name))[:12]
    repository, pin = locate(name)
    if pin and re.fullmatch("[0-9a-f]{40}", pin):
        return pin[:12]
    from huggingface_hub import hf_hub_download

    with loading(name):
        # The hub's cache names a file's folder after the commit that it came from.
        return Path(hf_hub_download(repository, "config.json", revision=pin)).parent.name[:12]

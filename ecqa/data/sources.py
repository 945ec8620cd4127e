"""Bring the input files into one folder, from another folder, a table or a list of addresses."""

import hashlib
import logging
import shutil
import time
from collections.abc import Collection
from pathlib import Path

import pooch
import requests
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from ruamel.yaml import YAML, YAMLError

from ecqa.data.files import (
    ANNOTATION_FILE,
    OFFICIAL_FILES,
    QUESTION_FILES,
    TABLE_SUFFIXES,
    fact_files,
    joined_files,
    official_file,
)
from ecqa.errors import InputError
from ecqa.locations import cache_folder
from ecqa.progress import notify

_REQUIRED = (QUESTION_FILES[0], ANNOTATION_FILE)
# The seconds to wait after each failed try.
_PAUSES = (1, 3, 9)


class Address(BaseModel):
    model_config = ConfigDict(extra="forbid")
    url: str
    sha256: str | None = None
    git_blob: str | None = None


def fetch(source: Path, destination: Path, wanted: Collection[str] = OFFICIAL_FILES) -> None:
    """Of a list of addresses, only the wanted files are downloaded."""
    if source.is_dir():
        found = {n: path for n in OFFICIAL_FILES if (path := official_file(source, n)).is_file()}
        found |= {path.name: path for path in (*joined_files(source), *fact_files(source))}
        complete = bool(joined_files(source))
    elif source.suffix.lower() in TABLE_SUFFIXES:
        found, complete = {source.name: source}, True
    else:
        addresses = read_addresses(source).items()
        found = {name: download(address) for name, address in addresses if name in wanted}
        complete = False
    if not complete and (missing := [name for name in _REQUIRED if name not in found]):
        raise InputError(
            f"{source}: the data source lacks {', '.join(missing)}, "
            "and has no CSV, TSV or Parquet table of questions"
        )
    for name, path in found.items():
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, destination / name)


def read_addresses(path: Path, names: Collection[str] = OFFICIAL_FILES) -> dict[str, Address]:
    try:
        addresses = TypeAdapter(dict[str, Address]).validate_python(YAML(typ="safe").load(path))
    except (OSError, YAMLError, ValidationError) as error:
        raise InputError(f"{path}: neither a folder nor a list of addresses: {error}") from None
    for name, address in addresses.items():
        if name not in names:
            raise InputError(f"{path}: {name} is not one of {', '.join(names)}")
        if not (address.sha256 or address.git_blob):
            raise InputError(f"{path}: {name} needs a sha256 or a git_blob checksum")
    return addresses


def download(address: Address) -> Path:
    path = _retrieve(address, _PAUSES)
    if address.git_blob:
        content = path.read_bytes()
        found = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        if found != address.git_blob:
            path.unlink()
            raise InputError(f"{address.url}: its git blob id is {found}, not {address.git_blob}")
    return path


def _retrieve(address: Address, pauses: tuple[float, ...]) -> Path:
    def announcing(url: str, *arguments: object) -> None:
        notify(f"Downloading {url}")
        pooch.downloaders.choose_downloader(url)(url, *arguments)

    # It would advise our users on how to call it.
    pooch.get_logger().setLevel(logging.WARNING)
    folder = cache_folder() / "downloads"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}; set ECQA_CACHE to another folder") from None
    try:
        return Path(pooch.retrieve(address.url, address.sha256, path=folder, downloader=announcing))
    except (OSError, ValueError) as error:
        if not (pauses and _may_pass(error)):
            raise InputError(f"{address.url}: the download failed: {error}") from None
    notify(f"{address.url}: the download failed; trying again in {pauses[0]} s")
    time.sleep(pauses[0])
    return _retrieve(address, pauses[1:])


def _may_pass(error: Exception) -> bool:
    """pooch's own retries would also wait on a missing file or a wrong checksum."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code in (408, 429) or error.response.status_code >= 500
    return isinstance(error, requests.RequestException) and not isinstance(error, ValueError)

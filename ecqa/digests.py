"""Digests of files and folders."""

import hashlib
from pathlib import Path


def digest(path: Path) -> str:
    """SHA-256 over a file's content, or over the names and contents of a folder's visible files."""
    if path.is_file():
        with path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    visible = (entry for entry in path.iterdir() if not entry.name.startswith((".", "__pycache__")))
    entries = sorted((entry.name, digest(entry)) for entry in visible if entry.exists())
    return hashlib.sha256(repr(entries).encode()).hexdigest()

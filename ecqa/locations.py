"""Where ecqa keeps downloads and scores between runs."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("ECQA_CACHE") or platformdirs.user_cache_dir("ecqa"))

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from ecqa.errors import InputError
from ecqa.locations import cache_folder
from ecqa.scoring.java import find_java

ROOT = Path(__file__).parents[1]

# Each worker has one core, on which two threads would wait for each other.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Every score is computed anew. Only the downloaded jars are the user's."""
    jars = cache_folder() / "jars"
    jars.mkdir(parents=True, exist_ok=True)
    folder = tmp_path_factory.mktemp("cache with a space")
    (folder / "jars").symlink_to(jars)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ECQA_CACHE", str(folder))
        yield folder


@pytest.fixture
def empty_cache(private_cache, tmp_path, monkeypatch):
    """Call it to forget every score so far."""

    def empty():
        folder = tmp_path / f"cache-{len(list(tmp_path.glob('cache-*')))}"
        folder.mkdir()
        (folder / "jars").symlink_to(private_cache / "jars")
        monkeypatch.setenv("ECQA_CACHE", str(folder))

    return empty


@pytest.fixture(scope="session")
def java():
    try:
        return find_java()
    except InputError as error:
        lacking(str(error))


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or lacking("no chromium on the PATH")


def lacking(reason):
    (pytest.fail if os.environ.get("ECQA_REQUIRE_PROGRAMS") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("ECQA_SHARED", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip(f"the real data is not at {folder}; set ECQA_SHARED")
    return folder


@pytest.fixture(scope="session")
def sample():
    return ROOT / "data" / "sample" / "source"


@pytest.fixture(scope="session")
def sample_questions(sample):
    from ecqa.data.questions import read_questions

    return read_questions(sample, "corrected")[0]


@pytest.fixture(scope="session")
def sample_tuples(sample_questions):
    from ecqa.data.matching import match_tuples

    return match_tuples(sample_questions, "corrected")


@pytest.fixture(scope="session")
def small_gpt2(tmp_path_factory):
    """distilgpt2's first two layers, as a local folder."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    folder = tmp_path_factory.mktemp("small-gpt2")
    AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2", n_layer=2).save_pretrained(folder)
    AutoTokenizer.from_pretrained("distilbert/distilgpt2").save_pretrained(folder)
    return folder


@pytest.fixture
def chat_server():
    from tests.prompting.mock import chatting

    with chatting() as server:
        yield server

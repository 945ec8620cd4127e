import hashlib
import json
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

import ecqa
from benchmarks.loopback import serving
from ecqa.data.sources import fetch, read_addresses
from ecqa.errors import InputError


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path.endswith("?busy") and self.server.asked.count(self.path) < 3:
            return self.send_error(503)
        return super().do_GET()

    def copyfile(self, source, outputfile):
        outputfile.write(source.read(100 if self.path.endswith("?interrupted") else -1))


@pytest.fixture
def addresses(sample, empty_cache, monkeypatch):
    empty_cache()
    monkeypatch.setattr("ecqa.data.sources._PAUSES", (0, 0, 0))
    handler = partial(Handler, directory=sample)
    with serving(handler) as server:
        server.asked = []
        listed = {
            path.name: {
                "url": f"{server.root}/{path.name}",
                "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            }
            for path in sample.iterdir()
            if path.suffix != ".md"
        }
        blob = subprocess.check_output(["git", "hash-object", sample / "ecqa.jsonl"], text=True)
        listed["ecqa.jsonl"] |= {"sha256": None, "git_blob": blob.strip()}
        yield listed


def fetch_listed(addresses, folder):
    (folder / "addresses.yaml").write_text(json.dumps(addresses))
    fetch(folder / "addresses.yaml", folder / "raw")


def test_downloads_equal_their_originals_after_passing_errors(addresses, sample, tmp_path):
    addresses["ecqa.jsonl"]["url"] += "?busy"
    fetch_listed(addresses, tmp_path)
    for name in addresses:
        assert (tmp_path / "raw" / name).read_bytes() == (sample / name).read_bytes()


def test_ecqa_downloads_what_scoring_needs_once(
    addresses, sample_questions, tmp_path, monkeypatch, capsys
):
    # It would fail if it were asked for.
    addresses["omcs-sentences-more.txt"]["url"] += ".gone"
    (tmp_path / "official.yaml").write_text(json.dumps(addresses))
    monkeypatch.setattr("ecqa.data.named._ADDRESSES", tmp_path / "official.yaml")
    gold = sample_questions.filter(split="test").select("id", "explanation")
    for downloads in (3, 0):
        assert ecqa.score(gold, "ecqa", "rouge")[0].scores["rouge"].value == 100
        assert capsys.readouterr().err.count("Downloading") == downloads


@pytest.mark.parametrize(
    ("name", "field", "change", "message"),
    [
        ("dev_rand_split.jsonl", "sha256", lambda digest: digest[::-1], "does not match"),
        ("ecqa.jsonl", "git_blob", lambda digest: digest[::-1], "git blob id"),
        ("ecqa.jsonl", "url", lambda url: f"{url}.gone", "404"),
        ("ecqa.jsonl", "url", lambda url: f"{url}?interrupted", "the download failed"),
        ("ecqa.jsonl", "git_blob", lambda _: None, "needs a sha256"),
    ],
)
def test_a_bad_download_leaves_nothing(addresses, tmp_path, name, field, change, message):
    addresses[name][field] = change(addresses[name][field])
    with pytest.raises(InputError, match=message):
        fetch_listed(addresses, tmp_path)
    assert not (tmp_path / "raw").exists()


def test_an_incomplete_folder_does_not_fall_back(tmp_path):
    with pytest.raises(InputError, match=r"lacks train_rand_split\.jsonl"):
        fetch(tmp_path, tmp_path / "raw")


def test_official_checksums_are_those_of_the_unchanged_files(shared, sample):
    official = read_addresses(sample.parents[1] / "official.yaml")
    unchanged = [name for name in official if "split" in name or "cose" in name]
    assert len(unchanged) == 7
    assert not any("/master/" in address.url for address in official.values())
    for name in unchanged:
        content = (shared / "data" / name).read_bytes()
        assert hashlib.sha256(content).hexdigest() == official[name].sha256

"""A hub on loopback, whose connection breaks."""

import hashlib
import os
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler

from benchmarks.loopback import serving
from tests.models import tiny

COMMIT = "1" * 40
# The hub's address is read when its library is imported.
LOAD = f"""
import time
from ecqa.scoring.sts import Sts
time.sleep = lambda seconds: None
Sts("owner/model@{COMMIT}", "fp32").load()
"""


class BreakingHub(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(f"/owner/model/resolve/{COMMIT}"))

    def send_response(self, code, message=None):
        super().send_response(code, message)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        if code == 404:
            self.send_header("X-Error-Code", "EntryNotFound")

    def copyfile(self, source, outputfile):
        if not self.path.endswith(".safetensors"):
            super().copyfile(source, outputfile)


def test_a_download_that_breaks_off_is_named_as_the_cause(tmp_path):
    handler = partial(BreakingHub, directory=tiny.cross_encoder(tmp_path / "model"))
    with serving(handler) as server:
        # The user's own token, cache and timeouts are for another hub.
        env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        env |= {"HF_ENDPOINT": server.root, "HF_HOME": str(tmp_path)}
        # As some mirrors set it.
        env["HF_HUB_ETAG_TIMEOUT"] = "1500000000"
        command = [sys.executable, "-c", LOAD]
        ended = subprocess.run(command, env=env, capture_output=True, text=True)
    assert "won't load: peer closed connection" in ended.stderr.splitlines()[-1]

"""The prompted systems' replies, against OpenVINO GenAI, llama.cpp and batched `generate`.

All get the same tokens. Loading is not timed, nor a first question, which caches the examples.
CTranslate2 cannot convert this model's family.
"""

import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain
from statistics import fmean
from typing import Any

import requests
import torch

from benchmarks.harness import Figures, Setting, run
from benchmarks.racing import DEFAULTS, PEERS, Side, apart, race, timed
from ecqa.data.splits import in_split
from ecqa.errors import InputError
from ecqa.models.device import find_device
from ecqa.prompting.local import LocalModel
from ecqa.prompting.prompt import read_prompt
from ecqa.prompting.sharing import Tokens
from ecqa.prompting.weights import load_in_floats
from ecqa.systems.prompted import requests_of

_QUESTIONS = 18
_GGUF = PEERS / "model.gguf"


def main(setting: Setting) -> Figures:
    params, prompt = setting.params.prompted, read_prompt(None)
    asked = in_split(setting.questions, "val", setting.sized(_QUESTIONS) + 1)
    first, *questions = [list(dict.fromkeys(own.values())) for own in requests_of(asked, prompt)]
    preamble = prompt.preamble(None)
    model = LocalModel(params.model, params.max_tokens, setting.precision)
    tokens = {text: model.prompt(preamble, text) for text in chain(first, *questions)}
    timed_requests = list(chain(*questions))
    warm_up, prompts = ([tokens[text] for text in own] for own in (first, timed_requests))
    stop = model.tokenizer.eos_token_id

    def replies(groups: list[list[str]]) -> list[str]:
        found = dict(model.replies(preamble, groups, lambda *_: None))
        return [found[text].text for text in chain(*groups)]

    def generate() -> tuple[float, list[Tokens]]:
        """It reads the examples for each row, so it gets one row, and its time is scaled."""
        floats = load_in_floats(params.model, find_device(setting.precision))
        given = torch.tensor(prompts[:1], device=floats.device)
        seconds, _ = timed(lambda: floats.generate(given, max_new_tokens=1, do_sample=False))
        return seconds * len(prompts), []

    given = {"warm_up": warm_up, "prompts": prompts, "max_tokens": params.max_tokens}
    openvino = partial(apart, "openvino_pipeline", folder=str(PEERS / "openvino"), stops=[stop])
    peers: dict[str, Side[list[Tokens]]] = {
        DEFAULTS: generate,
        "OpenVINO GenAI": partial(openvino, batched_tokens=256, **given),
        "llama.cpp": partial(_llama_cpp, warm_up, prompts, params.max_tokens),
    }
    replies([first])
    result = race(lambda: timed(partial(replies, questions)), peers, rounds=1)
    theirs = model.tokenizer.batch_decode(result.peer, skip_special_tokens=True)
    # Two roundings to 8 bits soon part ways in greedy decoding, so only the beginnings can agree.
    both = list(zip(result.ours, theirs, strict=True))
    alike = fmean(a.split()[:3] == b.split()[:3] for a, b in both)
    lengths = [
        round(fmean(len(text.split()) for text in side), 1) for side in (result.ours, theirs)
    ]
    return {
        **result.figures(len(questions), "questions"),
        "same_first_words": round(alike, 2),
        "same_replies": round(fmean(a.strip() == b.strip() for a, b in both), 2),
        "words": lengths,
        "agree": alike > 0.75,
    }


def _llama_cpp(
    warm_up: list[Tokens], prompts: list[Tokens], max_tokens: int, slots: int = 10
) -> tuple[float, list[Tokens]]:
    """Each slot keeps its own copy of the examples, so each is warmed."""
    if not _GGUF.exists():
        raise InputError(f"{_GGUF} is missing; see docs/performance.md")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, threads = f"http://127.0.0.1:{port}", torch.get_num_threads()
    options = f"--port {port} -np {slots} -c {1024 * slots} -t {threads} --log-disable".split()

    def reply(prompt: Tokens) -> Tokens:
        written: Tokens = post(prompt=prompt, n_predict=max_tokens, return_tokens=True)["tokens"]
        return written

    def post(**body: Any) -> Any:
        response = requests.post(f"{address}/completion", json={"temperature": 0, **body})
        response.raise_for_status()
        return response.json()

    with subprocess.Popen(["llama-server", "-m", _GGUF, *options]) as server:
        try:
            while server.poll() is None and not _is_up(address):
                time.sleep(0.5)
            # The copies of one request share its reading.
            post(prompt=warm_up[0], n_predict=1, n_cmpl=slots)
            with ThreadPoolExecutor(slots) as pool:
                return timed(lambda: list(pool.map(reply, prompts)))
        finally:
            server.kill()


def _is_up(address: str) -> bool:
    with suppress(requests.ConnectionError):
        return requests.get(f"{address}/health").ok
    return False


if __name__ == "__main__":
    run(main)

"""The prompted systems' replies, against OpenVINO GenAI and batched `generate`.

All get the same tokens. Loading is not timed, nor a first question, which caches the examples.
CTranslate2 cannot convert this model's family. Under --avx2, OpenVINO keeps the newer instructions.
"""

from functools import partial
from itertools import chain
from statistics import fmean

import torch

from benchmarks.harness import Figures, Setting, run
from benchmarks.racing import DEFAULTS, PEERS, Side, apart, race, timed
from ecqa.data.splits import in_split
from ecqa.models.device import find_device
from ecqa.prompting.local import LocalModel
from ecqa.prompting.prompt import read_prompt
from ecqa.prompting.sharing import Tokens
from ecqa.prompting.weights import load_in_floats
from ecqa.systems.prompted import requests_of

_QUESTIONS = 18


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
        """It reads the examples for each row. Only that is timed, for one row, and scaled."""
        floats = load_in_floats(params.model, find_device(setting.precision))
        given = torch.tensor(prompts[:1], device=floats.device)
        seconds, _ = timed(lambda: floats.generate(given, max_new_tokens=1, do_sample=False))
        return seconds * len(prompts), []

    given = {"warm_up": warm_up, "prompts": prompts, "max_tokens": params.max_tokens}
    openvino = partial(apart, "openvino_pipeline", folder=str(PEERS / "openvino"), stops=[stop])
    peers: dict[str, Side[list[Tokens]]] = {
        DEFAULTS: generate,
        "OpenVINO GenAI": partial(openvino, batched_tokens=256, **given),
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


if __name__ == "__main__":
    run(main)

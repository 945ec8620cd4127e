"""Greedy decoding of XGP's prompts, against transformers' `generate`.

The tuned peers have the processor's best floats, and batches grouped by length. `generate` has no
int8 of its own, and GPT-2's layers are not the `Linear` that torch's quantizer replaces.
"""

import tempfile
from dataclasses import replace
from functools import partial

import torch
from transformers import AutoModelForCausalLM

from benchmarks.harness import Figures, Setting, run
from benchmarks.racing import DEFAULTS, race, timed
from ecqa.generation.decoding import decode_tokens
from ecqa.generation.examples import Marker
from ecqa.generation.generator import load_generator
from ecqa.generation.settings import greedy
from ecqa.generation.templates import property_examples
from ecqa.generation.writer import Writer
from ecqa.models.device import find_device

# An untuned model seldom stops, so it writes about as many tokens as a tuple's properties have.
_PROMPTS, _NEW_TOKENS = 256, 20
_PEER_BATCHES = 32, 64, 128


def main(setting: Setting) -> Figures:
    params, device = setting.params, find_device(setting.precision)
    generator = load_generator(params.generator.model, device)
    # After the prompt's last marker, an untuned model would write nothing but line breaks.
    examples = [
        replace(example, prompt=example.prompt[:-1])
        for example in property_examples(setting.tuples("val").head(setting.sized(_PROMPTS)))
    ]
    prompts = [list(e.opening + e.prompt) for e in generator.encode(examples)]
    end, tokenizer = generator.token(Marker.EOS), generator.tokenizer
    barred = sorted(set(range(len(tokenizer))) - set(generator.vocabulary or ()))
    tokenizer.pad_token, tokenizer.padding_side = tokenizer.eos_token, "left"

    with tempfile.TemporaryDirectory() as scratch:
        generator.model.save_pretrained(scratch)

        def peer(size: int, tuned: bool = True) -> tuple[float, list[list[int]]]:
            dtype = device.dtype if tuned else torch.float32
            model = AutoModelForCausalLM.from_pretrained(scratch, dtype=dtype).to(device.place)
            order = sorted(range(len(prompts)), key=lambda row: tuned and len(prompts[row]))

            def work() -> list[list[int]]:
                outputs = []
                for start in range(0, len(prompts), size):
                    rows = [prompts[row] for row in order[start : start + size]]
                    batch = tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(device.place)
                    written = model.generate(
                        **batch,
                        max_new_tokens=_NEW_TOKENS,
                        do_sample=False,
                        suppress_tokens=barred,
                        eos_token_id=end,
                        pad_token_id=end,
                    )
                    outputs += written[:, batch["input_ids"].shape[1] :].tolist()
                rows = [row[: [*row, end].index(end)] for row in outputs]
                return [row for _, row in sorted(zip(order, rows, strict=True))]

            return timed(work)

        jobs, sampling = [(0, e) for e in examples], greedy(params.decoding.sampling.batch_size)
        writer = Writer(generator, setting.precision)
        ours = partial(decode_tokens, writer, jobs, sampling, _NEW_TOKENS)
        peers = {f"batches of {size}": partial(peer, size) for size in _PEER_BATCHES}
        with torch.no_grad():
            result = race(lambda: timed(ours), {DEFAULTS: partial(peer, 32, False), **peers}, 2)

    # After one near-tie goes the other way, two rows have nothing more to compare.
    same = differing = 0
    for our_row, peer_row in zip(result.ours, result.peers[DEFAULTS], strict=True):
        matches = [a == b for a, b in zip([*our_row, end], [*peer_row, end], strict=False)]
        same += [*matches, False].index(False)
        differing += our_row != peer_row
    same_choices = same / (same + differing)
    return {
        **result.figures(len(prompts), "prompts"),
        "same_rows": round(1 - differing / len(prompts), 3),
        "same_choices": round(same_choices, 3),
        "agree": same_choices >= (0.999 if setting.precision == "fp32" else 0.95),
    }


if __name__ == "__main__":
    run(main)

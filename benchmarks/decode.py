"""Greedy decoding of XGP's prompts, against transformers' `generate` in batches of 32."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM

from benchmarks.arithmetic import share_of_peak
from benchmarks.harness import Figures, Setting, race, run
from ecqa.generation.decoding import decode_tokens
from ecqa.generation.examples import Marker
from ecqa.generation.generator import load_generator
from ecqa.generation.settings import Sampling
from ecqa.generation.templates import property_examples
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import find_device

# An untuned model seldom stops, so it writes about as many tokens as a tuple's properties have.
_PROMPTS, _NEW_TOKENS, _PEER_BATCH = 256, 20, 32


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
        model = AutoModelForCausalLM.from_pretrained(scratch).to(device.place)

        def peer() -> list[list[int]]:
            outputs = []
            for start in range(0, len(prompts), _PEER_BATCH):
                batch = tokenizer.pad({"input_ids": prompts[start : start + _PEER_BATCH]})
                batch = batch.convert_to_tensors("pt").to(device.place)
                written = model.generate(
                    **batch,
                    max_new_tokens=_NEW_TOKENS,
                    do_sample=False,
                    suppress_tokens=barred,
                    eos_token_id=end,
                    pad_token_id=end,
                )
                outputs += written[:, batch["input_ids"].shape[1] :].tolist()
            return [row[: [*row, end].index(end)] for row in outputs]

        greedy = Sampling(
            top_k=1, top_p=1.0, temperature=1.0, batch_size=params.decoding.sampling.batch_size
        )
        jobs, checkpoint = [(0, example) for example in examples], Checkpoint(Path(scratch), "")
        ours = partial(decode_tokens, generator, jobs, greedy, _NEW_TOKENS, checkpoint)
        with torch.no_grad():
            result = race(lambda: ours, lambda: peer, rounds=2)
        share = share_of_peak(lambda: ours, device)

    # After one near-tie goes the other way, two rows have nothing more to compare.
    same = differing = 0
    for our_row, peer_row in zip(result.ours, result.peer, strict=True):
        matches = [a == b for a, b in zip([*our_row, end], [*peer_row, end], strict=False)]
        same += [*matches, False].index(False)
        differing += our_row != peer_row
    same_choices = same / (same + differing)
    return {
        **result.figures(len(prompts), "prompts"),
        **share,
        "same_rows": round(1 - differing / len(prompts), 3),
        "same_choices": round(same_choices, 3),
        "agree": same_choices >= (0.999 if device.dtype == torch.float32 else 0.95),
    }


if __name__ == "__main__":
    run(main)

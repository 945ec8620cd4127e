"""Fine-tuning GPT-2 on tuples: the `cpu` recipe, against Trainer.

The tuned peers have our precision, frozen weights and learning rate, no dropout, and batches
grouped by length. The defaults are the paper's settings.
"""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import (
    AutoModelForCausalLM,
    DataCollatorForSeq2Seq,
    Trainer,
    TrainingArguments,
)

from benchmarks.arithmetic import share_of_peak
from benchmarks.harness import Figures, Setting, run
from benchmarks.racing import DEFAULTS, part_for, race, timed
from ecqa.data.splits import in_split
from ecqa.generation.generator import load_generator
from ecqa.generation.loss import summed_loss
from ecqa.generation.model import Encoded, Generator
from ecqa.generation.packing import count_labels, pack
from ecqa.generation.templates import property_examples
from ecqa.generation.tuning import fine_tune, freeze, tokens_in
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import find_device
from ecqa.models.training import set_dropout

_MODEL = "openai-community/gpt2"
_TRAIN_QUESTIONS, _VAL_QUESTIONS = 80, 12
_FASTEST_PEER_BATCH = 10


def main(setting: Setting) -> Figures:
    params, device = setting.params, find_device(setting.precision)
    tuples = setting.tuples("train")
    train = property_examples(in_split(tuples, "train", setting.sized(_TRAIN_QUESTIONS)))
    val = property_examples(in_split(setting.tuples("val"), "val", _VAL_QUESTIONS))
    untuned = load_generator(_MODEL, find_device("fp32"), training=True)
    # The softmax is as wide as in a run on all of train.
    vocabulary = sorted(tokens_in(untuned.encode(property_examples(tuples))))
    recipe, schedule = params.generator, setting.schedule(params.xgp)
    scratch = tempfile.TemporaryDirectory()
    untuned.model.save_pretrained(scratch.name)

    def ours() -> Callable[[], Any]:
        generator = load_generator(_MODEL, device, training=True)
        generator.vocabulary = vocabulary
        checkpoint = Checkpoint(Path(scratch.name), "")

        def work() -> Any:
            fine_tune(generator, train, val[:1], recipe, schedule, 0, checkpoint)
            return generator.model

        return work

    def peer(batch_size: int, tuned: bool = True) -> tuple[float, Any]:
        options: dict[str, Any] = {}
        if tuned:
            model = load_generator(_MODEL, device, training=True).model
            freeze(Generator(model, untuned.tokenizer, device, None), recipe)
            set_dropout(model, recipe.dropout)
            options = {
                "learning_rate": schedule.learning_rate,
                "bf16": device.dtype == torch.bfloat16,
                "train_sampling_strategy": "group_by_length",
            }
        else:
            model = AutoModelForCausalLM.from_pretrained(scratch.name)
        arguments = TrainingArguments(
            scratch.name,
            num_train_epochs=1,
            per_device_train_batch_size=batch_size,
            save_strategy="no",
            use_cpu=device.place.type == "cpu",
            **options,
        )
        untuned.tokenizer.pad_token = untuned.tokenizer.eos_token
        sequences = [list(e.opening + e.prompt + e.target) for e in untuned.encode(train)]
        rows = [{"input_ids": tokens, "labels": tokens} for tokens in part_for(tuned, sequences)]
        trainer = Trainer(model, arguments, DataCollatorForSeq2Seq(untuned.tokenizer), rows)
        return timed(trainer.train)[0] * len(train) / len(rows), model

    sizes = _FASTEST_PEER_BATCH, schedule.batch_size
    peers = {f"batches of {size}": partial(peer, size) for size in sizes}
    with scratch:
        result = race(lambda: timed(ours()), {DEFAULTS: partial(peer, 10, False), **peers}, 2)
        share = share_of_peak(ours, device)
    # In so short a run, the loss follows the number of steps.
    alike = result.peers[f"batches of {schedule.batch_size}"]
    before, our_loss, peer_loss = (
        _loss(Generator(model.eval(), untuned.tokenizer, untuned.device, None), untuned.encode(val))
        for model in (untuned.model, result.ours, alike)
    )
    return {
        **result.figures(len(train), "tuples"),
        **share,
        "val_loss": {"untuned": before, "ours": our_loss, "peer": peer_loss},
        "agree": before - our_loss >= 0.9 * (before - peer_loss) > 0,
    }


@torch.no_grad()
def _loss(generator: Generator, examples: Sequence[Encoded]) -> float:
    """For each target token, in fp32, over the whole vocabulary."""
    total = summed_loss(generator, None, targets_only=True)(pack(examples, len(examples)))
    return round(total.item() / count_labels(examples, targets_only=True), 3)


if __name__ == "__main__":
    run(main)

"""Fine-tuning GPT-2 on tuples: the `cpu` recipe, against Trainer with the paper's settings."""

import tempfile
from collections.abc import Callable, Sequence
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
from benchmarks.harness import Figures, Setting, race, run
from ecqa.data.splits import in_split
from ecqa.generation.generator import load_generator
from ecqa.generation.loss import summed_loss
from ecqa.generation.model import Encoded, Generator
from ecqa.generation.packing import count_labels, pack
from ecqa.generation.templates import property_examples
from ecqa.generation.tuning import fine_tune, tokens_in
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import find_device
from ecqa.models.settings import Schedule

_MODEL = "openai-community/gpt2"
_TRAIN_QUESTIONS, _VAL_QUESTIONS = 50, 12


def main(setting: Setting) -> Figures:
    params, device = setting.params, find_device(setting.precision)
    tuples = setting.tuples("train")
    train = property_examples(in_split(tuples, "train", setting.sized(_TRAIN_QUESTIONS)))
    val = property_examples(in_split(setting.tuples("val"), "val", _VAL_QUESTIONS))
    untuned = load_generator(_MODEL, find_device("fp32"), training=True)
    # The softmax is as wide as in a run on all of train.
    vocabulary = sorted(tokens_in(untuned.encode(property_examples(tuples))))
    scratch = tempfile.TemporaryDirectory()
    untuned.model.save_pretrained(scratch.name)

    def ours() -> Callable[[], Any]:
        generator = load_generator(_MODEL, device, training=True)
        generator.vocabulary = vocabulary
        recipe = params.generator
        schedule = Schedule(
            epochs=1,
            batch_size=params.xgp.batch_size,
            learning_rate=params.xgp.learning_rate,
            warmup_steps=0,
        )
        checkpoint = Checkpoint(Path(scratch.name), "")

        def work() -> Any:
            fine_tune(generator, train, val[:1], recipe, schedule, 0, checkpoint)
            return generator.model

        return work

    def peer() -> Callable[[], Any]:
        model = AutoModelForCausalLM.from_pretrained(scratch.name)
        untuned.tokenizer.pad_token = untuned.tokenizer.eos_token
        sequences = [list(e.opening + e.prompt + e.target) for e in untuned.encode(train)]
        arguments = TrainingArguments(
            scratch.name,
            num_train_epochs=1,
            per_device_train_batch_size=10,
            learning_rate=5e-5,
            save_strategy="no",
        )
        rows = [{"input_ids": tokens, "labels": tokens} for tokens in sequences]
        trainer = Trainer(model, arguments, DataCollatorForSeq2Seq(untuned.tokenizer), rows)

        def work() -> Any:
            trainer.train()
            return model

        return work

    with scratch:
        result = race(ours, peer, rounds=2)
        share = share_of_peak(ours, device)
    before, our_loss, peer_loss = (
        _loss(Generator(model.eval(), untuned.tokenizer, untuned.device, None), untuned.encode(val))
        for model in (untuned.model, result.ours, result.peer)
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

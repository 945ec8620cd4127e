"""A cross-encoder that scores each choice alone, and answers with the best."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ecqa.answering.lessons import Asked, Lesson
from ecqa.models import processes
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import Device
from ecqa.models.hub import loading, locate
from ecqa.models.settings import Schedule
from ecqa.models.training import History, fit, set_dropout
from ecqa.progress import notify, track

_MAX_TOKENS = 256
_ANSWERING_BATCH = 16
_POOL_BATCHES = 50


@dataclass(frozen=True)
class Answerer:
    model: Any
    tokenizer: Any
    device: Device

    def scores(self, batch: Sequence[Asked]) -> Sequence[torch.Tensor]:
        """For each question, the logits of its choices."""
        tokens = self._tokenize(batch, padding=True, truncation=True, return_tensors="pt")
        with self.device.autocast():
            logits = self.model(**tokens.to(self.device.place)).logits[:, 0].float()
        return list(logits.split([len(asked.choices) for asked in batch]))

    @torch.no_grad()
    def answer(self, questions: Sequence[Asked]) -> list[int]:
        """The index of each question's best choice."""
        self.count_cuts(questions)
        order = sorted(range(len(questions)), key=lambda row: _length(questions[row]))
        answers = [0] * len(questions)
        for start in track(range(0, len(order), _ANSWERING_BATCH), "answering"):
            rows = order[start : start + _ANSWERING_BATCH]
            for row, logits in zip(rows, self.scores([questions[r] for r in rows]), strict=True):
                answers[row] = int(logits.argmax())
        return answers

    def count_cuts(self, questions: Sequence[Asked]) -> None:
        rows = self._tokenize(questions, truncation=False)["input_ids"]
        if cut := sum(len(row) > _MAX_TOKENS for row in rows):
            notify(f"{cut} of {len(rows)} texts were cut to the answerer's {_MAX_TOKENS} tokens")

    def _tokenize(self, questions: Sequence[Asked], **options: object) -> Any:
        pairs = [(asked.question, choice) for asked in questions for choice in asked.choices]
        sides = map(list, zip(*pairs, strict=True))
        return self.tokenizer(*sides, max_length=_MAX_TOKENS, split_special_tokens=True, **options)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def load_answerer(name: str | Path, device: Device, seed: int = 0) -> Answerer:
    """A trained answerer, or a pretrained encoder under a random head."""
    torch.manual_seed(seed)
    source, pin = locate(name)
    with loading(name):
        tokenizer = AutoTokenizer.from_pretrained(source, revision=pin)
        model = AutoModelForSequenceClassification.from_pretrained(
            source,
            revision=pin,
            num_labels=1,
            dtype=torch.float32,
            attn_implementation=device.training_attention,
        )
        if tokenizer.pad_token is None:
            raise ValueError("an answerer needs an encoder with a padding token")
    return Answerer(model.to(device.place).eval(), tokenizer, device)


def train_answerer(
    answerer: Answerer,
    first: Sequence[Lesson],
    train: Sequence[Lesson],
    val: Sequence[Lesson],
    schedule: Schedule,
    seed: int,
    checkpoint: Checkpoint,
) -> History:
    """The first epoch is drawn from `first`, and is as long as the others, which are `train`."""
    set_dropout(answerer.model, False)
    # Updating this table would take longer than the rest of a step.
    answerer.model.get_input_embeddings().requires_grad_(False)
    drawn = random.Random(seed).sample(
        first, len(train), counts=[-(-len(train) // len(first))] * len(first)
    )
    answerer.count_cuts([asked for asked, _ in (*drawn, *train, *val)])
    epochs = iter([drawn, *[train] * (schedule.epochs - 1)])

    def summed_loss(batch: Sequence[Lesson]) -> torch.Tensor:
        own = processes.own_share(batch)
        # A process with no share must still take part in the backward pass.
        asked, answers = zip(*(own or batch[:1]), strict=True)
        losses = [
            -logits.log_softmax(0)[answer]
            for logits, answer in zip(answerer.scores(asked), answers, strict=True)
        ]
        return processes.summed(torch.stack(losses).sum() * bool(own))

    val_batches = _batches(val, schedule.batch_size, random.Random(0))
    return fit(
        answerer.model,
        lambda chance: _batches(next(epochs), schedule.batch_size, chance),
        lambda batch: summed_loss(batch) / len(batch),
        lambda: sum(summed_loss(batch).item() for batch in val_batches) / len(val),
        schedule,
        seed,
        checkpoint,
    )


def _batches(lessons: Sequence[Lesson], size: int, chance: random.Random) -> list[list[Lesson]]:
    """In random order, each of like lengths to spare padding."""
    order, batches = chance.sample(lessons, len(lessons)), []
    for start in range(0, len(order), size * _POOL_BATCHES):
        pool = sorted(order[start : start + size * _POOL_BATCHES], key=lambda x: _length(x[0]))
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    chance.shuffle(batches)
    return batches


def _length(asked: Asked) -> int:
    return len(asked.question) + max(map(len, asked.choices))

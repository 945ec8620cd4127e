"""A cross-encoder that scores each choice alone, and answers with the best."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from ecqa.answering.examples import Asked, Lesson
from ecqa.models import processes
from ecqa.models.batching import batches_by_length
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import Device
from ecqa.models.pretrained import load_pinned, load_tokenizer, opening
from ecqa.models.settings import Schedule
from ecqa.models.training import History, fit, set_dropout
from ecqa.progress import notify, track

_MAX_TOKENS = 256
_ANSWERING_BATCH = 16

# The model's inputs for each choice of a question.
Tokenized = list[dict[str, list[int]]]


@dataclass(frozen=True)
class Answerer:
    model: Any
    tokenizer: Any
    device: Device

    def tokenize(self, questions: Iterable[Asked]) -> dict[Asked, Tokenized]:
        """Each distinct question once. The texts that were cut are counted."""
        distinct = list(dict.fromkeys(questions))
        if not distinct:
            return {}
        encoded = self.tokenizer(
            [asked.question for asked in distinct for _ in asked.choices],
            [choice for asked in distinct for choice in asked.choices],
            truncation=True,
            max_length=_MAX_TOKENS,
            split_special_tokens=True,
        )
        was_cut = [bool(encoding.overflowing) for encoding in encoded.encodings]
        if cut := sum(was_cut):
            notify(f"{cut} of {len(was_cut)} texts were cut to the answerer's {_MAX_TOKENS} tokens")
        rows = (dict(zip(encoded, row, strict=True)) for row in zip(*encoded.values(), strict=True))
        return {asked: list(islice(rows, len(asked.choices))) for asked in distinct}

    def logits(self, batch: Sequence[Tokenized]) -> Sequence[torch.Tensor]:
        """For each question, the logits of its choices."""
        tokens = self.tokenizer.pad([row for rows in batch for row in rows], return_tensors="pt")
        with self.device.autocast():
            logits = self.model(**tokens.to(self.device.place)).logits[:, 0].float()
        return list(logits.split([len(rows) for rows in batch]))

    def scores(self, batch: Sequence[Asked]) -> Sequence[torch.Tensor]:
        tokens_of = self.tokenize(batch)
        return self.logits([tokens_of[asked] for asked in batch])

    @torch.no_grad()
    def answer(self, questions: Sequence[Asked]) -> list[int]:
        """The index of each question's best choice."""
        tokens_of = self.tokenize(questions)
        order, answer_to = sorted(tokens_of, key=_length), {}
        for start in track(range(0, len(order), _ANSWERING_BATCH), "answering"):
            batch = order[start : start + _ANSWERING_BATCH]
            for asked, logits in zip(
                batch, self.logits([tokens_of[a] for a in batch]), strict=True
            ):
                answer_to[asked] = int(logits.argmax())
        return [answer_to[asked] for asked in questions]

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def load_answerer(name: str | Path, device: Device, seed: int = 0) -> Answerer:
    """A trained answerer, or a pretrained encoder under a random head."""
    torch.manual_seed(seed)
    with opening(name):
        tokenizer = load_tokenizer(name)
        model = load_pinned(
            AutoModelForSequenceClassification.from_pretrained,
            name,
            num_labels=1,
            dtype=torch.float32,
            attn_implementation=device.fastest_attention,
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
    tokens_of = answerer.tokenize(asked for asked, _ in (*drawn, *train, *val))
    epochs = iter([drawn, *[train] * (schedule.epochs - 1)])

    def summed_loss(batch: Sequence[Lesson]) -> torch.Tensor:
        own = processes.own_share(batch)
        # A process with no share must still take part in the backward pass.
        asked, answers = zip(*(own or batch[:1]), strict=True)
        scores = answerer.logits([tokens_of[question] for question in asked])
        losses = [
            -logits.log_softmax(0)[answer] for logits, answer in zip(scores, answers, strict=True)
        ]
        return processes.summed(torch.stack(losses).sum() * bool(own))

    def batches_of(lessons: Sequence[Lesson], chance: random.Random) -> list[list[Lesson]]:
        return batches_by_length(lessons, schedule.batch_size, lambda x: _length(x[0]), chance)

    val_batches = batches_of(val, random.Random(0))
    return fit(
        answerer.model,
        lambda chance: batches_of(next(epochs), chance),
        lambda batch: summed_loss(batch) / len(batch),
        lambda: sum(summed_loss(batch).item() for batch in val_batches) / len(val),
        schedule,
        seed,
        checkpoint,
    )


def _length(asked: Asked) -> int:
    return len(asked.question) + max(map(len, asked.choices))

"""Batched decoding in which no row depends on its neighbours."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn import functional
from transformers.cache_utils import Cache, DynamicLayer

from ecqa.generation.generator import Generator, Tokens
from ecqa.generation.templates import Example, Marker
from ecqa.models.checkpoints import Checkpoint
from ecqa.progress import notify, track

# A seed, and the example to continue.
Job = tuple[int, Example]

_CACHE_GROWTH = 32


@dataclass(frozen=True)
class Sampling:
    """A `top_k` of 1 is greedy decoding."""

    top_k: int
    top_p: float
    temperature: float
    batch_size: int


def decode(
    generator: Generator,
    jobs: Sequence[Job],
    sampling: Sampling,
    max_tokens: int,
    checkpoint: Checkpoint,
) -> list[tuple[int, Example, list[str]]]:
    """Each job's seed and example, with the texts that the generator wrote between markers."""
    encoded = generator.encode([example for _, example in jobs], room=max_tokens)
    prompts = [example.opening + example.prompt for example in encoded]
    order = sorted(range(len(jobs)), key=lambda row: len(prompts[row]))
    decoder = _Decoder(generator, sampling, max_tokens)

    outputs: list[list[int]] = []
    if stored := checkpoint.load():
        outputs.extend(stored[1])
        notify(f"Resuming after {len(outputs)} of {len(jobs)} rows")
    for start in track(range(len(outputs), len(jobs), sampling.batch_size), "decoding"):
        rows = order[start : start + sampling.batch_size]
        chances = [random.Random(f"{jobs[row][0]} {jobs[row][1].key}") for row in rows]
        outputs.extend(decoder.run([prompts[row] for row in rows], chances))
        checkpoint.save_if_due(lambda: ({}, outputs))

    if unfinished := sum(len(tokens) == max_tokens for tokens in outputs):
        notify(f"{unfinished} of {len(outputs)} outputs reached the limit of {max_tokens} tokens")
    tokens_of = dict(zip(order, outputs, strict=True))
    return [(*job, generator.texts(tokens_of[row])) for row, job in enumerate(jobs)]


def sample(logits: torch.Tensor, draws: torch.Tensor, sampling: Sampling) -> torch.Tensor:
    """Top-k, then top-p, then the column on which each row's uniform draw falls."""
    top, columns = logits.topk(min(sampling.top_k, logits.shape[1]))
    shares = (top.float() / sampling.temperature).softmax(-1)
    shares = shares * (shares.cumsum(-1) - shares < sampling.top_p)
    cumulative = shares.cumsum(-1)
    ranks = (cumulative < draws[:, None] * cumulative[:, -1:]).sum(-1, keepdim=True)
    return columns.gather(1, ranks).squeeze(1)


class _Decoder:
    def __init__(self, generator: Generator, sampling: Sampling, max_tokens: int) -> None:
        self.sampling, self.max_tokens = sampling, max_tokens
        self.device, self.end = generator.device, generator.token(Marker.EOS)
        self.body = generator.model.base_model
        self.vocabulary = generator.vocabulary or list(range(len(generator.tokenizer)))
        self.known = set(self.vocabulary)
        table = generator.output_weights(None).detach()
        # Centred as in training, to keep the logits where bf16 is precise.
        self.table = (table - table[self.vocabulary].mean(0)).to(self.device.dtype)
        self.head = self.table[self.vocabulary]

    @torch.no_grad()
    def run(self, prompts: Sequence[Tokens], chances: Sequence[random.Random]) -> list[list[int]]:
        width = max(map(len, prompts))
        tokens = self._tensor([(0,) * (width - len(prompt)) + prompt for prompt in prompts])
        padding = self._tensor([width - len(prompt) for prompt in prompts])
        draws = self._tensor([[c.random() for _ in range(self.max_tokens)] for c in chances])
        # A row may also copy its own prompt's tokens that training never saw, such as a rare word.
        unseen = [set(prompt[1:]) - self.known for prompt in prompts]
        extra = sorted(set().union(*unseen))
        barred = self._tensor([[token not in own for token in extra] for own in unseen]).bool()
        head = torch.cat([self.head, self.table[extra]]) if extra else self.head
        token_of_column = self._tensor(self.vocabulary + extra)

        cache = Cache(layer_class_to_replicate=_GrowingLayer)
        rows = torch.arange(len(prompts), device=self.device.place)
        finished = torch.zeros_like(rows, dtype=torch.bool)
        written = torch.full((len(prompts), self.max_tokens + 1), self.end, device=rows.device)
        with self.device.autocast():
            for step in range(self.max_tokens):
                hidden = self._last_hidden(tokens, padding[rows], width + step, cache)
                logits = functional.linear(hidden, head)
                logits[:, len(self.vocabulary) :].masked_fill_(barred[rows], -torch.inf)
                chosen = token_of_column[sample(logits, draws[rows, step], self.sampling)]
                written[rows, step] = chosen
                finished |= chosen == self.end
                if finished.all():
                    break
                # Dropping rows copies the cache, so it waits until enough have finished.
                if finished.sum() * 6 >= len(rows):
                    active = (~finished).nonzero().squeeze(1)
                    cache.batch_select_indices(active)
                    rows, chosen, finished = rows[active], chosen[active], finished[active]
                tokens = chosen[:, None]
        return [row[: row.index(self.end)] for row in written.tolist()]

    def _last_hidden(
        self, tokens: torch.Tensor, padding: torch.Tensor, length: int, cache: Cache
    ) -> torch.Tensor:
        columns = torch.arange(length, device=tokens.device)
        new = columns[-tokens.shape[1] :, None]
        # Padding attends to itself, as a row with nothing to attend to would be NaN.
        visible = (columns <= new) & (columns >= padding[:, None, None, None]) | (columns == new)
        hidden: torch.Tensor = self.body(
            input_ids=tokens,
            position_ids=(new.T - padding[:, None]).clamp(min=0),
            attention_mask=torch.where(visible, 0.0, -torch.inf).to(self.device.dtype),
            cache=cache,
            use_cache=True,
        ).last_hidden_state
        return hidden[:, -1]

    def _tensor(self, values: object) -> torch.Tensor:
        return torch.tensor(values, device=self.device.place)


class _GrowingLayer(DynamicLayer):
    """Writes keys and values in place, where transformers copies them all at every step."""

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, *_: Any, **__: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if not self.is_initialized:
            self.is_initialized, self.filled = True, 0
            self.store = torch.stack([key_states, value_states])[:, :, :, :0]
        start, self.filled = self.filled, self.filled + key_states.shape[2]
        if self.filled > self.store.shape[3]:
            missing = self.filled + _CACHE_GROWTH - self.store.shape[3]
            self.store = functional.pad(self.store, (0, 0, 0, missing))
        self.store[0, :, :, start : self.filled] = key_states
        self.store[1, :, :, start : self.filled] = value_states
        return self.store[0, :, :, : self.filled], self.store[1, :, :, : self.filled]

    def get_seq_length(self) -> int:
        return self.filled if self.is_initialized else 0

    def batch_select_indices(self, indices: torch.Tensor) -> None:
        self.store = self.store.index_select(1, indices)

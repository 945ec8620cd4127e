"""Batched decoding in which no row depends on its neighbours."""

import random
from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import functional
from transformers.cache_utils import Cache, DynamicLayer

from ecqa.generation.generator import Encoded, Generator, Tokens
from ecqa.generation.sampling import sample
from ecqa.generation.settings import Sampling
from ecqa.generation.templates import Example, Marker
from ecqa.models import processes
from ecqa.models.checkpoints import Checkpoint
from ecqa.progress import notify, track

# A seed, and the example to continue.
Job = tuple[int, Example]

_CACHE_GROWTH = 32


def decode(
    generator: Generator,
    jobs: Sequence[Job],
    sampling: Sampling,
    max_tokens: int,
    checkpoint: Checkpoint | None = None,
) -> list[tuple[int, Example, list[str]]]:
    """Each job's seed and example, with the texts that the generator wrote between markers."""
    outputs = decode_tokens(generator, jobs, sampling, max_tokens, checkpoint)
    return [(*job, generator.texts(tokens)) for job, tokens in zip(jobs, outputs, strict=True)]


def decode_tokens(
    generator: Generator,
    jobs: Sequence[Job],
    sampling: Sampling,
    max_tokens: int,
    checkpoint: Checkpoint | None = None,
) -> list[list[int]]:
    encoded = generator.encode([example for _, example in jobs], room=max_tokens)
    sizes = [(len(example.opening), example.opening, len(example.prompt)) for example in encoded]
    order = sorted(range(len(jobs)), key=sizes.__getitem__)
    decoder = _Decoder(generator, sampling, max_tokens)

    outputs: list[list[int]] = []
    if checkpoint and (stored := checkpoint.load()):
        outputs.extend(stored[1])
        notify(f"Resuming after {len(outputs)} of {len(jobs)} rows")

    def decode_batch(start: int) -> list[list[int]]:
        rows = order[start : start + sampling.batch_size]
        chances = [_chance_of(*jobs[row]) for row in rows]
        return decoder.run([encoded[row] for row in rows], chances)

    starts = range(len(outputs), len(jobs), sampling.batch_size)
    for batch in track(processes.in_turns(starts, decode_batch), "decoding", len(starts)):
        outputs.extend(batch)
        if checkpoint:
            checkpoint.save_if_due(lambda: ({}, outputs))

    if unfinished := sum(len(tokens) == max_tokens for tokens in outputs):
        notify(f"{unfinished} of {len(outputs)} outputs reached the limit of {max_tokens} tokens")
    return [tokens for _, tokens in sorted(zip(order, outputs, strict=True))]


def _chance_of(seed: int, example: Example) -> random.Random:
    """Seeded by text, so that a question gets the same output whatever its id or its file."""
    pieces = example.opening + example.prompt
    text = "".join(piece if isinstance(piece, str) else piece.value for piece in pieces)
    return random.Random(f"{seed} {text}")


class _Decoder:
    def __init__(self, generator: Generator, sampling: Sampling, max_tokens: int) -> None:
        self.sampling, self.max_tokens = sampling, max_tokens
        self.device, self.end = generator.device, generator.token(Marker.EOS)
        self.generator = generator
        self.vocabulary = generator.vocabulary or list(range(len(generator.tokenizer)))
        self.known = set(self.vocabulary)
        table = generator.output_weights(None).detach()
        # Centred as in training, to keep the logits where bf16 is precise.
        self.table = (table - table[self.vocabulary].mean(0)).to(self.device.dtype)
        self.head = self.table[self.vocabulary]

    @torch.no_grad()
    def run(self, examples: Sequence[Encoded], chances: Sequence[random.Random]) -> list[list[int]]:
        prompts = [example.opening + example.prompt for example in examples]
        draws = self._tensor([[c.random() for _ in range(self.max_tokens)] for c in chances])
        # A row may also copy its own prompt's tokens that training never saw, such as a rare word.
        unseen = [set(prompt[1:]) - self.known for prompt in prompts]
        extra = sorted(set().union(*unseen))
        barred = self._tensor([[token not in own for token in extra] for own in unseen]).bool()
        head = torch.cat([self.head, self.table[extra]]) if extra else self.head
        token_of_column = self._tensor(self.vocabulary + extra)

        rows = torch.arange(len(prompts), device=self.device.place)
        finished = torch.zeros_like(rows, dtype=torch.bool)
        written = torch.full((len(prompts), self.max_tokens + 1), self.end, device=rows.device)
        with self.device.autocast():
            cache, present = self._read_openings([example.opening for example in examples])
            tokens, new = self._padded([example.prompt for example in examples])
            for step in range(self.max_tokens):
                present = torch.cat([present, new], dim=1)
                hidden = self._last_hidden(tokens, present, cache)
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
                    present = present[active]
                tokens, new = chosen[:, None], present[:, -1:]
        return [row[: row.index(self.end)] for row in written.tolist()]

    def _read_openings(self, openings: Sequence[Tokens]) -> tuple[Cache, torch.Tensor]:
        """Each row's cache, and where it holds a token. A question is read once for its choices."""
        distinct = {opening: row for row, opening in enumerate(dict.fromkeys(openings))}
        owners = self._tensor([distinct[opening] for opening in openings])
        tokens, present = self._padded(list(distinct))
        cache = Cache(layer_class_to_replicate=_GrowingLayer)
        if any(openings):
            self._last_hidden(tokens, present, cache)
            cache.batch_select_indices(owners)
        return cache, present[owners]

    def _padded(self, rows: Sequence[Tokens]) -> tuple[torch.Tensor, torch.Tensor]:
        width = max(map(len, rows))
        tokens = self._tensor([(-1,) * (width - len(row)) + row for row in rows])
        return tokens.clamp(min=0), tokens >= 0

    def _last_hidden(
        self, tokens: torch.Tensor, present: torch.Tensor, cache: Cache
    ) -> torch.Tensor:
        """`present` marks what is not padding, in the cache and then in `tokens`."""
        rows, width = tokens.shape
        columns = torch.arange(present.shape[1], device=tokens.device)
        new = columns[-width:, None]
        # Padding attends to itself, as a row with nothing to attend to would be NaN.
        visible = (columns <= new) & present[:, None, None, :] | (columns == new)
        last = torch.arange(1, rows + 1, device=tokens.device) * width - 1
        positions = (present.cumsum(1)[:, -width:] - 1).clamp(min=0)
        return self.generator.hidden_at(last, tokens, positions, visible, cache)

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

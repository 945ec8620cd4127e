"""Batched decoding in which no row depends on its neighbours."""

import random
from collections.abc import Sequence

import torch

from ecqa.generation.continuation import Continuation
from ecqa.generation.examples import Example, Marker
from ecqa.generation.model import Encoded, Generator
from ecqa.generation.sampling import sample
from ecqa.generation.settings import Sampling
from ecqa.models import processes
from ecqa.models.checkpoints import Checkpoint
from ecqa.progress import notify, track

# A seed, and the example to continue.
Job = tuple[int, Example]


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
        self.table = (table - generator.centre(self.vocabulary)).to(self.device.dtype)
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
            continuation = Continuation(self.generator, examples)
            for step in range(self.max_tokens):
                logits = self.generator.logits(continuation.hidden, head)
                logits[:, len(self.vocabulary) :].masked_fill_(barred[rows], -torch.inf)
                chosen = token_of_column[sample(logits, draws[rows, step], self.sampling)]
                written[rows, step] = chosen
                finished |= chosen == self.end
                if finished.all() or step + 1 == self.max_tokens:
                    break
                # Dropping rows copies the cache, so it waits until enough have finished.
                if finished.sum() * 6 >= len(rows):
                    active = (~finished).nonzero().squeeze(1)
                    continuation.keep(active)
                    rows, chosen, finished = rows[active], chosen[active], finished[active]
                continuation.append(chosen)
        return [row[: row.index(self.end)] for row in written.tolist()]

    def _tensor(self, values: object) -> torch.Tensor:
        return torch.tensor(values, device=self.device.place)

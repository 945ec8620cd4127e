"""Batched decoding in which no row depends on its neighbours."""

import random
from collections.abc import Sequence
from functools import partial

import torch

from ecqa.generation.continuation import Continuation
from ecqa.generation.examples import Example, Marker
from ecqa.generation.model import Encoded
from ecqa.generation.sampling import sample
from ecqa.generation.settings import Sampling
from ecqa.generation.writer import Writer
from ecqa.models import processes
from ecqa.models.checkpoints import Checkpoint
from ecqa.progress import notify, track

# A seed, and the example to continue.
Job = tuple[int, Example]


def decode(
    writer: Writer,
    jobs: Sequence[Job],
    sampling: Sampling,
    max_tokens: int,
    checkpoint: Checkpoint | None = None,
) -> list[tuple[int, Example, list[str]]]:
    """Each job's seed and example, with the texts that the generator wrote between markers."""
    outputs = decode_tokens(writer, jobs, sampling, max_tokens, checkpoint)
    texts = map(writer.generator.texts, outputs)
    return [(*job, own) for job, own in zip(jobs, texts, strict=True)]


def decode_tokens(
    writer: Writer,
    jobs: Sequence[Job],
    sampling: Sampling,
    max_tokens: int,
    checkpoint: Checkpoint | None = None,
) -> list[list[int]]:
    encoded = writer.generator.encode([example for _, example in jobs], room=max_tokens)
    sizes = [(len(example.opening), example.opening, len(example.prompt)) for example in encoded]
    order = sorted(range(len(jobs)), key=sizes.__getitem__)

    outputs: list[list[int]] = []
    if checkpoint and (stored := checkpoint.load()):
        outputs.extend(stored[1])
        notify(f"Resuming after {len(outputs)} of {len(jobs)} rows")

    def decode_batch(start: int) -> list[list[int]]:
        rows = order[start : start + sampling.batch_size]
        chances = [_chance_of(*jobs[row]) for row in rows]
        return _continue(writer, [encoded[row] for row in rows], chances, sampling, max_tokens)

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


@torch.no_grad()
def _continue(
    writer: Writer,
    examples: Sequence[Encoded],
    chances: Sequence[random.Random],
    sampling: Sampling,
    max_tokens: int,
) -> list[list[int]]:
    generator, end = writer.generator, writer.generator.token(Marker.EOS)
    tensor = partial(torch.tensor, device=writer.device.place)
    draws = tensor([[chance.random() for _ in range(max_tokens)] for chance in chances])
    # A row may also copy its own prompt's tokens that training never saw, such as a rare word.
    unseen = [set((example.opening + example.prompt)[1:]) - writer.known for example in examples]
    extra = sorted(set().union(*unseen))
    barred = tensor([[token not in own for token in extra] for own in unseen], dtype=torch.bool)
    extra_head, extra_tokens = writer.head_for(extra), tensor(extra, dtype=torch.long)

    def choose(hidden: torch.Tensor, rows: torch.Tensor, step: int) -> torch.Tensor:
        logits, tokens = writer.likeliest(hidden, sampling.top_k)
        copies = generator.logits(hidden, extra_head).masked_fill(barred[rows], -torch.inf)
        columns = sample(torch.cat([logits, copies], dim=1), draws[rows, step], sampling)
        tokens = torch.cat([tokens, extra_tokens.expand(len(rows), -1)], dim=1)
        return tokens.gather(1, columns[:, None]).squeeze(1)

    rows = tensor(range(len(examples)))
    finished = torch.zeros_like(rows, dtype=torch.bool)
    written = rows.new_full((len(rows), max_tokens + 1), end)
    with writer.device.autocast():
        continuation = Continuation(generator, examples)
        for step in range(max_tokens):
            written[rows, step] = chosen = choose(continuation.hidden, rows, step)
            finished |= chosen == end
            if finished.all() or step + 1 == max_tokens:
                break
            # Dropping rows copies the cache, so it waits until enough have finished.
            if finished.sum() * 6 >= len(rows):
                active = (~finished).nonzero().squeeze(1)
                continuation.keep(active)
                rows, chosen, finished = rows[active], chosen[active], finished[active]
            continuation.append(chosen)
    return [row[: row.index(end)] for row in written.tolist()]

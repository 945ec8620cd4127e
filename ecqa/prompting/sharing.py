"""Greedy decoding that reads the examples once, and a question once for all its choices."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

import torch

from ecqa.generation.masks import require_maskable
from ecqa.models.pretrained import require_agreement
from ecqa.prompting.attention import ATTENTION, EVERYONE, Memory, read

Tokens = list[int]
# Whether a reply has ended, given its question's number, its own number, and its tokens so far.
Ended = Callable[[int, int, Tokens], bool]

# Each step reads all the weights, and with VNNI it takes a hundred rows to outweigh that.
_QUESTIONS_AT_ONCE = {"cpu": 20, "cuda": 64}
# A step's new questions stop at this many tokens, as larger tensors leave the processor's cache.
_TOKENS_A_STEP = {"cpu": 256, "cuda": 8192}
# A longer text is read in parts, as attention's memory grows with the square.
_TOKENS_AT_ONCE = 256
# Rounding to 8 or 16 bits alone moves logits by a few percent.
_ROUNDING = 0.1


def common_start(rows: Sequence[Tokens]) -> Tokens:
    """It leaves each row at least one token."""
    columns = zip(*(row[:-1] for row in rows), strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


@torch.no_grad()
def share_if_faithful(model: Any, tokens: Tokens, dtype: torch.dtype) -> bool:
    """Switch to shared attention in `dtype`, if on these tokens it gives the model's own logits."""
    model.attention_dtype = dtype
    usual = model.config._attn_implementation
    rows = [tokens, tokens[:-3] + tokens[:1]]
    own = [model(torch.tensor([row], device=model.device)).logits[0, -1] for row in rows]
    try:
        require_maskable(model.config.get_text_config())
        model.set_attn_implementation(ATTENTION)
        question = _Question(0, rows, model, remember(model, tokens[:2]))
        ours = read(model, [question.memory], list(question.last_unread.values()))
        centred = (x.float() - x.float().mean(-1, keepdim=True) for x in (ours, torch.stack(own)))
        require_agreement("logits", next(centred), next(centred), _ROUNDING)
    except Exception:
        model.set_attn_implementation(usual)
        return False
    return True


@torch.no_grad()
def remember(model: Any, tokens: Tokens) -> Memory | None:
    memory = Memory()
    _add_shared(model, memory, tokens, 0)
    if memory.unread:
        read(model, [memory], [0])
    return memory if tokens else None


@torch.no_grad()
def continue_sharing(
    model: Any, examples: Memory | None, questions: Iterable[Sequence[Tokens]], ended: Ended
) -> Iterator[tuple[int, list[Tokens]]]:
    """Each question's number and replies. One that is finished makes room for the next."""
    waiting = (_Question(n, rows, model, examples) for n, rows in enumerate(questions))
    active: list[_Question] = []
    while True:
        while _has_room(model.device, active) and (new := next(waiting, None)):
            active.append(new)
        if not active:
            return
        wanted, offset = [], 0
        for question in active:
            wanted += [offset + place for place in question.last_unread.values()]
            offset += len(question.memory.unread)
        chosen = iter(read(model, [own.memory for own in active], wanted).argmax(-1).tolist())
        for question in active:
            question.write(chosen, ended)
        yield from ((own.number, own.replies) for own in active if not own.last_unread)
        active = [question for question in active if question.last_unread]


def _has_room(place: torch.device, active: Sequence[_Question]) -> bool:
    unread = sum(len(question.memory.unread) for question in active)
    return len(active) < _QUESTIONS_AT_ONCE[place.type] and unread < _TOKENS_A_STEP[place.type]


def _add_shared(model: Any, memory: Memory, tokens: Tokens, start: int) -> None:
    for first in range(0, len(tokens), _TOKENS_AT_ONCE):
        if memory.unread:
            read(model, [memory], [0])
        memory.add(tokens[first : first + _TOKENS_AT_ONCE], start + first, EVERYONE)


class _Question:
    def __init__(
        self, number: int, prompts: Sequence[Tokens], model: Any, examples: Memory | None
    ) -> None:
        self.number, self.memory, self._prompts = number, Memory(examples), prompts
        self.replies: list[Tokens] = [[] for _ in prompts]
        # For each unfinished reply, where its last token is among the unread ones.
        self.last_unread: dict[int, int] = {}
        start, shared = len(examples.positions) if examples else 0, common_start(prompts)
        _add_shared(model, self.memory, shared[start:], start)
        for row, prompt in enumerate(prompts):
            self._add(row, prompt[len(shared) :], len(shared))

    def write(self, chosen: Iterator[int], ended: Ended) -> None:
        rows, self.last_unread = self.last_unread, {}
        for row in rows:
            reply = self.replies[row]
            reply.append(next(chosen))
            if not ended(self.number, row, reply):
                self._add(row, reply[-1:], len(self._prompts[row]) + len(reply) - 1)

    def _add(self, row: int, tokens: Tokens, start: int) -> None:
        self.memory.add(tokens, start, row)
        self.last_unread[row] = len(self.memory.unread) - 1

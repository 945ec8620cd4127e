"""All that ecqa asks of a language model, whether it runs here or behind a server."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple, Protocol

from ecqa.kept import kept
from ecqa.progress import track

Message = dict[str, str]
# The user's last message of several chats that begin alike: those about one question.
Requests = Sequence[str]
# Told of a request, and of its reply so far.
Watcher = Callable[[str, str], None]
# Few models flag a refusal as one.
_REFUSAL = re.compile(
    r"(I(.m| am) sorry|Sorry|I apologi[sz]e),? (but )?(I|as an?)\b|As an AI\b"
    r"|I( can.?t| cannot| won.t| will not|(.m| am) (unable|not able) to) "
    r"(help|assist|answer|provide|comply|fulfill?|explain|do that)"
)


@dataclass(frozen=True)
class Preamble:
    """What every chat begins with."""

    instructions: str
    examples: tuple[tuple[str, str], ...]

    def chat(self, request: str) -> list[Message]:
        turns = [*chain.from_iterable(self.examples), request]
        # Some models take no system message.
        turns[0] = f"{self.instructions}\n\n{turns[0]}".lstrip()
        roles = "user", "assistant"
        return [{"role": roles[n % 2], "content": text} for n, text in enumerate(turns)]


class Reply(NamedTuple):
    text: str
    fault: Literal["refused", "cut off", "empty"] | None = None


class LanguageModel(Protocol):
    @property
    def signature(self) -> str:
        """All that a reply depends on, besides its chat."""

    def replies(
        self, preamble: Preamble, questions: Sequence[Requests], watcher: Watcher
    ) -> Iterator[tuple[str, Reply]]:
        """Each request with its greedy reply, in any order."""


def ask(
    model: LanguageModel,
    preamble: Preamble,
    questions: Sequence[Requests],
    watcher: Watcher = lambda *_: None,
) -> dict[str, Reply]:
    """Each request's reply. It is kept as it comes, and never asked for again."""

    def ask_for(missing: Sequence[str]) -> Iterator[tuple[str, Reply]]:
        unasked, groups = set(missing), []
        for requests in questions:
            if own := [request for request in dict.fromkeys(requests) if request in unasked]:
                groups.append(own)
                unasked.difference_update(own)
        replies = model.replies(preamble, groups, watcher)
        yield from track(replies, "choices", len(missing)) if questions[1:] else replies

    version = f"{model.signature} {preamble.chat('')}"
    found = kept("replies.sqlite", version, chain.from_iterable(questions), ask_for)
    return {request: _judged(Reply(*reply)) for request, reply in found.items()}


def _judged(reply: Reply) -> Reply:
    text = " ".join(reply.text.split())
    if reply.fault or any(map(str.isalnum, text)):
        return Reply(text, "refused" if _REFUSAL.match(text) else reply.fault)
    return Reply(text, "empty")

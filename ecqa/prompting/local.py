"""A language model from the hub or a folder, run in this process."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import torch

from ecqa.errors import InputError
from ecqa.fingerprints import code_digest
from ecqa.models.device import find_device
from ecqa.models.hub import download, locate, revision
from ecqa.models.pretrained import load_tokenizer, opening
from ecqa.models.settings import Precision
from ecqa.progress import notify
from ecqa.prompting.attention import Memory
from ecqa.prompting.language_model import Preamble, Reply, Requests, Watcher
from ecqa.prompting.remembering import remembered
from ecqa.prompting.sharing import (
    Ended,
    Tokens,
    common_start,
    continue_sharing,
    share_if_faithful,
)
from ecqa.prompting.weights import load_in_floats, load_in_int8

_TRIAL = "Most fish swim in a lake or the sea"
# Some chat templates tell the date, which would change the replies from day to day.
_TODAY = re.compile(r"strftime_now\([^)]*\)")


class LocalModel:
    def __init__(self, name: str, max_tokens: int, precision: Precision = "auto") -> None:
        self._name, self._max_tokens, self._device = name, max_tokens, find_device(precision)
        self._in_int8 = self._device.infers_in_int8(precision)
        self._examples = lru_cache(1)(self._read_examples)
        self._identity = f"{revision(name)} {self._in_int8} {self._device} {code_digest(__file__)}"
        self.signature = f"{self._identity} {max_tokens}"

    def replies(
        self, preamble: Preamble, questions: Sequence[Requests], watcher: Watcher
    ) -> Iterator[tuple[str, Reply]]:
        def ended(question: int, row: int, tokens: Tokens) -> bool:
            reply = self._reply(tokens)
            watcher(questions[question][row], reply.text)
            return reply.fault is None or len(tokens) == self._max_tokens

        self.check(preamble, (max(requests, key=len) for requests in questions))
        prompts = ([self.prompt(preamble, text) for text in requests] for requests in questions)
        model, shares = self._model
        if shares:
            written = continue_sharing(model, self._examples(preamble), prompts, ended)
        else:
            written = _continue_apart(model, prompts, ended, self._max_tokens)
        for number, replies in written:
            yield from zip(questions[number], map(self._reply, replies), strict=True)

    def check(self, preamble: Preamble, requests: Iterable[str] = ()) -> None:
        """Refuse at once what would not fit the model."""
        longest = max(requests, key=len, default="")
        needed = len(self.prompt(preamble, longest)) + self._max_tokens
        config = self._model[0].config.get_text_config()
        if needed > (limit := getattr(config, "max_position_embeddings", None) or needed):
            raise InputError(
                f"{self._name} takes {limit} tokens, and the examples, a reply and the question "
                f"{longest[:60]!r} need {needed}. Give fewer examples, or a shorter question"
            )

    def prompt(self, preamble: Preamble, request: str) -> Tokens:
        chat, tokenizer = preamble.chat(request), self.tokenizer
        if tokenizer.chat_template:
            text = tokenizer.apply_chat_template(
                chat,
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
                chat_template=_TODAY.sub("''", tokenizer.get_chat_template()),
            )
        else:
            ends = {"user": "\nReply:", "assistant": "\n\n"}
            text = "".join(
                f"{' ' * (m['role'] == 'assistant')}{m['content']}{ends[m['role']]}" for m in chat
            )
        tokens: Tokens = tokenizer.encode(text, add_special_tokens=not tokenizer.chat_template)
        return tokens

    def _reply(self, tokens: Tokens) -> Reply:
        """It ends with the model's turn, or with its first line."""
        stopped = tokens[-1] in self._stops
        text = self.tokenizer.decode(tokens[:-1] if stopped else tokens, skip_special_tokens=True)
        line, line_end, _ = text.lstrip().partition("\n")
        return Reply(line, None if stopped or line_end else "cut off")

    def _read_examples(self, preamble: Preamble) -> Memory | None:
        # The last token could merge with the start of a request.
        shared = common_start([self.prompt(preamble, request) for request in "ab"])[:-1]
        return remembered(self._model[0], shared, self._identity)

    @cached_property
    def _stops(self) -> set[int | None]:
        own = self._model[0].generation_config.eos_token_id
        return {self.tokenizer.eos_token_id, *(own if isinstance(own, list) else [own])}

    @cached_property
    def tokenizer(self) -> Any:
        with opening(self._name):
            return load_tokenizer(self._name)

    @cached_property
    def _model(self) -> tuple[Any, bool]:
        """And whether its replies can share their examples."""
        name, trial = self._name, self.tokenizer.encode(_TRIAL)
        with opening(name):
            download(name)
            notify(f"Loading {locate(name)[0]}")
            model = load_in_int8(name) if self._in_int8 else load_in_floats(name, self._device)
            if not (shares := share_if_faithful(model, trial, self._device.dtype)):
                notify(f"{name} must read the examples anew for each choice, which is slow")
        return model, shares


def _continue_apart(
    model: Any, questions: Iterable[Sequence[Tokens]], ended: Ended, max_tokens: int
) -> Iterator[tuple[int, list[Tokens]]]:
    """By the library's own decoding, for a family that shared attention does not suit."""

    def reply(number: int, row: int, prompt: Tokens) -> Tokens:
        def stop(tokens: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
            return tokens.new_tensor([ended(number, row, tokens[0, len(prompt) :].tolist())]).bool()

        given = torch.tensor([prompt], device=model.device)
        written: Tokens = model.generate(
            given,
            attention_mask=torch.ones_like(given),
            do_sample=False,
            repetition_penalty=1.0,
            max_new_tokens=max_tokens,
            stopping_criteria=[stop],
        )[0, len(prompt) :].tolist()
        return written

    for number, prompts in enumerate(questions):
        yield number, [reply(number, row, prompt) for row, prompt in enumerate(prompts)]

"""A language model behind a server that speaks OpenAI's chat API."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import chain
from threading import Event
from typing import Any

import openai

from ecqa.errors import InputError
from ecqa.prompting.language_model import Message, Preamble, Reply, Requests, Watcher

KEY_VARIABLE = "OPENAI_API_KEY"
_RETRIES, _TIMEOUT_SECONDS = 5, 300
_FILTERED = {"content_filter", "content_policy_violation", "invalid_prompt"}
_THOUGHTS = re.compile(r".*</think>", re.DOTALL)


class ServedModel:
    def __init__(self, address: str, name: str, max_tokens: int, concurrency: int) -> None:
        self._address, self._name = address.rstrip("/"), name
        self._max_tokens, self._concurrency = max_tokens, concurrency
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(f"{KEY_VARIABLE} holds a character that no key has")
        # The client insists on a key, and a server of one's own ignores it.
        self._client = openai.OpenAI(
            base_url=address,
            api_key=self._key or "none",
            max_retries=_RETRIES,
            timeout=openai.Timeout(_TIMEOUT_SECONDS, connect=10),
        )
        self._unsupported: set[str] = set()
        # No code is in it, as an upgrade must not make anyone pay again.
        self.signature = f"{self._address} {name} {max_tokens}"

    def replies(
        self, preamble: Preamble, questions: Sequence[Requests], watcher: Watcher
    ) -> Iterator[tuple[str, Reply]]:
        """After a failure or Ctrl-C nothing more is sent, but replies under way are still given."""
        stopped, failures = Event(), list[BaseException]()

        def send(request: str) -> Reply | None:
            try:
                return None if stopped.is_set() else self._reply(preamble.chat(request))
            except InputError as error:
                failures.append(error)
                stopped.set()
                return None

        with ThreadPoolExecutor(self._concurrency) as pool:
            try:
                pending = {pool.submit(send, own): own for own in chain.from_iterable(questions)}
                while pending:
                    try:
                        for future in as_completed(list(pending)):
                            request = pending.pop(future)
                            if reply := future.result():
                                watcher(request, reply.text)
                                yield request, reply
                    except KeyboardInterrupt as interrupt:
                        failures.append(interrupt)
                        stopped.set()
            finally:
                stopped.set()
        if failures:
            raise failures[0]

    def _reply(self, chat: list[Message]) -> Reply:
        try:
            choice = self._complete(chat).choices[0]
            text, refusal = choice.message.content or "", choice.message.refusal
        except openai.APIError as error:
            if error.code in _FILTERED:
                return Reply("", "refused")
            raise self._failure(error) from None
        except AttributeError, LookupError, TypeError, ValueError:
            raise InputError(f"{self._address}: its answer is not a chat completion") from None
        if refusal or choice.finish_reason == "content_filter":
            return Reply("", "refused")
        text = self._without_key(_THOUGHTS.sub("", text, count=1) if "</think>" in text else text)
        return Reply(text, "cut off" if choice.finish_reason == "length" else None)

    def _complete(self, chat: list[Message]) -> Any:
        """OpenAI's reasoning models refuse two settings that other servers need."""
        limit = "max_completion_tokens" if "max_tokens" in self._unsupported else "max_tokens"
        options: dict[str, Any] = {"model": self._name, "messages": chat, limit: self._max_tokens}
        options |= {} if "temperature" in self._unsupported else {"temperature": 0}
        try:
            return self._client.chat.completions.create(**options)
        except openai.BadRequestError as error:
            refused = {error.param} & {"max_tokens", "temperature"} & options.keys()
            if not (refused and str(error.code).startswith("unsupported")):
                raise
            self._unsupported.add(str(error.param))
            return self._complete(chat)

    def _failure(self, error: openai.APIError) -> InputError:
        advice: dict[type, str] = {
            openai.AuthenticationError: f"Set {KEY_VARIABLE} to its key. ",
            openai.NotFoundError: "Check the model's name; most addresses end in /v1. ",
        }
        problem = " ".join(self._without_key(str(error)).split())[:300].rstrip(".")
        return InputError(
            f"{self._address}: {problem}. {advice.get(type(error), '')}The replies so far are kept"
        )

    def _without_key(self, text: str) -> str:
        """A short one is a placeholder, which could be part of any word."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

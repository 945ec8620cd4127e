"""A causal language model with the markers of the templates, and its tokens."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from transformers import Cache

from ecqa.errors import InputError
from ecqa.generation.examples import Example, Marker
from ecqa.generation.masks import masks_for
from ecqa.models.device import Device
from ecqa.progress import notify

VOCABULARY_FILE = "output_vocabulary.json"
Tokens = tuple[int, ...]
# From hidden states to their products with some tokens' output weights.
Head = Callable[[torch.Tensor], torch.Tensor]


@dataclass(frozen=True)
class Encoded:
    opening: Tokens
    prompt: Tokens
    target: Tokens


@dataclass
class Generator:
    model: Any
    tokenizer: Any
    device: Device
    # The tokens that it was trained to choose among. None means all of them.
    vocabulary: list[int] | None

    def token(self, marker: Marker) -> int:
        return int(self.tokenizer.convert_tokens_to_ids(marker.value))

    def encode(self, examples: Sequence[Example], room: int | None = None) -> list[Encoded]:
        """Tokenize, with `room` positions kept free in place of each target if it is given.

        A sequence too long for the model loses the start of its prompt, and is counted.
        """
        positions = self.model.config.max_position_embeddings
        self.check_room(room or 0)
        parts = [(e.opening, e.prompt, e.target if room is None else ()) for e in examples]
        texts = list(
            {piece for e in parts for part in e for piece in part if isinstance(piece, str)}
        )
        ids = self.tokenizer(texts, add_special_tokens=False, split_special_tokens=True)
        tokens_of: dict[str | Marker, list[int]] = dict(zip(texts, ids["input_ids"], strict=True))
        tokens_of |= {marker: [self.token(marker)] for marker in Marker}

        encoded, cut = [], 0
        for example in parts:
            opening, prompt, target = (
                tuple(token for piece in part for token in tokens_of[piece]) for part in example
            )
            if len(opening + prompt + target) + (room or 0) > positions:
                cut += 1
                target = target[: self.room]
                first, *rest = opening + prompt
                kept = positions - len(target) - (room or 0) - 1
                opening, prompt = (), (first, *rest[-kept:])
            encoded.append(Encoded(opening, prompt, target))
        if cut:
            notify(f"{cut} of {len(examples)} texts were cut to the model's {positions} tokens")
        return encoded

    @property
    def room(self) -> int:
        """The most tokens that it may write."""
        return int(self.model.config.max_position_embeddings // 2)

    def check_room(self, tokens: int) -> None:
        if tokens > self.room:
            raise InputError(f"this model can write {self.room} tokens at most, not {tokens}")

    def texts(self, tokens: Sequence[int]) -> list[str]:
        """The texts between the markers."""
        markers = {self.token(marker) for marker in Marker}
        runs = (list(run) for marked, run in groupby(tokens, markers.__contains__) if not marked)
        return [
            self.tokenizer.decode(run, skip_special_tokens=True, clean_up_tokenization_spaces=False)
            for run in runs
        ]

    @property
    def layers(self) -> torch.nn.ModuleList:
        modules = self.model.base_model.modules()
        return next(module for module in modules if isinstance(module, torch.nn.ModuleList))

    def hidden_at(
        self,
        places: torch.Tensor,
        tokens: torch.Tensor,
        positions: torch.Tensor,
        may_attend: torch.Tensor,
        cached: tuple[Cache, torch.Tensor] | None = None,
    ) -> torch.Tensor:
        """The last hidden states at some flat indices into `tokens`.

        A cache comes with the positions of all its columns, among which these tokens will be.
        """
        cache, attended = cached or (None, positions)
        masks = masks_for(self.model.config, may_attend, positions, attended, self.device.dtype)
        hidden: torch.Tensor = self.model.base_model(
            input_ids=tokens,
            position_ids=positions,
            attention_mask=masks,
            cache=cache,
            use_cache=cache is not None,
        ).last_hidden_state
        return hidden.flatten(0, 1).index_select(0, places)

    def output_weights(self, vocabulary: Sequence[int] | None) -> torch.Tensor:
        weights: torch.Tensor = self.model.get_output_embeddings().weight
        return weights if vocabulary is None else weights[list(vocabulary)]

    def centre(self, vocabulary: Sequence[int] | None) -> torch.Tensor:
        """Taken from each output weight, it gives the same softmax from logits near 0.

        GPT-2's lie near -100, where bf16 steps by 0.5. Capped logits cannot be shifted.
        """
        mean = self.output_weights(vocabulary).detach().mean(0)
        return torch.zeros_like(mean) if self._logit_cap else mean

    def logits(self, hidden: torch.Tensor, head: Head) -> torch.Tensor:
        """Scaled as Cohere and Granite do, and capped as Gemma 2 does."""
        config = self.model.config
        scale = getattr(config, "logit_scale", 1) / getattr(config, "logits_scaling", 1)
        logits = head(hidden * scale)
        return (logits / cap).tanh() * cap if (cap := self._logit_cap) else logits

    @property
    def _logit_cap(self) -> float | None:
        return getattr(self.model.config, "final_logit_softcapping", None)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        (folder / VOCABULARY_FILE).write_text(json.dumps(self.vocabulary))

"""The prompt's file, and the requests that it makes of a question. prompt.toml is the default."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Annotated, Self

from pydantic import AfterValidator, ValidationError, field_validator, model_validator

from ecqa.errors import InputError
from ecqa.prompting.language_model import Preamble
from ecqa.settings import Block

_DEFAULT = Path(__file__).with_name("prompt.toml")
_PLACES = ("question", "choices", "answer", "choice")
# What a tokenizer could take for a marker of its own, such as <|im_end|>, </s> or [INST].
_MARKER = re.compile(r"[<\[](?=[^\s<>\[\]]{1,40}[>\]])")


def _checked_template(text: str) -> str:
    template = Template(text)
    if not template.is_valid() or {*template.get_identifiers()} - {*_PLACES}:
        raise ValueError(f"after a $ comes one of {', '.join(_PLACES)}, or another $")
    return text.strip()


class Example(Block):
    question: str
    choices: list[str]
    answer: str
    choice: str
    reply: str

    @model_validator(mode="after")
    def _among_the_choices(self) -> Self:
        if {self.answer, self.choice} - {*self.choices}:
            raise ValueError("its answer and its choice must be among its choices")
        return self


class Prompt(Block):
    instructions: str
    right: Annotated[str, AfterValidator(_checked_template)]
    wrong: Annotated[str, AfterValidator(_checked_template)]
    examples: list[Example] = []  # noqa: RUF012

    @field_validator("wrong")
    @classmethod
    def _names_the_choice(cls, text: str) -> str:
        if "choice" not in Template(text).get_identifiers():
            raise ValueError("it must name $choice")
        return text

    def request(self, question: str, choices: Sequence[str], answer: str, choice: str) -> str:
        values = question, "; ".join(choices), answer, choice
        texts = (_MARKER.sub(r"\g<0> ", " ".join(value.split())) for value in values)
        template = Template(self.right if choice == answer else self.wrong)
        return template.substitute(dict(zip(_PLACES, texts, strict=True)))

    def preamble(self, examples: int | None) -> Preamble:
        """With the first so many examples, or with all."""
        if (examples or 0) > len(self.examples):
            raise InputError(f"the prompt has {len(self.examples)} examples, not {examples}")
        turns = (
            (self.request(own.question, own.choices, own.answer, own.choice), own.reply.strip())
            for own in self.examples[:examples]
        )
        return Preamble(self.instructions.strip(), tuple(turns))


def read_prompt(file: str | None) -> Prompt:
    path = Path(file or _DEFAULT)
    try:
        return Prompt.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        problem = f"{place}: {fault['msg'].removeprefix('Value error, ')}"
    except OSError as error:
        problem = str(error.strerror)
    except ValueError as error:
        problem = str(error)
    raise InputError(f"{path}: {problem}")

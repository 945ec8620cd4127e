"""A question and its annotations, checked, whatever form of file they came from."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ecqa.data.limits import MAX_CHARACTERS, MAX_CHOICES, MAX_PROPERTIES
from ecqa.errors import InputError

Text = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Properties = Annotated[list[Text], Field(max_length=MAX_PROPERTIES)]


class Question(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    id: Annotated[Text, Field(min_length=1)]
    question: Text
    concept: Text = ""
    choices: Annotated[list[Text], Field(min_length=2, max_length=MAX_CHOICES)]
    labels: list[Text]
    answer: Text

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not all(text.strip() for text in (self.question, *self.choices)):
            raise ValueError("the question or one of its choices is blank")
        if len(set(self.labels)) < len(self.labels):
            raise ValueError(f"two choices have the same label: {self.labels}")
        if self.answer not in self.labels:
            offered = dict(zip(self.labels, self.choices, strict=True))
            raise ValueError(f"the answer {self.answer!r} is not among the choices {offered}")
        return self


class Annotation(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    id: Text
    positives: Properties
    negatives: Properties
    explanation: Text | None = None


# `file:line`, and what stands there.
type Located[Model] = tuple[str, Model]


def checked[Model: BaseModel](
    kind: type[Model], where: str, fields: Mapping[str, Any]
) -> Located[Model]:
    try:
        return where, kind.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        message = fault["msg"].removeprefix("Value error, ").replace(" after validation", "")
        parts = where, ".".join(map(str, fault["loc"])), message
        raise InputError(": ".join(filter(None, parts))) from None


def by_id[Item: (Question, Annotation)](items: Iterable[Located[Item]]) -> dict[str, Located[Item]]:
    found: dict[str, Located[Item]] = {}
    for where, item in items:
        first_seen, first = found.setdefault(item.id, (where, item))
        if first != item:
            raise InputError(f"{where}: {item.id!r} has a different record at {first_seen}")
    return found

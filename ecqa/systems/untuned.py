"""The control of the paper's Table 14: the pretrained model, given XGF-I's prompt."""

from typing import Annotated

from ecqa.data.splits import some_questions
from ecqa.settings import at
from ecqa.systems import xgf
from ecqa.systems.step import Context, Step


class Settings(xgf.Settings):
    model: Annotated[str, at("generator.model")]
    questions: Annotated[int | None, at("controls.questions")]


def load(context: Context, settings: Settings) -> Step:
    explain = xgf.paragraphs_by(settings.model, context, settings)
    return lambda asked: explain(some_questions(asked, settings.questions))

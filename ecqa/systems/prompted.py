"""`xgp-prompted`: a language model explains each choice in turn, after a few worked examples."""

from collections import Counter

import polars as pl

from ecqa.data.tables import PROPERTIES
from ecqa.data.tuples import right_choices
from ecqa.models.settings import Precision
from ecqa.progress import notify
from ecqa.prompting.language_model import LanguageModel, ask
from ecqa.prompting.prompt import Prompt, read_prompt
from ecqa.prompting.settings import Prompted
from ecqa.settings import Picked
from ecqa.systems.step import Context, Step

# A question's id, and a choice's label.
Key = tuple[str, str]


class Settings(Picked):
    precision: Precision
    prompted: Prompted


def load(context: Context, settings: Settings) -> Step:
    prompt = read_prompt(settings.prompted.prompt)
    preamble, model = prompt.preamble(settings.prompted.examples), language_model(settings)

    def explain(asked: pl.DataFrame) -> pl.DataFrame:
        questions = requests_of(asked, prompt)
        requests = {key: request for own in questions for key, request in own.items()}
        key_of = {request: key for key, request in reversed(requests.items())}

        def watcher(request: str, text: str) -> None:
            context.watcher(*key_of[request], text)

        found = ask(model, preamble, [list(own.values()) for own in questions], watcher)
        replies = {key: found[request] for key, request in requests.items()}
        for fault, count in Counter(r.fault for r in replies.values() if r.fault).items():
            notify(f"{count} of {len(replies)} replies were {fault}, and are left out")
        return PROPERTIES.of(
            {"seed": 0, "id": id_, "choice": label, "properties": [] if fault else [text]}
            for (id_, label), (text, fault) in replies.items()
        )

    return explain


def language_model(settings: Settings) -> LanguageModel:
    own = settings.prompted
    if own.server:
        from ecqa.prompting.server import ServedModel

        return ServedModel(own.server, own.model, own.max_tokens, own.concurrency)
    from ecqa.prompting.local import LocalModel

    return LocalModel(own.model, own.max_tokens, settings.precision)


def requests_of(asked: pl.DataFrame, prompt: Prompt) -> list[dict[Key, str]]:
    questions = []
    for row in asked.iter_rows(named=True):
        answer = row["choices"][row["labels"].index(row["answer"])]
        choices = zip(row["labels"], row["choices"], right_choices(row), strict=True)
        questions.append(
            {
                (row["id"], label): prompt.request(
                    row["question"], row["choices"], answer, answer if is_right else choice
                )
                for label, choice, is_right in choices
            }
        )
    return questions

"""`ecqa explain`."""

import json
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ecqa.cli.options import Column, Json, columns_of
from ecqa.data.answers import Reading
from ecqa.errors import InputError
from ecqa.explaining.asked import question_of, read_asked
from ecqa.explaining.explainer import Explainer
from ecqa.report.explanations import print_explanations, showing_drafts


def explain(
    question: str | None = None,
    /,
    *,
    choice: Annotated[list[str] | None, Parameter(alias="-c")] = None,
    answer: Annotated[str | None, Parameter(alias="-a")] = None,
    file: Path | None = None,
    column: Column = None,
    answer_is: Reading | None = None,
    model: str | None = None,
    server: str | None = None,
    prompt: Path | None = None,
    max_tokens: int | None = None,
    concurrency: int | None = None,
    system: list[str] | None = None,
    models: Path | None = None,
    as_json: Json = False,
) -> None:
    """Say why the answer is right and each other choice wrong. It needs no training.

    Parameters
    ----------
    question
        The question's text.
    choice
        One choice. Repeat it for each, 2 to 10 times.
    answer
        The right choice, or its label: A for the first.
    file
        Questions in place of the above: JSON, CSV, TSV or Parquet, with `question`, `choices` and
        `answer`, or as data hubs lay them out.
    answer_is
        How to read the answer, where it is ambiguous or an index that starts at 0 or 1.
    model
        A language model in place of the default: a hub name or a folder, or its name on the server.
    server
        The address of an OpenAI-compatible chat API, such as http://localhost:8000/v1. Its key is
        read from OPENAI_API_KEY.
    prompt
        A TOML file of instructions and examples, in place of the default.
    max_tokens
        The most tokens of a reply. On a server, a reasoning model needs thousands.
    concurrency
        The most requests that the server gets at once.
    system
        One for the properties, such as silver-joint, or for the paragraph, such as xgf-ii. Repeat
        it for both. By default xgp-prompted and xgf-prompted; with --models, the best trained.
    models
        A profile's folder. For a trained system, by default the first that is trained of
        data/paper, data/cpu and data/sample.
    """
    if file and not (question or choice or answer):
        asked = read_asked(file, columns_of(column), answer_is)
    elif question and choice and answer and not (file or column):
        asked = [question_of(question, choice, answer, answer_is=answer_is)]
    else:
        raise InputError("give a question with its choices (-c) and --answer, or else a --file")
    explainer = Explainer(
        models,
        system or (),
        model=model,
        server=server,
        prompt=prompt,
        max_tokens=max_tokens,
        concurrency=concurrency,
    )
    with nullcontext() if file or as_json else showing_drafts(asked[0]) as watcher:
        explanations = explainer.explain_all(asked, watcher)
    if as_json:
        records = list(map(asdict, explanations))
        print(json.dumps(records if file else records[0], indent=2))
    else:
        print_explanations(explanations)

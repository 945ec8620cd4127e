"""`ecqa explain`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ecqa.cli.options import Column, Json, columns_of
from ecqa.data.answers import Reading
from ecqa.errors import InputError
from ecqa.explaining.asked import question_of, read_asked
from ecqa.explaining.manifest import find_models
from ecqa.progress import notify
from ecqa.report.explanations import print_explanations


def explain(
    question: str | None = None,
    /,
    *,
    choice: Annotated[list[str] | None, Parameter(alias="-c")] = None,
    answer: Annotated[str | None, Parameter(alias="-a")] = None,
    file: Path | None = None,
    column: Column = None,
    answer_is: Reading | None = None,
    system: list[str] | None = None,
    models: Path | None = None,
    as_json: Json = False,
) -> None:
    """Say why the answer is right and each other choice wrong, with the trained models.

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
    system
        One for the properties, such as silver-dense-topk, or for the paragraph, such as xgf-ii.
        Repeat it for both. By default the linked generators, or else the best that is trained.
    models
        A profile's folder. By default the first that is trained of data/paper, data/cpu and
        data/sample.
    """
    if file and not (question or choice or answer):
        asked = read_asked(file, columns_of(column), answer_is)
    elif question and choice and answer and not (file or column):
        asked = [question_of(question, choice, answer, answer_is=answer_is)]
    else:
        raise InputError("give a question with its choices (-c) and --answer, or else a --file")
    folder, _ = find_models(models)
    notify(f"Loading the models in {folder}")
    # Only now, as torch takes seconds to import.
    from ecqa.explaining.explainer import Explainer

    explanations = Explainer(folder, system or ()).explain_all(asked)
    if as_json:
        records = list(map(asdict, explanations))
        print(json.dumps(records if file else records[0], indent=2))
    else:
        print_explanations(explanations)

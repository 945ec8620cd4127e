"""Write the examples of XGF-II's second step, whose prompts hold XGP's properties."""

import polars as pl

from ecqa.data.splits import in_split
from ecqa.data.tables import ASKED, QUESTIONS
from ecqa.generation.examples import write_examples
from ecqa.generation.templates import free_flow_examples, properties_by_question
from ecqa.models import processes
from ecqa.systems import xgp
from ecqa.systems.step import Context
from stages.paragraphs import read_paragraphs
from stages.stage import Stage


def main(stage: Stage) -> None:
    params, folder = stage.params, stage.folder
    paragraphs, properties = read_paragraphs(folder, "xgf-ii"), {}
    parts = {
        "train": in_split(paragraphs, "train", params.xgf_ii.train_questions),
        "val": in_split(paragraphs, "val", params.generator.val_questions),
    }
    if ids := pl.concat(parts.values())["id"].to_list():
        questions = QUESTIONS.read(folder / "questions.parquet").filter(pl.col("id").is_in(ids))
        # The released splits overlap.
        asked = ASKED.taken_from(questions).unique("id").sort("id")
        decoding = {**stage.declared["decoding"], "seeds": [params.seed]}
        settings = xgp.Settings.model_validate({**stage.declared, "decoding": decoding})
        generated = xgp.load(Context(folder, "xgp", stage.work_key), settings)(asked)
        properties = properties_by_question(generated, "properties")
    processes.disband()
    examples = {split: free_flow_examples(rows, properties) for split, rows in parts.items()}
    write_examples(examples, folder / "examples" / "xgf-ii.parquet")

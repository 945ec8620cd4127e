"""Write a paragraph for every question of the evaluated split."""

from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import EXPLANATIONS, FREE_FLOW, PROPERTIES
from ecqa.generation.predictions import explanations_table
from ecqa.generation.templates import free_flow_examples, properties_by_question
from ecqa.models import processes
from stages.free_flow import read_paragraphs
from stages.generating import generate
from stages.launching import run_shared
from stages.params import Profile


def main(params: Profile, folder: Path, system: str, properties_from: str | None = None) -> None:
    destination = folder / "predictions" / f"{system}.parquet"
    if read_paragraphs(folder, system) is None:
        processes.disband()
        EXPLANATIONS.write(explanations_table([]), destination)
        return

    questions = in_split(FREE_FLOW.read(folder / "free_flow.parquet"), params.eval.split)
    examples = {}
    for seed in params.decoding.seeds:
        properties = None
        if properties_from:
            generated = PROPERTIES.read(folder / "predictions" / f"{properties_from}.parquet")
            properties = properties_by_question(generated.filter(seed=seed), "properties")
        examples[seed] = free_flow_examples(questions, properties)
    model, max_tokens = folder / "models" / system, params.decoding.max_free_flow_tokens
    decoded = generate(params, folder, system, model, examples, max_tokens)
    EXPLANATIONS.write(explanations_table(decoded), destination)


if __name__ == "__main__":
    run_shared(main)

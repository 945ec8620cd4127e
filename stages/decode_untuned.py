"""The control of the paper's Table 14: the pretrained model, given XGF-I's prompt."""

from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import EXPLANATIONS, FREE_FLOW
from ecqa.generation.predictions import explanations_table
from ecqa.generation.templates import free_flow_examples
from stages.generating import generate
from stages.launching import run_shared
from stages.params import Profile

SYSTEM = "control-untuned-free-flow"


def main(params: Profile, folder: Path) -> None:
    free_flow = FREE_FLOW.read(folder / "free_flow.parquet")
    questions = in_split(free_flow, params.eval.split, params.controls.questions)
    examples = dict.fromkeys(params.decoding.seeds, free_flow_examples(questions))
    max_tokens = params.decoding.max_free_flow_tokens
    decoded = generate(params, folder, SYSTEM, params.generator.model, examples, max_tokens)
    EXPLANATIONS.write(explanations_table(decoded), folder / "predictions" / f"{SYSTEM}.parquet")


if __name__ == "__main__":
    run_shared(main)

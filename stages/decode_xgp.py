"""Generate properties for every tuple of the evaluated split."""

from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import PROPERTIES, TUPLES
from ecqa.generation.predictions import properties_table
from ecqa.generation.templates import property_examples
from stages.generating import generate
from stages.launching import run_shared
from stages.params import Profile


def main(params: Profile, folder: Path, system: str) -> None:
    tuples = in_split(TUPLES.read(folder / "tuples.parquet"), params.eval.split)
    examples = dict.fromkeys(params.decoding.seeds, property_examples(tuples))
    model, max_tokens = folder / "models" / system, params.decoding.max_property_tokens
    decoded = generate(params, folder, system, model, examples, max_tokens)
    PROPERTIES.write(properties_table(decoded), folder / "predictions" / f"{system}.parquet")


if __name__ == "__main__":
    run_shared(main)

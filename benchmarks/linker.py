"""Short training runs of the linker, compared on val: `python -m benchmarks.linker cpu`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.comparing import asked_of_val, comparison, run_on_profile, score_on_val
from ecqa.data.splits import in_split
from ecqa.data.tables import QUESTIONS
from ecqa.generation.generator import load_generator
from ecqa.generation.linked.examples import training_examples
from ecqa.generation.tuning import fine_tune
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import find_device
from ecqa.models.hub import locate
from ecqa.systems.step import Context, load_step
from stages.params import Profile

_TRAINED_ON, _SCORED_QUESTIONS = {"train": 1000, "val": 20}, 300


def main(params: Profile, folder: Path) -> None:
    questions, linker = QUESTIONS.read(folder / "questions.parquet"), params.linker
    asked, results = asked_of_val(folder, _SCORED_QUESTIONS), {}
    variants = {
        "as in the profile": (linker.generator, linker.min_overlap),
        "`min_overlap` 0.5": (linker.generator, 0.5),
        "`min_overlap` 0": (linker.generator, 0),
        locate(params.generator.model)[0]: (params.generator, linker.min_overlap),
    }
    for name, (recipe, overlap) in variants.items():
        train, val = (
            training_examples(in_split(questions, *part), overlap) for part in _TRAINED_ON.items()
        )
        generator = load_generator(recipe.model, find_device(params.precision), training=True)
        with TemporaryDirectory() as scratch:
            checkpoint = Checkpoint(Path(scratch), "")
            fine_tune(generator, train, val, recipe, linker, params.seed, checkpoint)
            generator.save(Path(scratch, "models", "linker"))
            links = load_step("links", Context(Path(scratch), "links"), params.model_dump())(asked)
        results[name] = score_on_val(params, folder, links, _SCORED_QUESTIONS)
    print(comparison(results, [results["as in the profile"]] * len(results)))


if __name__ == "__main__":
    run_on_profile(main)

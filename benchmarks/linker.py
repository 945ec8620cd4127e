"""Short training runs of the linker, compared on val: `python -m benchmarks.linker cpu`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.comparing import beside, comparison, score_on_val
from ecqa.data.splits import in_split
from ecqa.data.tables import QUESTIONS
from ecqa.generation.linked.links import claims_of
from stages import train_linker
from stages.decode_links import decode_links
from stages.params import Profile
from stages.run import run

_TRAIN_QUESTIONS, _VAL_QUESTIONS = 1000, 300


def main(params: Profile, folder: Path) -> None:
    claims = claims_of(
        in_split(QUESTIONS.read(folder / "questions.parquet"), "val", _VAL_QUESTIONS)
    )
    generator = params.linker.generator.model_copy(update={"val_questions": 20})
    papers = params.generator.model_copy(update={"val_questions": 20})
    variants: dict[str, dict[str, object]] = {
        "as in the profile": {},
        "`min_overlap` 0.5": {"min_overlap": 0.5},
        "`min_overlap` 0": {"min_overlap": 0},
        params.generator.model: {"generator": papers},
    }
    results = {}
    for name, change in variants.items():
        short = {"train_questions": _TRAIN_QUESTIONS, "generator": generator, **change}
        own = params.model_copy(update={"linker": params.linker.model_copy(update=short)})
        with TemporaryDirectory() as scratch:
            train_linker.main(own, beside(folder, Path(scratch)))
            links = decode_links(own, Path(scratch), claims)
        results[name] = score_on_val(params, folder, links, _VAL_QUESTIONS)
    print(comparison(results, [results["as in the profile"]] * len(results)))


if __name__ == "__main__":
    run(main)

"""What the prompt and the model add, on val: `python -m benchmarks.prompt_variants cpu`.

It leaves each variant's outputs in the profile's folder, under variants/, to be read.
"""

from pathlib import Path

from benchmarks.comparing import asked_of_val, comparison, run_on_profile, score_on_val
from ecqa.data.tables import PROPERTIES
from ecqa.systems.step import Context, load_step
from stages.params import Profile

_QUESTIONS = 60
_PROMPTS = Path(__file__).with_name("prompts")
_SMALLER = "HuggingFaceTB/SmolLM2-1.7B-Instruct@31b70e2e869a7173562077fd711b654946d38674"
_VARIANTS: dict[str, dict[str, object]] = {
    "xgp-prompted": {},
    "why-not": {"prompt": str(_PROMPTS / "why-not.toml")},
    "fact-alone": {"prompt": str(_PROMPTS / "fact-alone.toml")},
    "no-examples": {"examples": 0},
    "smaller-model": {"model": _SMALLER},
}


def main(params: Profile, folder: Path) -> None:
    asked, written, results = asked_of_val(folder, _QUESTIONS), params.model_dump(), {}
    for name, changes in _VARIANTS.items():
        varied = written | {"prompted": written["prompted"] | changes}
        made = load_step("prompted", Context(folder, name), varied)(asked)
        PROPERTIES.write(made, folder / "variants" / f"{name}.parquet")
        results[name] = score_on_val(params, folder, made, _QUESTIONS)
    print(comparison(results, [results["xgp-prompted"]] * len(results)))


if __name__ == "__main__":
    run_on_profile(main)

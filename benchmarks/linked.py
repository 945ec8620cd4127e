"""What each part of the linked generators adds, on val: `python -m benchmarks.linked cpu`.

It reads the profile's trained XGP-W, linker and definitions.
"""

from dataclasses import replace
from pathlib import Path

from benchmarks.comparing import asked_of_val, comparison, run_on_profile, score_on_val
from ecqa.generation.linked.paragraph import Linked, paragraph_of
from ecqa.generation.settings import greedy
from ecqa.systems import linked, xgp
from ecqa.systems.step import Context, load_step
from stages.params import Profile

_QUESTIONS = 400


def main(params: Profile, folder: Path) -> None:
    asked, written = asked_of_val(folder, _QUESTIONS), params.model_dump()
    links = load_step("links", Context(folder, "links"), written)(asked)
    define = linked.load_definer(Context(folder, ""), linked.Settings.model_validate(written))
    defined, sampled = define(asked, links), xgp.Settings.model_validate(written)
    unsampled = sampled.model_copy(update={"sampling": greedy(sampled.sampling.batch_size)})
    properties = {
        "`xgp-w`": xgp.load(Context(folder, "xgp-w"), sampled)(asked),
        "greedy decoding": xgp.load(Context(folder, "xgp-w"), unsampled)(asked),
        "the linker": links,
        "definitions: `xgp-linked`": linked.properties_of(defined),
    }
    paragraphs = {
        "every choice's link": linked.paragraphs_of(defined, _listed),
        "one sentence for all wrong choices": linked.paragraphs_of(defined, _without_definitions),
        "definitions: `xgf-linked`": linked.paragraphs_of(defined),
    }
    for steps in (properties, paragraphs):
        results = {name: score_on_val(params, folder, t, _QUESTIONS) for name, t in steps.items()}
        print(comparison(results, list(results.values())), end="\n\n")


def _listed(choices: list[Linked]) -> str:
    return " ".join(f"{c.link}." for c in sorted(choices, key=lambda c: not c.claim.correct))


def _without_definitions(choices: list[Linked]) -> str:
    return paragraph_of([replace(choice, definition="") for choice in choices])


if __name__ == "__main__":
    run_on_profile(main)

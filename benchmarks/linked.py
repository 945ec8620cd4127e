"""What each part of the linked generators adds, on val: `python -m benchmarks.linked cpu`.

It reads the profile's trained XGP-W, linker and definitions.
"""

from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks.comparing import comparison, score_on_val
from ecqa.data.splits import in_split
from ecqa.data.tables import QUESTIONS, TUPLES
from ecqa.generation.linked.links import claims_of
from ecqa.generation.linked.paragraph import Linked, paragraph_of
from ecqa.generation.predictions import properties_table
from ecqa.generation.templates import property_examples
from stages.compose_linked import linked_by_question, paragraphs_of, properties_of
from stages.decode_links import decode_links
from stages.generating import generate
from stages.params import Profile
from stages.run import run

_QUESTIONS = 400


def main(params: Profile, folder: Path) -> None:
    claims = claims_of(in_split(QUESTIONS.read(folder / "questions.parquet"), "val", _QUESTIONS))
    links = decode_links(params, folder, claims)
    linked = linked_by_question(params, folder, claims, links)
    properties = {
        "`xgp-w`": _xgp_w(params, folder, params.decoding.sampling.top_k),
        "greedy decoding": _xgp_w(params, folder, 1),
        "the linker": links,
        "definitions: `xgp-linked`": properties_of(linked),
    }
    paragraphs = {
        "every choice's link": paragraphs_of(linked, _listed),
        "one sentence for all wrong choices": paragraphs_of(linked, _without_definitions),
        "definitions: `xgf-linked`": paragraphs_of(linked),
    }
    for steps in (properties, paragraphs):
        results = {name: score_on_val(params, folder, t, _QUESTIONS) for name, t in steps.items()}
        print(comparison(results, list(results.values())), end="\n\n")


def _listed(choices: list[Linked]) -> str:
    return " ".join(f"{c.link}." for c in sorted(choices, key=lambda c: not c.claim.correct))


def _without_definitions(choices: list[Linked]) -> str:
    return paragraph_of([replace(choice, definition="") for choice in choices])


def _xgp_w(params: Profile, folder: Path, top_k: int) -> pl.DataFrame:
    sampling = params.decoding.sampling.model_copy(update={"top_k": top_k})
    decoding = params.decoding.model_copy(update={"sampling": sampling})
    examples = property_examples(
        in_split(TUPLES.read(folder / "tuples.parquet"), "val", _QUESTIONS)
    )
    own, model = params.model_copy(update={"decoding": decoding}), folder / "models" / "xgp-w"
    return properties_table(
        generate(own, folder, "ablation", model, {0: examples}, decoding.max_property_tokens)
    )


if __name__ == "__main__":
    run(main)

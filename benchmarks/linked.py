"""What each part of the linked generators adds, on val: `python -m benchmarks.linked cpu`.

It reads the profile's trained XGP-W, linker and definitions.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks.comparing import comparison, score_on_val
from benchmarks.linker import greedy
from ecqa.data.splits import in_split
from ecqa.data.tables import EXPLANATIONS, PROPERTIES, QUESTIONS, TUPLES
from ecqa.generation.linked.links import Claim, agreements, choose_link, claims_of
from ecqa.generation.linked.paragraph import Linked, paragraph_of
from ecqa.generation.predictions import properties_table
from ecqa.generation.templates import property_examples
from stages.compose_linked import linked_by_question
from stages.decode_links import sample_links
from stages.generating import generate
from stages.params import Profile
from stages.run import run

_QUESTIONS = 400


def main(params: Profile, folder: Path) -> None:
    one_run = params.decoding.model_copy(update={"seeds": [0]})
    params = params.model_copy(update={"decoding": one_run})
    claims = claims_of(in_split(QUESTIONS.read(folder / "questions.parquet"), "val", _QUESTIONS))
    samples = sample_links(params, folder, claims)
    linked = linked_by_question(params, folder, claims, samples)
    for steps in (
        _property_steps(params, folder, claims, samples, linked),
        _paragraph_steps(linked),
    ):
        results = {
            name: score_on_val(params, folder, table, _QUESTIONS) for name, table in steps.items()
        }
        print(comparison(results, list(results.values())), end="\n\n")


def _property_steps(
    params: Profile,
    folder: Path,
    claims: Sequence[Claim],
    samples: pl.DataFrame,
    linked: Mapping[str, list[Linked]],
) -> dict[str, pl.DataFrame]:
    samples_of = {(id_, label): texts for _, id_, label, texts in samples.iter_rows()}
    final = {choice.claim: choice.properties for own in linked.values() for choice in own}

    def table_of(write: Callable[[Claim], list[str]]) -> pl.DataFrame:
        return PROPERTIES.of(
            {"seed": 0, "id": c.id, "choice": c.label, "properties": write(c)} for c in claims
        )

    def most_typical(claim: Claim) -> list[str]:
        texts = samples_of[claim.id, claim.label]
        return [max(zip(map(claim.fit, texts), agreements(texts), texts, strict=True))[2]]

    return {
        "`xgp-w`": _xgp_w(params, folder, params.decoding.sampling.top_k),
        "greedy decoding": _xgp_w(params, folder, 1),
        "the linker, greedy": sample_links(greedy(params), folder, claims),
        "the most typical sample that fits": table_of(most_typical),
        "also by overlap with the question": table_of(
            lambda claim: [choose_link(claim, samples_of[claim.id, claim.label])]
        ),
        "definitions: `xgp-linked`": table_of(final.__getitem__),
    }


def _paragraph_steps(linked: Mapping[str, list[Linked]]) -> dict[str, pl.DataFrame]:
    def table_of(write: Callable[[list[Linked]], str]) -> pl.DataFrame:
        return EXPLANATIONS.of(
            {"seed": 0, "id": id_, "explanation": write(own)} for id_, own in linked.items()
        )

    def listed(choices: list[Linked]) -> str:
        return " ".join(f"{c.link}." for c in sorted(choices, key=lambda c: not c.claim.correct))

    return {
        "every choice's link": table_of(listed),
        "one sentence for all wrong choices": table_of(
            lambda own: paragraph_of([replace(choice, definition="") for choice in own])
        ),
        "the answer's definition: `xgf-linked`": table_of(paragraph_of),
    }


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

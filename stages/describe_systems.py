"""Tell `ecqa explain` which systems were trained, in order of merit, and how they decode."""

from itertools import product
from pathlib import Path

import polars as pl

from ecqa.data.files import OMCS_FILE, fact_files
from ecqa.explaining.manifest import MANIFEST_FILE, Linking, Manifest
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    def by_val_loss(*names: str) -> list[str]:
        losses = {
            n: pl.read_csv(folder / "curves" / n / "val.csv")["loss"].to_list() for n in names
        }
        return sorted((name for name in names if losses[name]), key=lambda n: min(losses[n]))

    baselines = map("-".join, product(("dense", "bm25"), ("topk", "air")))
    retrievers = product(("silver", "gold"), ("joint", *baselines))
    sources = ["OMCS"] if (folder / "raw" / OMCS_FILE).exists() else []
    retrieval, decoding = params.retrieval, params.decoding
    manifest = Manifest(
        protocol=params.data.protocol,
        precision=params.precision,
        properties=["xgp-linked", *by_val_loss("xgp", "xgp-w"), *map("-".join, retrievers)],
        free_flow=["xgf-linked", *by_val_loss("xgf-i", "xgf-ii")],
        facts_source=" or ".join(sources + [path.name for path in fact_files(folder / "raw")]),
        depth=retrieval.depth,
        right_k=retrieval.topk.right,
        wrong_k=retrieval.topk.wrong,
        air_vectors=retrieval.air.vectors,
        air_coverage=retrieval.air.coverage,
        air_max_picks=retrieval.air.max_picks,
        joint_depth=params.joint.depth,
        seed=decoding.seeds[0],
        max_property_tokens=decoding.max_property_tokens,
        max_free_flow_tokens=decoding.max_free_flow_tokens,
        linking=Linking(
            **params.links.model_dump(),
            right_support=params.definitions.min_support.right,
            wrong_support=params.definitions.min_support.wrong,
        ),
        **decoding.sampling.model_dump(),
    )
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=2) + "\n")


if __name__ == "__main__":
    run(main)

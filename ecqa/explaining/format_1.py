"""Open an `explainer.json` of format 1, which had one flat list of settings for all systems."""

from collections.abc import Mapping
from typing import Any


def migrated(old: Mapping[str, Any]) -> dict[str, Any]:
    params, steps = _params(old), dict[str, dict[str, Any]]()

    def add(name: str, module: str, *reads: str, needs: str = "", is_system: bool = True) -> None:
        fields = {"module": module, "is_system": is_system, "reads": reads, "params": params}
        steps[name] = {**fields, "needs": [needs] if needs else []}

    add("links", "links", needs="models/linker", is_system=False)
    for name in (*old["properties"], *old["free_flow"]):
        family, *parts = name.split("-")
        if parts == ["linked"]:
            add(name, "linked", "links", needs="models/definitions.parquet")
        elif family in ("xgp", "xgf"):
            add(name, family, *(["xgp"] if name == "xgf-ii" else []), needs=f"models/{name}")
        elif parts == ["joint"]:
            add(name, "joint", needs=f"vectors/joint-{family}")
        else:
            ranker, selector = parts
            corpus = f"vectors/{family}" if ranker == "dense" else f"corpora/{family}.parquet"
            add(f"{family}-{ranker}", ranker, needs=corpus, is_system=False)
            add(name, selector, f"{family}-{ranker}")
    return {"steps": steps, "facts_source": old["facts_source"]}


def _params(old: Mapping[str, Any]) -> dict[str, Any]:
    def kept(source: Mapping[str, Any], *keys: str) -> dict[str, Any]:
        return {key: source[key] for key in keys}

    linking, sides = old["linking"], ("right", "wrong")
    return {
        "precision": old["precision"],
        "data": kept(old, "protocol"),
        "retrieval": {
            "depth": old["depth"],
            "topk": {side: old[f"{side}_k"] for side in sides},
            "air": {key: old[f"air_{key}"] for key in ("vectors", "coverage", "max_picks")},
        },
        "joint": {"depth": old["joint_depth"]},
        "decoding": {
            "seeds": [old["seed"]],
            "sampling": kept(old, "top_k", "top_p", "temperature", "batch_size"),
            **kept(old, "max_property_tokens", "max_free_flow_tokens"),
        },
        "links": kept(linking, "batch_size", "max_tokens"),
        "definitions": {"min_support": {side: linking[f"{side}_support"] for side in sides}},
    }

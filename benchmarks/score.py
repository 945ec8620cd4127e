"""`sts`, `spice` and `meteor` of a real system with an empty cache, against their usual programs.

The peers get each distinct pair once, in order of length. Loading counts on both sides.
"""

import json
import os
import re
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import torch
from pycocoevalcap.meteor.meteor import Meteor as CocoMeteor

from benchmarks.harness import Figures, Setting, run, use_empty_cache
from benchmarks.racing import DEFAULTS, PEERS, Race, apart, timed
from ecqa.data.splits import in_split
from ecqa.models.device import find_device, has_instructions
from ecqa.models.hub import locate
from ecqa.scoring.jars import SPICE_JAR, corenlp_jars
from ecqa.scoring.java import find_java
from ecqa.scoring.matched import similarities
from ecqa.scoring.metrics import Settings, load_metric, load_similarity
from ecqa.scoring.results import evaluate
from ecqa.scoring.similarity import Pair
from ecqa.scoring.stored import stored_system

_OUTPUTS = Path("metrics/cpu/outputs/xgp-linked.parquet")
_QUESTIONS, _METRICS = 200, ("sts", "spice", "meteor")


def main(setting: Setting) -> Figures:
    tuples = in_split(setting.tuples("test"), "test", setting.sized(_QUESTIONS))
    settings = Settings(sts_model=setting.params.score.sts_model, precision=setting.precision)
    # Their download is not timed.
    corenlp_jars()
    with tempfile.TemporaryDirectory() as scratch:
        outputs = pl.read_parquet(_OUTPUTS).join(tuples, on=["id", "choice"], how="semi")
        outputs.write_parquet(path := Path(scratch, "outputs.parquet"))
        system = stored_system(path, tuples, tuples, "corrected")
        found = {(p, r) for row in system.rows for p in row.runs[0] for r in row.references}
        pairs = sorted(found, key=lambda pair: (len(pair[0]) + len(pair[1]), pair))
        use_empty_cache(Path(scratch, "cache"))
        # The peer's imports are not timed either.
        import ecqa.scoring.sts_network  # noqa: F401

        seconds, _ = timed(
            lambda: evaluate(system, {m: load_metric(m, settings) for m in _METRICS})
        )
        scores = (similarities(load_similarity(name, settings), found) for name in _METRICS)
        sts, spice, meteor = (np.array([own[pair] for pair in pairs]) for own in scores)
        spice_seconds, their_spice = timed(partial(_spice, pairs, Path(scratch)))
    meteor_seconds, their_meteor = timed(partial(_meteor, pairs))
    encoders = _cross_encoders(setting, pairs)
    totals = {name: own + spice_seconds + meteor_seconds for name, (own, _) in encoders.items()}
    gaps = {
        name: float(np.abs(np.array(own) - encoders[DEFAULTS][1]).mean())
        for name, own in {"ours": sts, **{n: s for n, (_, s) in encoders.items()}}.items()
    }
    meteor_gap, spice_gap = np.abs(meteor - their_meteor).max(), abs(spice.mean() - their_spice)
    return {
        **Race(seconds, totals, None, {}).figures(len(pairs), "pairs"),
        "pairs": len(pairs),
        "seconds": {
            "ours": round(seconds, 1),
            "spice": round(spice_seconds, 1),
            "meteor": round(meteor_seconds, 1),
            **{name: round(own, 1) for name, (own, _) in encoders.items()},
        },
        "sts_mean_gaps": {name: round(gap, 4) for name, gap in gaps.items()},
        "jar_gap": float(max(meteor_gap, spice_gap)),
        "agree": bool(gaps["ours"] < 0.015 and meteor_gap < 1e-6 and spice_gap < 0.002),
    }


def _cross_encoders(setting: Setting, pairs: list[Pair]) -> dict[str, tuple[float, list[float]]]:
    source, pin = locate(setting.params.score.sts_model)
    variants = {DEFAULTS: ("torch", "float32", 32)}
    if find_device(setting.precision).dtype == torch.bfloat16:
        variants["bf16"] = "torch", "bfloat16", 32
        variants["OpenVINO"] = "openvino", "", 32
    # ONNX Runtime has no switch for instruction sets, so under --avx2 it keeps the newer ones.
    variants["ONNX, int8" + ("" if has_instructions("avx512_vnni") else ", no switch")] = (
        "onnx",
        "",
        16,
    )
    return {
        name: apart(
            "cross_encoder",
            model=source,
            revision=pin,
            folder=str(PEERS / f"sts-{backend}"),
            backend=backend,
            dtype=dtype,
            batch_size=size,
            pairs=pairs,
        )
        for name, (backend, dtype, size) in variants.items()
    }


def _meteor(pairs: list[Pair]) -> list[float]:
    predicted, gold = ({n: [pair[side]] for n, pair in enumerate(pairs)} for side in (0, 1))
    return list(CocoMeteor().compute_score(gold, predicted)[1])


def _spice(pairs: list[Pair], scratch: Path) -> float:
    """The mean, by the program that pycocoevalcap calls. Its file of scores needs Java 14."""
    items = [{"image_id": n, "test": a, "refs": [b]} for n, (a, b) in enumerate(pairs)]
    (scratch / "pairs.json").write_text(json.dumps(items))
    class_path = os.pathsep.join(map(str, [SPICE_JAR, *corenlp_jars()]))
    command = [find_java(), "-Xmx8G", "-XX:+UseParallelGC", "-cp", class_path]
    printed = subprocess.check_output(
        [*command, "edu.anu.spice.SpiceScorer", "pairs.json"], cwd=scratch, text=True
    )
    return float(re.findall(r"f-score:\s+(\S+)", printed)[0])


if __name__ == "__main__":
    run(main)

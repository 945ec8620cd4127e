"""dvc.yaml and params.yaml themselves."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from ecqa.errors import InputError
from stages.params import checked, declared_part, leaves, load_profile, read_profile, restricted

ROOT = Path(__file__).parents[2]
PARAMS = ROOT / "params.yaml"
STAGES = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]


def test_dvc_yaml_is_short_and_each_stage_has_one_code_dep():
    assert len((ROOT / "dvc.yaml").read_text().splitlines()) <= 400
    for name in STAGES.keys() - {"fingerprint"}:
        code, *others = STAGES[name]["deps"]
        assert code.startswith("data/${item.p}/code/")
        assert all(dep.startswith("data/") and "/code/" not in dep for dep in others)


def test_a_stage_that_needs_no_network_imports_no_torch():
    names = {path.stem for path in ROOT.glob("stages/[a-z]*.py")}
    heavy = "train_(?!reranker)|encode|check_|answer$|xgf_ii|resuming|launching|score$"
    light = [f"stages.{name}" for name in names if not re.search(heavy, name)]
    light += [f"ecqa.systems.{name}" for name in ("bm25", "topk", "air", "linked")]
    assert {"stages.fetch", "stages.fingerprint", "stages.train_reranker"} < set(light)
    program = f"import sys, {', '.join(light)}; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


@pytest.mark.parametrize("profile", ["sample", "cpu", "paper"])
def test_a_profile_is_valid_and_pins_its_models(profile):
    written = read_profile(profile, PARAMS)
    checked(profile, written)
    models = [value for path, value in leaves(written) if path.endswith(("model", "vectors"))]
    assert len(models) >= 6
    assert all(re.fullmatch("[^@]+@[0-9a-f]{40}", model) for model in models)


def test_the_paper_profile_is_the_papers():
    paper = load_profile("paper", PARAMS)
    assert paper.ranker.model.startswith("google-bert/bert-base-uncased@")
    assert paper.generator.model.startswith("openai-community/gpt2@")
    assert (paper.ranker.dimensions, paper.data.protocol) == (512, "released")
    assert {step.epochs for step in (paper.ranker, paper.lm, paper.xgp, paper.xgf)} == {5}
    assert len(paper.decoding.seeds) == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_picks", "max_pics", "cpu.retrieval.air.max_pics: unknown parameter"),
        ("epochs: 1", "epochs: 0", "cpu.xgf.epochs: Input should be greater than 0"),
        ("split: test", "split: dev", "cpu.eval.split"),
        ("right: 3", "right: 60", "topk cannot exceed depth"),
        ("seeds: [0]", "seeds: [0, 0]", "cpu.decoding.seeds"),
        ("spice: 0.4", "spize: 0.4", "cpu.score.tau.spize: choose from sts"),
        ("[accept, sts, spice", "[bleu, spice", "cpu.score.metrics.0: choose from"),
        ("cpu:", "gpu:", "'cpu' is not one of sample, gpu, paper"),
    ],
)
def test_a_wrong_parameter_is_named(tmp_path, old, new, message):
    (tmp_path / "params.yaml").write_text(PARAMS.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        checked("cpu", read_profile("cpu", tmp_path / "params.yaml"), ["retrieval.air", ""])


def test_a_new_parameter_must_be_declared_by_a_stage():
    written = read_profile("cpu", PARAMS) | {"toy": {"size": 1}}
    assert checked("cpu", written, ["toy.size"]).seed == 0
    with pytest.raises(InputError, match=r"cpu\.toy: unknown parameter"):
        checked("cpu", written, ["toys"])


def test_a_stage_can_read_only_what_it_declares():
    declared = declared_part(read_profile("cpu", PARAMS), ["seed", "retrieval.topk"])
    assert declared == {"seed": 0, "retrieval": {"topk": {"right": 3, "wrong": 1}}}
    params = restricted(load_profile("cpu", PARAMS), declared)
    assert (params.seed, params.retrieval.topk.right) == (0, 3)
    assert not hasattr(params, "ranker")
    assert not hasattr(params.retrieval, "depth")


def test_a_number_as_dvc_writes_it(tmp_path):
    (tmp_path / "params.yaml").write_text(PARAMS.read_text().replace("0.00002", "3e-05"))
    assert load_profile("paper", tmp_path / "params.yaml").ranker.learning_rate == 3e-5


def test_a_checkout_that_prefers_crlf_gets_the_same_bytes(new_project, tmp_path):
    project = new_project()
    project.commit()
    project.run("git", "clone", "-q", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    for name in ("data/sample/source/ecqa.jsonl", "data/official.yaml", "stages/fetch.py"):
        assert (tmp_path / "clone" / name).read_bytes() == (project.root / name).read_bytes()

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from ecqa.errors import InputError
from stages.params import load_profile
from stages.resuming import resumable

ROOT = Path(__file__).parents[2]
STAGES = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]
code_deps = runpy.run_path(str(Path(__file__).with_name("code_deps.py")))["code_deps"]


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_just_the_modules_that_it_imports(name):
    module = re.match(r"python -m (\S+)", STAGES[name]["cmd"])[1]
    deps, imported = STAGES[name]["deps"], code_deps(module)
    folders = ("ecqa/data", "ecqa/scoring") if "ecqa/scoring/metrics.py" in imported else ()
    assert {dep for dep in deps if dep.startswith("ecqa") and "." not in dep} == set(folders)
    assert {dep for dep in deps if dep.endswith(".py")} == {
        path for path in imported if not path.startswith(folders)
    }


def test_a_stage_that_needs_no_model_does_not_import_torch():
    modules = {re.match(r"python -m (\S+)", stage["cmd"])[1] for stage in STAGES.values()}
    light = [
        name
        for name in modules
        if not re.search(r"train|decode|encode|joint|check_models|\.answer$", name)
    ]
    program = f"import sys, {', '.join(light)}; sys.exit('torch' in sys.modules)"
    assert len(light) > 10
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_the_paper_profile_is_the_papers():
    paper = load_profile("paper", ROOT / "params.yaml")
    assert (paper.ranker.model, paper.ranker.dimensions) == ("google-bert/bert-base-uncased", 512)
    assert (paper.generator.model, paper.data.protocol) == ("openai-community/gpt2", "released")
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
        ("cpu:", "gpu:", "'cpu' is not one of sample, gpu, paper"),
    ],
)
def test_a_wrong_parameter_is_named(tmp_path, old, new, message):
    (tmp_path / "params.yaml").write_text((ROOT / "params.yaml").read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_profile("cpu", tmp_path / "params.yaml")


def test_a_number_as_dvc_writes_it(tmp_path):
    (tmp_path / "params.yaml").write_text(
        (ROOT / "params.yaml").read_text().replace("0.00002", "3e-05")
    )
    assert load_profile("paper", tmp_path / "params.yaml").ranker.learning_rate == 3e-5


def test_a_checkpoint_outlives_a_failure_but_not_other_inputs_or_success(tmp_path):
    with pytest.raises(KeyboardInterrupt), resumable(tmp_path, "stage", "inputs") as checkpoint:
        checkpoint.interval_seconds = 0
        checkpoint.save_if_due(lambda: ({}, "progress"))
        raise KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt), resumable(tmp_path, "stage", "others") as checkpoint:
        assert checkpoint.load() is None
        raise KeyboardInterrupt
    with resumable(tmp_path, "stage", "inputs") as checkpoint:
        assert checkpoint.load() == ({}, "progress")
    assert checkpoint.load() is None

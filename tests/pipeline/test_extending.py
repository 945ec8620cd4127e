"""The recipes of docs/extending.md, followed to the letter."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()
LAST_STAGES = "--single-item", "write_report"


def follow_the_page(project):
    for kind, name, body in re.findall(r"```(python|diff)\n# (\S+)\n(.*?)\n```", PAGE, re.DOTALL):
        if kind == "python":
            (project.root / name).write_text(body)
        else:
            sides = ([s[1:] for s in body.splitlines() if s[0] != other] for other in "+-")
            project.edit(name, *map("\n".join, sides))


def test_a_system_and_a_metric_appear_by_themselves_and_go_when_removed(project):
    before = project.metrics()
    follow_the_page(project)
    project.set({"sample.score.metrics": ["rouge", "jaccard"]})
    assert not [stage for stage in project.stale() if re.match("train|decode", stage)]
    project.repro("score_exact@sample-gold-overlap-topk", "score@sample-silver-bm25-topk")
    project.repro(*LAST_STAGES)
    metrics, tables = project.metrics(), (project.folder / "report/tables.md").read_text()
    assert metrics["gold-overlap-topk"]["exact"] > 0
    assert metrics["silver-bm25-topk"]["jaccard"] > 0
    exact = metrics["gold-overlap-topk"]["exact"]
    assert re.search(rf"\| gold-overlap-topk +\| +\**{exact:.1f}", tables)
    assert " jaccard |" in tables
    assert '"name":"gold-overlap-topk"' in (project.folder / "report/index.html").read_text()
    asked = "What is quiet?", "-c", "library", "-c", "party", "-a", "library"
    explained = project.run("ecqa", "explain", *asked, "--system", "gold-overlap-topk")
    assert re.search(r"\[annotated properties, \d\.00\]", explained)
    scoring = "data/sample/predictions/silver-bm25-topk.parquet", "--references", "data/sample/raw"
    scored = project.run("python", "-m", "ecqa", "score", *scoring, "--metric", "jaccard")
    assert re.search(r"jaccard +\d+\.\d", scored)

    project.edit("dvc.yaml", "gold-overlap-topk, ", "")
    project.repro("fingerprint")
    assert project.repro(*LAST_STAGES) == {"write_report@sample"}
    assert project.metrics().keys() == before.keys()
    assert not list((project.root / "metrics").rglob("*overlap*"))
    assert "gold-overlap-topk" not in (project.folder / "report/index.html").read_text()

"""What the stages now in dvc.yaml have made. The folders may also hold removed stages' files."""

from pathlib import Path

from stages.plan import read_plan
from stages.publishing import Records
from stages.records import read_record
from stages.stage import Stage


def current_records(stage: Stage) -> Records:
    paths = outputs_in(stage, "scores")
    return dict(sorted(item for path in paths for item in read_record(path).items()))


def outputs_in(stage: Stage, kind: str) -> list[Path]:
    outs = (Path(out) for planned in read_plan(stage.folder.name) for out in planned.outs)
    return [out for out in outs if out.parent == stage.folder / kind]

"""Copy or download the input files."""

from pathlib import Path

from ecqa.data.sources import fetch
from stages.blaming import blaming
from stages.stage import Stage


def main(stage: Stage) -> None:
    with blaming(stage, "data.source"):
        fetch(Path(stage.params.data.source), stage.folder / "raw")

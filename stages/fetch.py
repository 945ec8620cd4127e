"""Copy or download the input files."""

from pathlib import Path

from ecqa.data.sources import fetch
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    fetch(Path(params.data.source), folder / "raw")


if __name__ == "__main__":
    run(main)

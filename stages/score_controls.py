"""Score the minor controls on a part of the split, in one process to spare its start."""

from pathlib import Path

from stages import score
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path, *names: str) -> None:
    for name in names:
        score.main(params, folder, f"control-{name}", "part")


if __name__ == "__main__":
    run(main)

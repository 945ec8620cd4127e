"""What the XGF stages do about data without free-flow text. DVC still expects their outputs."""

from pathlib import Path

import polars as pl

from ecqa.data.splits import SPLITS
from ecqa.data.tables import FREE_FLOW
from ecqa.progress import notify


def read_paragraphs(folder: Path, system: str) -> pl.DataFrame | None:
    """The questions that have a gold paragraph; or None, with a notice, if a split has none."""
    paragraphs = FREE_FLOW.read(folder / "free_flow.parquet").filter(pl.col("reference") != "")
    for split in SPLITS:
        if split not in paragraphs["split"]:
            notify(f"{system} is left out: the {split} split has no free-flow text")
            return None
    return paragraphs


def write_no_model(folder: Path, name: str) -> None:
    files = {
        f"models/{name}/left-out": "The data has no free-flow text.\n",
        f"curves/{name}/train.csv": "step,loss\n",
        f"curves/{name}/val.csv": "epoch,loss\n",
    }
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)

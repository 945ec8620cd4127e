"""Write the controls that need no model."""

from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import EXPLANATIONS, PROPERTIES, TUPLES
from ecqa.scoring.controls import free_flow_controls, property_controls
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    tuples = TUPLES.read(folder / "tuples.parquet")
    controls = property_controls(in_split(tuples, params.eval.split), in_split(tuples, "train"))
    for name, predictions in controls.items():
        PROPERTIES.write(predictions, folder / "predictions" / f"{name}.parquet")
    for name, predictions in free_flow_controls(controls).items():
        EXPLANATIONS.write(predictions, folder / "predictions" / f"{name}.parquet")


if __name__ == "__main__":
    run(main)

"""Write the controls that need no model."""

from ecqa.data.splits import in_split
from ecqa.data.subsets import disjoint
from ecqa.data.tables import EXPLANATIONS, PROPERTIES, TUPLES
from ecqa.scoring.controls import free_flow_controls, property_controls
from stages.stage import Stage


def main(stage: Stage) -> None:
    tuples, wanted = TUPLES.read(stage.folder / "tuples.parquet"), stage.params.eval
    evaluated = in_split(tuples, wanted.split, wanted.questions)
    controls = property_controls(evaluated, in_split(disjoint(tuples), "train"))
    for table, own in ((PROPERTIES, controls), (EXPLANATIONS, free_flow_controls(controls))):
        for name, predictions in own.items():
            # The echoes are scored as systems are, and the others together.
            folder = "predictions" if name.startswith("control-echo") else "controls"
            table.write(predictions, stage.folder / folder / f"{name}.parquet")

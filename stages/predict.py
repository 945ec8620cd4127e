"""Take the evaluated questions through one step of a system."""

from pathlib import Path

import polars as pl

from ecqa.data.tables import ASKED, EXPLANATIONS, PROPERTIES, RANKINGS, Table
from ecqa.errors import InputError
from ecqa.systems.step import Context, load_step
from stages.plan import read_plan, steps_in
from stages.stage import Stage


def main(stage: Stage, module: str, name: str) -> None:
    """The step is given the tables of those of its deps that other such stages wrote."""
    steps = steps_in(read_plan(stage.folder.name))
    earlier = [pl.read_parquet(dep, glob=False) for dep in stage.planned.deps if dep in steps]
    step = load_step(module, Context(stage.folder, name, stage.work_key), stage.declared)
    made = step(ASKED.read(stage.folder / "asked.parquet"), *earlier)
    if stage.declared.get("processes", 1) > 1:
        from ecqa.models import processes

        processes.disband()
    table = _table_for(made)
    if table is not RANKINGS:
        made = table.taken_from(made)
        _check_not_empty(made, name)
    table.write(made, Path(stage.planned.outs[0]))


def _table_for(made: pl.DataFrame) -> Table:
    if "candidates" in made.columns:
        return RANKINGS
    return EXPLANATIONS if "explanation" in made.columns else PROPERTIES


def _check_not_empty(predictions: pl.DataFrame, name: str) -> None:
    empty = sum(not output for output in predictions.to_series(-1).to_list())
    if 2 * empty > len(predictions):
        raise InputError(
            f"{name} wrote nothing for {empty} of {len(predictions)} rows. If it is a trained "
            "model, give it more epochs or more data"
        )

"""Fine-tune a generator: from the model among its deps, or else from the pretrained one."""

from pathlib import Path

from ecqa.generation.examples import read_examples
from ecqa.generation.generator import load_generator
from ecqa.generation.tuning import fine_tune
from ecqa.models import processes
from ecqa.models.device import find_device
from ecqa.models.settings import LEFT_OUT
from ecqa.models.training import History
from stages.resuming import resumable, write_curves
from stages.stage import Stage


def main(stage: Stage, name: str, block: str) -> None:
    """`block` has its schedule, and may have a `generator` of its own."""
    params, deps = stage.params, list(map(Path, stage.planned.deps))
    schedule, destination = getattr(params, block), stage.folder / "models" / name
    recipe = schedule.generator if "generator" in stage.declared[block] else params.generator
    examples = next(dep for dep in deps if stage.folder / "examples" in dep.parents)
    train, val = read_examples(examples, "train"), read_examples(examples, "val")
    if not train:
        processes.disband()
        destination.mkdir(parents=True, exist_ok=True)
        (destination / LEFT_OUT).write_text("The data has nothing to train it on.\n")
        write_curves(History(), stage, name)
        return

    start = next((dep for dep in deps if dep.parent == destination.parent), recipe.model)
    device = find_device(params.precision)
    generator = load_generator(start, device, training=True)
    with resumable(stage, name, device) as checkpoint:
        history = fine_tune(generator, train, val, recipe, schedule, params.seed, checkpoint)
        processes.disband()
        generator.save(destination)
        write_curves(history, stage, name)

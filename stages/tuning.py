"""What the generators' training stages share."""

from collections.abc import Sequence
from pathlib import Path

from ecqa.generation.generator import load_generator
from ecqa.generation.settings import Recipe
from ecqa.generation.templates import Example
from ecqa.generation.tuning import fine_tune
from ecqa.models import processes
from ecqa.models.device import find_device
from ecqa.models.hub import revision
from stages.params import Profile, Training
from stages.resuming import resumable, schedule_of, write_curves


def tune(
    params: Profile,
    folder: Path,
    name: str,
    start_from: str | None,
    training: Training,
    train: Sequence[Example],
    val: Sequence[Example],
) -> None:
    """Train the model `name`, from an earlier stage's model or else from the pretrained one."""
    start = folder / "models" / start_from if start_from else params.generator.model
    device = find_device(params.precision)
    generator = load_generator(start, device, training=True)
    recipe = Recipe(**params.generator.model_dump(exclude={"model", "val_questions"}))
    job = train, val, recipe, schedule_of(training), params.seed
    with resumable(folder, name, revision(start), device, job) as checkpoint:
        history = fine_tune(generator, *job, checkpoint)
        processes.disband()
        generator.save(folder / "models" / name)
        write_curves(history, folder, name)

"""Train a dense ranker: the paper's, or the joint retriever's."""

from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import TUPLES
from ecqa.digests import digest
from ecqa.models import processes
from ecqa.models.device import find_device
from ecqa.models.hub import revision
from ecqa.models.training import set_dropout
from ecqa.retrieval.encoder import new_ranker
from ecqa.retrieval.training import hold_out, train_ranker
from stages.launching import run_shared
from stages.params import Profile
from stages.resuming import resumable, schedule_of, write_curves


def main(params: Profile, folder: Path, name: str) -> None:
    settings, seed, device = params.ranker, params.seed, find_device(params.precision)
    tuples = TUPLES.read(folder / "tuples.parquet")
    train, val, same_choice = in_split(tuples, "train"), in_split(tuples, "val"), 1
    if name == "joint-ranker":
        train, _ = hold_out(train, params.joint.ranker.held_out, seed)
        same_choice = params.joint.ranker.same_choice
    ranker = new_ranker(settings.model, settings.dimensions, settings.max_tokens, device, seed)
    set_dropout(ranker, settings.dropout)

    inputs = digest(folder / "tuples.parquet"), len(train), revision(settings.model), settings
    with resumable(folder, name, inputs, same_choice, seed, device) as checkpoint:
        schedule = schedule_of(settings)
        history = train_ranker(ranker, train, val, schedule, device, seed, checkpoint, same_choice)
        processes.disband()
        ranker.save(str(folder / "models" / name), create_model_card=False)
        write_curves(history, folder, name)


if __name__ == "__main__":
    run_shared(main)

"""Train the dense ranker."""

from pathlib import Path

from ecqa.data.splits import in_split
from ecqa.data.tables import TUPLES
from ecqa.models import processes
from ecqa.models.device import find_device
from ecqa.models.hub import digest, revision
from ecqa.models.training import set_dropout
from ecqa.retrieval.encoder import new_ranker
from ecqa.retrieval.training import train_ranker
from stages.launching import run_shared
from stages.params import Profile
from stages.resuming import resumable, schedule_of, write_curves


def main(params: Profile, folder: Path) -> None:
    settings, seed, device = params.ranker, params.seed, find_device(params.precision)
    tuples = TUPLES.read(folder / "tuples.parquet")
    train, val = in_split(tuples, "train"), in_split(tuples, "val")
    ranker = new_ranker(settings.model, settings.dimensions, settings.max_tokens, device, seed)
    set_dropout(ranker, settings.dropout)

    inputs = digest(folder / "tuples.parquet"), revision(settings.model), settings, seed, device
    with resumable(folder, "ranker", inputs) as checkpoint:
        history = train_ranker(ranker, train, val, schedule_of(settings), device, seed, checkpoint)
        processes.disband()
        ranker.save(str(folder / "models" / "ranker"), create_model_card=False)
        write_curves(history, folder, "ranker")


if __name__ == "__main__":
    run_shared(main)

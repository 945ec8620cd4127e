"""Load every pretrained model once, so that a wrong name fails before any training."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ecqa.errors import InputError
from ecqa.generation.generator import load_generator
from ecqa.generation.tuning import freeze_layers
from ecqa.models.device import find_device
from ecqa.retrieval.encoder import load_encoder, new_ranker
from ecqa.retrieval.glove import read_glove
from stages.params import Profile
from stages.run import run


@contextmanager
def blaming(parameter: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{parameter}: {error}") from None


def main(params: Profile, folder: Path) -> None:
    device, ranker, vectors = find_device(), params.ranker, params.retrieval.air.vectors
    with blaming(f"{folder.name}.ranker.model"):
        new_ranker(ranker.model, ranker.dimensions, ranker.max_tokens, device, params.seed)
    with blaming(f"{folder.name}.retrieval.air.vectors"):
        if Path(vectors).is_file():
            read_glove(Path(vectors), ())
        else:
            load_encoder(vectors, device)
    with blaming(f"{folder.name}.generator.model"):
        generator = load_generator(params.generator.model, device)
    with blaming(f"{folder.name}.generator.frozen_layers"):
        freeze_layers(generator, params.generator.frozen_layers)
    for limit in ("max_property_tokens", "max_free_flow_tokens"):
        with blaming(f"{folder.name}.decoding.{limit}"):
            generator.check_room(getattr(params.decoding, limit))
    # The content never changes, so that a passed check reruns nothing after it.
    (folder / "checks").mkdir(parents=True, exist_ok=True)
    (folder / "checks" / "models").write_text("passed\n")


if __name__ == "__main__":
    run(main)

"""Load every pretrained model once, so that a wrong name fails before any training."""

from pathlib import Path

from ecqa.answering.answerer import load_answerer
from ecqa.generation.generator import load_generator
from ecqa.generation.tuning import freeze_layers
from ecqa.models.device import find_device
from ecqa.retrieval.encoder import load_encoder, new_ranker
from ecqa.retrieval.glove import read_glove
from stages.checking import blaming, record_pass
from stages.params import Profile
from stages.run import run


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
    with blaming(f"{folder.name}.linker.generator.model"):
        linker = load_generator(params.linker.generator.model, device)
    with blaming(f"{folder.name}.linker.generator.frozen_layers"):
        freeze_layers(linker, params.linker.generator.frozen_layers)
    with blaming(f"{folder.name}.links.max_tokens"):
        linker.check_room(params.links.max_tokens)
    with blaming(f"{folder.name}.answerer.model"):
        load_answerer(params.answerer.model, device)
    record_pass(folder, "models")


if __name__ == "__main__":
    run(main)

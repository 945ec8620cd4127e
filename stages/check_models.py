"""Load every pretrained model once, so that one that cannot work fails before any training."""

from pathlib import Path

from ecqa.answering.answerer import load_answerer
from ecqa.generation.generator import load_generator
from ecqa.generation.tuning import freeze_layers
from ecqa.models.device import find_device
from ecqa.prompting.language_model import Preamble
from ecqa.prompting.local import LocalModel
from ecqa.retrieval.encoder import load_encoder, new_ranker
from ecqa.retrieval.glove import read_glove
from stages.blaming import blaming
from stages.stage import Stage


def main(stage: Stage) -> None:
    params, device = stage.params, find_device()
    with blaming(stage, "ranker.model"):
        new_ranker(params.ranker.model, 8, params.ranker.max_tokens, device, 0)
    with blaming(stage, "retrieval.air.vectors"):
        if Path(vectors := params.retrieval.air.vectors).is_file():
            read_glove(Path(vectors), ())
        else:
            load_encoder(vectors, device)
    limits = {
        "generator": {
            "decoding.max_property_tokens": params.decoding.max_property_tokens,
            "decoding.max_free_flow_tokens": params.decoding.max_free_flow_tokens,
        },
        "linker.generator": {"links.max_tokens": params.links.max_tokens},
    }
    for block, own in zip(limits, (params.generator, params.linker.generator), strict=True):
        with blaming(stage, f"{block}.model"):
            generator = load_generator(own.model, device)
        with blaming(stage, f"{block}.frozen_layers"):
            freeze_layers(generator, own.frozen_layers)
        for name, tokens in limits[block].items():
            with blaming(stage, name):
                generator.check_room(tokens)
    with blaming(stage, "answerer.model"):
        load_answerer(params.answerer.model, device)
    if not params.prompted.server:
        with blaming(stage, "prompted.model"):
            LocalModel(params.prompted.model, 1).check(Preamble("", ()))

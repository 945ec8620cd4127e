"""Sentence encoders: the dense ranker's network, and the source of AIR's word vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer

from ecqa.models.device import Device
from ecqa.models.hub import loading
from ecqa.progress import notify, track
from ecqa.retrieval.vectors import BLOCK_ROWS, Block


def new_ranker(
    name: str, dimensions: int, max_tokens: int, device: Device, seed: int
) -> SentenceTransformer:
    """A pretrained encoder, mean pooling, and a random dense layer that ends in tanh."""
    torch.manual_seed(seed)
    with loading(name):
        encoder = Transformer(
            name,
            max_seq_length=max_tokens,
            model_kwargs={"attn_implementation": "eager", "dtype": torch.float32},
        )
    width = encoder.get_embedding_dimension()
    dense = Dense(width, dimensions, activation_function=torch.nn.Tanh())
    # An orthogonal start keeps the angles between the pretrained vectors.
    torch.nn.init.orthogonal_(dense.linear.weight)
    torch.nn.init.zeros_(dense.linear.bias)
    modules = [encoder, Pooling(width, "mean"), dense]
    return SentenceTransformer(modules=modules, device=str(device.place))


def load_encoder(name: str | Path, device: Device) -> SentenceTransformer:
    with loading(name):
        return SentenceTransformer(str(name), device=str(device.place))


def tokenize(encoder: SentenceTransformer, texts: Sequence[str]) -> list[list[int]]:
    """Token ids, cut to the encoder's limit. The texts that were cut are counted."""
    limit = encoder.max_seq_length
    encodings = encoder.tokenizer(list(texts), truncation=True, max_length=limit)
    if cut := sum(bool(encoding.overflowing) for encoding in encodings.encodings):
        notify(f"{cut} of {len(texts)} texts were cut to the encoder's {limit} tokens")
    return list(encodings["input_ids"])


def embed(
    encoder: SentenceTransformer, texts: Sequence[list[int]], group_size: int, device: Device
) -> torch.Tensor:
    """Unit vectors for tokenized texts, computed in groups of like length to spare padding."""
    order = np.argsort([len(tokens) for tokens in texts], kind="stable")
    groups = []
    with device.autocast():
        for rows in np.array_split(order, -(-len(texts) // group_size)):
            width, pad = len(texts[rows[-1]]), encoder.tokenizer.pad_token_id
            ids = [texts[row] + [pad] * (width - len(texts[row])) for row in rows]
            lengths = torch.tensor([len(texts[row]) for row in rows])
            features = {
                "input_ids": torch.tensor(ids, device=device.place),
                "attention_mask": (torch.arange(width) < lengths[:, None]).long().to(device.place),
            }
            groups.append(encoder(features)["sentence_embedding"])
    return torch.nn.functional.normalize(torch.cat(groups).float()[np.argsort(order)])


@torch.no_grad()
def encode(encoder: SentenceTransformer, texts: Sequence[str], device: Device) -> Iterator[Block]:
    encoder.eval()
    for start in track(range(0, len(texts), BLOCK_ROWS), "encoding"):
        block = texts[start : start + BLOCK_ROWS]
        yield block, embed(encoder, tokenize(encoder, block), 128, device).cpu().numpy()

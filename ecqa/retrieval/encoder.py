"""Sentence encoders: the dense ranker's network, and the source of AIR's word vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer

from ecqa.digests import digest
from ecqa.models import processes
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import Device
from ecqa.models.hub import loading, locate
from ecqa.progress import notify, track
from ecqa.retrieval.vectors import BLOCK_ROWS, Block, Matrix, shard_path, write_vectors


def new_ranker(
    name: str, dimensions: int, max_tokens: int, device: Device, seed: int
) -> SentenceTransformer:
    """A pretrained encoder, mean pooling, and a random dense layer that ends in tanh."""
    torch.manual_seed(seed)
    source, pin = locate(name)
    model_options = {"attn_implementation": device.training_attention, "dtype": torch.float32}
    with loading(name):
        encoder = Transformer(
            source,
            max_seq_length=max_tokens,
            model_kwargs={"revision": pin, **model_options},
            processor_kwargs={"revision": pin},
            config_kwargs={"revision": pin},
        )
    width = encoder.get_embedding_dimension()
    dense = Dense(width, dimensions, activation_function=torch.nn.Tanh())
    # An orthogonal start keeps the angles between the pretrained vectors.
    torch.nn.init.orthogonal_(dense.linear.weight)
    torch.nn.init.zeros_(dense.linear.bias)
    modules = [encoder, Pooling(width, "mean"), dense]
    return SentenceTransformer(modules=modules, device=str(device.place))


def load_encoder(name: str | Path, device: Device) -> SentenceTransformer:
    source, pin = locate(name)
    with loading(name):
        return SentenceTransformer(source, revision=pin, device=str(device.place))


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
    own = processes.own_share(sorted(range(len(texts)), key=lambda row: len(texts[row])))
    # A process with no share must still take part in the backward pass.
    groups = np.array_split(own or [0], -(-len(own) // group_size) or 1)
    lengths = [torch.tensor([len(texts[row]) for row in rows]) for rows in groups]
    masks = [torch.arange(int(group.max())) < group[:, None] for group in lengths]
    ids = torch.full((sum(mask.numel() for mask in masks),), encoder.tokenizer.pad_token_id)
    ids[torch.cat([mask.flatten() for mask in masks])] = torch.tensor(
        [token for rows in groups for row in rows for token in texts[row]]
    )
    # One look-up for all groups, as each would make a gradient the size of the whole table.
    model: Any = encoder.transformers_model
    words = model.get_input_embeddings()(ids.to(device.place))
    found = []
    with device.autocast():
        for mask, group in zip(masks, words.split([mask.numel() for mask in masks]), strict=True):
            features = {
                "inputs_embeds": group.unflatten(0, mask.shape),
                "attention_mask": mask.long().to(device.place),
            }
            found.append(encoder(features)["sentence_embedding"])
    vectors = torch.nn.functional.normalize(torch.cat(found).float())[: len(own)]
    own_rows = torch.tensor(own, dtype=torch.long, device=device.place)
    placed = vectors.new_zeros(len(texts), vectors.shape[1]).index_copy(0, own_rows, vectors)
    return processes.summed(placed)


@torch.no_grad()
def encode(encoder: SentenceTransformer, texts: Sequence[str], device: Device) -> Iterator[Block]:
    encoder.eval()
    for start in track(range(0, len(texts), BLOCK_ROWS), "encoding"):
        block = texts[start : start + BLOCK_ROWS]
        yield block, embed(encoder, tokenize(encoder, block), 128, device).cpu().numpy()


def encode_all(encoder: SentenceTransformer, device: Device, texts: Sequence[str]) -> Matrix:
    return np.vstack([matrix for _, matrix in encode(encoder, texts, device)])


def encode_to_shards(
    encoder: SentenceTransformer, texts: Sequence[str], device: Device, checkpoint: Checkpoint
) -> Path:
    """The folder, within the checkpoint's, of one file for each block. A killed run keeps them."""
    folder = checkpoint.folder / "shards"
    _, digests = checkpoint.load() or ({}, [])
    if not processes.from_first(lambda: _are_whole(folder, digests)):
        notify(f"{folder} is damaged; starting afresh")
        digests = []
    if done := len(digests):
        notify(f"Resuming after {min(done * BLOCK_ROWS, len(texts))} of {len(texts)} texts")
    elif processes.is_first():
        checkpoint.discard()
        folder.mkdir(parents=True)
    for number, block in enumerate(encode(encoder, texts[done * BLOCK_ROWS :], device), done):
        if processes.is_first():
            write_vectors([block], shard_path(folder, number))
            digests.append(digest(shard_path(folder, number)))
            checkpoint.save(({}, digests))
    return folder


def _are_whole(folder: Path, digests: Sequence[str]) -> bool:
    shards = [shard_path(folder, number) for number in range(len(digests))]
    return [digest(shard) for shard in shards if shard.exists()] == digests

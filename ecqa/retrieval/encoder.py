"""Sentence encoders: the dense ranker's network, and the source of AIR's word vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Normalize, Transformer

from ecqa.digests import digest
from ecqa.models import processes
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import Device
from ecqa.models.pretrained import opening, require_agreement, supporting
from ecqa.progress import notify, track
from ecqa.retrieval.vectors import BLOCK_ROWS, Block, Matrix, shard_path, write_vectors

# Set in a ranker's config.json, so that it is not checked again whenever it is loaded.
_RANKER_MARK = "ecqa_ranker"
_TRIAL_TEXTS = ["fish swim in a deep blue lake", "birds", "Why not?"]


def new_ranker(
    name: str, dimensions: int, max_tokens: int, device: Device, seed: int
) -> SentenceTransformer:
    """A pretrained encoder with its own pooling and prompt, and a random layer that ends in tanh.

    An encoder that declares no pooling, such as BERT, is pooled by the mean.
    """
    torch.manual_seed(seed)
    with opening(name) as (source, pin):
        encoder: Any = _open(source, pin, device, device.training_attention)
        sides = {encoder.prompts.get(side) for side in ("query", "document", "passage", "corpus")}
        if sides - {None, "", _prompt(encoder)}:
            raise ValueError("it has prompts for queries or documents, which a ranker reads alike")
        encoder.max_seq_length, encoder.truncate_dim = max_tokens, None
        dense = Dense(encoder.get_embedding_dimension(), dimensions, True, torch.nn.Tanh())
        # An orthogonal start keeps the angles between the pretrained vectors.
        torch.nn.init.orthogonal_(dense.linear.weight)
        torch.nn.init.zeros_(dense.linear.bias)
        modules = list(encoder)
        if isinstance(modules[-1], Normalize):
            modules.pop()
        ranker = SentenceTransformer(
            modules=[*modules, dense],
            device=str(device.place),
            prompts=encoder.prompts,
            default_prompt_name=encoder.default_prompt_name,
        )
        _require_fidelity(ranker, device)
    setattr(ranker.config, _RANKER_MARK, True)
    return ranker


def load_encoder(name: str | Path, device: Device) -> SentenceTransformer:
    with opening(name) as (source, pin):
        encoder = _open(source, pin, device, None)
        if not hasattr(encoder.config, _RANKER_MARK):
            _require_fidelity(encoder, device)
    return encoder


def _open(
    source: str, pin: str | None, device: Device, attention: str | None
) -> SentenceTransformer:
    options = {"attn_implementation": attention, "dtype": torch.float32}
    encoder = SentenceTransformer(
        source, revision=pin, device=str(device.place), model_kwargs=options
    )
    if not isinstance(encoder[0], Transformer):
        raise ValueError(f"it starts with a {type(encoder[0]).__name__}, not with a transformer")
    return encoder


@torch.no_grad()
def _require_fidelity(encoder: Any, device: Device) -> None:
    with supporting(encoder.config):
        theirs = encoder.encode(_TRIAL_TEXTS, convert_to_tensor=True, normalize_embeddings=True)
        ours = embed(encoder, _token_ids(encoder, _TRIAL_TEXTS)["input_ids"], 8, device.in_fp32())
        require_agreement("vectors", ours, theirs)


def _prompt(encoder: SentenceTransformer) -> str:
    """What the library puts before every text."""
    return encoder.prompts.get(encoder.default_prompt_name or "") or ""


def _token_ids(encoder: SentenceTransformer, texts: Sequence[str]) -> Any:
    prompted = [_prompt(encoder) + text for text in texts]
    return encoder.tokenizer(prompted, truncation=True, max_length=encoder.max_seq_length)


def tokenize(encoder: SentenceTransformer, texts: Sequence[str]) -> list[list[int]]:
    """Token ids, cut to the encoder's limit. The texts that were cut are counted."""
    limit, encodings = encoder.max_seq_length, _token_ids(encoder, texts)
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
    # Some models leave the prompt's tokens out of their pooling.
    prompt = _prompt(encoder)
    prompt_length = encoder.preprocess([""], prompt)["prompt_length"] if prompt else 0
    found = []
    with device.autocast():
        for mask, group in zip(masks, words.split([mask.numel() for mask in masks]), strict=True):
            features = {
                "inputs_embeds": group.unflatten(0, mask.shape),
                "attention_mask": mask.long().to(device.place),
                "prompt_length": prompt_length,
            }
            found.append(encoder(features)["sentence_embedding"][:, : encoder.truncate_dim])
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

"""Sentence encoders: the dense ranker's network, and the source of AIR's word vectors."""

from collections.abc import Iterator, Sequence
from itertools import chain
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
from ecqa.models.pretrained import load_pinned, opening, require_agreement, supporting
from ecqa.progress import notify, track
from ecqa.retrieval.packing import can_pack, packed_states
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
    with opening(name):
        encoder: Any = _open(name, device, device.fastest_attention)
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
        _require_fidelity(ranker, device, trains=True)
    setattr(ranker.config, _RANKER_MARK, True)
    return ranker


def load_encoder(name: str | Path, device: Device) -> SentenceTransformer:
    with opening(name):
        encoder = _open(name, device, None)
        if not hasattr(encoder.config, _RANKER_MARK):
            _require_fidelity(encoder, device, trains=False)
    return encoder


def _open(name: str | Path, device: Device, attention: str | None) -> SentenceTransformer:
    options = {"attn_implementation": attention, "dtype": torch.float32}
    encoder = load_pinned(SentenceTransformer, name, device=str(device.place), model_kwargs=options)
    if not isinstance(encoder[0], Transformer):
        raise ValueError(f"it starts with a {type(encoder[0]).__name__}, not with a transformer")
    return encoder


def _require_fidelity(encoder: Any, device: Device, trains: bool) -> None:
    with supporting(encoder.config):
        theirs = encoder.encode(_TRIAL_TEXTS, convert_to_tensor=True, normalize_embeddings=True)
        tokens = _token_ids(encoder, _TRIAL_TEXTS)["input_ids"]
        for training in (False, True) if trains else (False,):
            with torch.set_grad_enabled(training):
                ours = embed(encoder, tokens, 8, device.in_fp32())
            require_agreement("vectors", ours.detach(), theirs)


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
    share = [texts[row] for row in own or [0]]
    # Some models leave the prompt's tokens out of their pooling.
    prompt = _prompt(encoder)
    prompt_length = encoder.preprocess([""], prompt)["prompt_length"] if prompt else 0
    with device.autocast():
        if torch.is_grad_enabled() and can_pack(encoder.transformers_model):
            states, mask = packed_states(encoder.transformers_model, share, device)
            groups = [{"token_embeddings": states, "attention_mask": mask}]
            rest = torch.nn.Sequential(*list(encoder)[1:])
        else:
            groups, rest = _padded_groups(encoder, share, group_size, device), encoder
        found = [
            rest({**own, "prompt_length": prompt_length})["sentence_embedding"] for own in groups
        ]
    vectors = torch.cat(found)[: len(own), : encoder.truncate_dim].float()
    own_rows = torch.tensor(own, dtype=torch.long, device=device.place)
    placed = vectors.new_zeros(len(texts), vectors.shape[1])
    return processes.summed(placed.index_copy(0, own_rows, torch.nn.functional.normalize(vectors)))


def _padded_groups(
    encoder: SentenceTransformer, texts: Sequence[list[int]], size: int, device: Device
) -> list[dict[str, torch.Tensor]]:
    lengths = torch.tensor([len(text) for text in texts]).tensor_split(-(-len(texts) // size))
    masks = [torch.arange(int(group.max())) < group[:, None] for group in lengths]
    ids = torch.full((sum(mask.numel() for mask in masks),), encoder.tokenizer.pad_token_id)
    ids[torch.cat([mask.flatten() for mask in masks])] = torch.tensor(list(chain(*texts)))
    # One look-up for all groups, as each would make a gradient the size of the whole table.
    model: Any = encoder.transformers_model
    words = model.get_input_embeddings()(ids.to(device.place))
    return [
        {
            "inputs_embeds": group.unflatten(0, mask.shape),
            "attention_mask": mask.long().to(device.place),
        }
        for mask, group in zip(masks, words.split([mask.numel() for mask in masks]), strict=True)
    ]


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

"""Train the dense ranker with the multiple negatives ranking (MNR) loss."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import polars as pl
import torch
from sentence_transformers import SentenceTransformer

from ecqa.models.checkpoints import Checkpoint
from ecqa.models.device import Device
from ecqa.models.settings import Schedule
from ecqa.models.training import History, fit
from ecqa.retrieval.encoder import embed, tokenize
from ecqa.retrieval.queries import queries_of

# sentence-transformers' default factor on cosines.
_SCALE = 20
_GROUP_SIZE = 32


@dataclass(frozen=True)
class Pair:
    query: str
    gold: str
    all_gold: frozenset[str]
    choice: str = ""


def train_ranker(
    ranker: SentenceTransformer,
    train: pl.DataFrame,
    val: pl.DataFrame,
    schedule: Schedule,
    device: Device,
    seed: int,
    checkpoint: Checkpoint,
    same_choice: int = 1,
) -> History:
    """Up to `same_choice` queries about one choice share a batch, as hard negatives."""
    train_pairs, val_pairs = pairs_by_query(train), pairs_by_query(val)
    pairs = [pair for group in train_pairs + val_pairs for pair in group]
    texts = sorted({text for pair in pairs for text in (pair.query, pair.gold)})
    tokens_of = dict(zip(texts, tokenize(ranker, texts), strict=True))

    def loss_of(batch: Sequence[Pair]) -> torch.Tensor:
        distinct = sorted({text for pair in batch for text in (pair.query, pair.gold)})
        vectors = embed(ranker, [tokens_of[text] for text in distinct], _GROUP_SIZE, device)
        row_of = {text: row for row, text in enumerate(distinct)}
        queries = vectors[[row_of[pair.query] for pair in batch]]
        return mnr_loss(queries, vectors[[row_of[pair.gold] for pair in batch]], batch)

    val_batches = _batches(val_pairs, schedule.batch_size, 1, random.Random(0))
    return fit(
        ranker,
        lambda chance: _batches(train_pairs, schedule.batch_size, same_choice, chance),
        loss_of,
        lambda: fmean(loss_of(batch).item() for batch in val_batches),
        schedule,
        seed,
        checkpoint,
    )


def pairs_by_query(tuples: pl.DataFrame) -> list[list[Pair]]:
    queries, gold_of = queries_of(tuples), dict[str, set[str]]()
    choice_of = dict(zip(queries, tuples["choice_text"], strict=True))
    for query, references in zip(queries, tuples["references"].to_list(), strict=True):
        gold_of.setdefault(query, set()).update(references)
    return [
        [Pair(query, text, frozenset(gold), choice_of[query]) for text in sorted(gold)]
        for query, gold in gold_of.items()
    ]


def mnr_loss(
    queries: torch.Tensor, properties: torch.Tensor, batch: Sequence[Pair]
) -> torch.Tensor:
    """Each pair's property against the batch's others, leaving out those that are also gold."""
    is_gold = torch.tensor([[other.gold in pair.all_gold for other in batch] for pair in batch])
    also_gold = is_gold.fill_diagonal_(False).to(queries.device)
    logits = (_SCALE * queries @ properties.T).masked_fill(also_gold, -torch.inf)
    return torch.nn.functional.cross_entropy(logits, torch.arange(len(batch), device=logits.device))


def _batches(
    groups: Sequence[list[Pair]], size: int, same_choice: int, chance: random.Random
) -> list[list[Pair]]:
    """A query's pairs stay together, so that it is encoded once for all of them."""
    groups = chance.sample(groups, len(groups))
    if same_choice > 1:
        by_choice: dict[str, list[list[Pair]]] = {}
        for group in filter(None, groups):
            by_choice.setdefault(group[0].choice, []).append(group)
        runs = [
            alike[start : start + same_choice]
            for alike in by_choice.values()
            for start in range(0, len(alike), same_choice)
        ]
        groups = [group for run in chance.sample(runs, len(runs)) for group in run]
    pairs = [pair for group in groups for pair in group]
    return [pairs[start : start + size] for start in range(0, len(pairs), size)]

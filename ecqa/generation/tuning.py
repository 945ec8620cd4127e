"""Fine-tune a generator on examples, keeping the epoch with the best val perplexity."""

import random
from collections.abc import Sequence

import torch

from ecqa.errors import InputError
from ecqa.generation.examples import Example
from ecqa.generation.loss import summed_loss
from ecqa.generation.model import Encoded, Generator
from ecqa.generation.packing import batches_of, count_labels, pack
from ecqa.generation.settings import Recipe
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.settings import Schedule
from ecqa.models.training import History, fit, set_dropout


def fine_tune(
    generator: Generator,
    train: Sequence[Example],
    val: Sequence[Example],
    recipe: Recipe,
    schedule: Schedule,
    seed: int,
    checkpoint: Checkpoint,
) -> History:
    train_examples, val_examples = generator.encode(train), generator.encode(val)
    targets_only = recipe.loss == "targets"
    set_dropout(generator.model, recipe.dropout)
    freeze(generator, recipe)
    earlier_vocabulary = generator.vocabulary or []
    val_vocabulary = generator.vocabulary = None
    if recipe.vocabulary == "seen":
        generator.vocabulary = sorted(tokens_in(train_examples).union(earlier_vocabulary))
        val_vocabulary = sorted(tokens_in(val_examples).union(generator.vocabulary))

    packs = pack(train_examples, schedule.batch_size)
    train_loss = summed_loss(generator, generator.vocabulary, targets_only)
    # Batches differ in length, so one divisor for all gives every token the same weight.
    batches = len(batches_of(packs, schedule.batch_size, random.Random(0)))
    labels_per_batch = count_labels(train_examples, targets_only) / batches

    def val_loss() -> float:
        loss_of = summed_loss(generator, val_vocabulary, targets_only)
        val_packs = pack(val_examples, schedule.batch_size)
        val_batches = batches_of(val_packs, schedule.batch_size, random.Random(0))
        total = sum(loss_of(batch).item() for batch in val_batches)
        return total / count_labels(val_examples, targets_only)

    return fit(
        generator.model,
        lambda chance: batches_of(packs, schedule.batch_size, chance),
        lambda batch: train_loss(batch) / labels_per_batch,
        val_loss,
        schedule,
        seed,
        checkpoint,
    )


def freeze(generator: Generator, recipe: Recipe) -> None:
    freeze_layers(generator, recipe.frozen_layers)
    if recipe.vocabulary == "seen":
        _freeze_embeddings(generator.model, generator.model.get_output_embeddings())


def freeze_layers(generator: Generator, count: int) -> None:
    """If the embeddings are frozen too, the backward pass stops above these lowest layers."""
    layers = generator.layers
    if count >= len(layers):
        raise InputError(f"cannot freeze {count} of the model's {len(layers)} layers")
    layers[:count].requires_grad_(False)


def _freeze_embeddings(model: torch.nn.Module, head: torch.nn.Module) -> None:
    for module in model.modules():
        if module is head or isinstance(module, torch.nn.Embedding):
            module.requires_grad_(False)


def tokens_in(examples: Sequence[Encoded]) -> set[int]:
    # A sequence's first token is never predicted, and <BOS> starts out equal to <EOS>.
    return {token for e in examples for token in (e.opening + e.prompt + e.target)[1:]}

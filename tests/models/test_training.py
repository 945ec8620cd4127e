import pytest
import torch
from safetensors.torch import save

from ecqa.errors import InputError
from ecqa.models.checkpoints import Checkpoint
from ecqa.models.settings import Schedule
from ecqa.models.training import fit

INPUTS = torch.randn(6, 8, 4, generator=torch.Generator().manual_seed(0))


def train(checkpoint, die_at=None, val_losses=None, scale=1.0):
    """The trained weights, the history, and how many steps this call took."""
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Dropout(0.2), torch.nn.Linear(4, 1))
    steps, at_epoch_end = [], []

    def loss_of(batch):
        if len(steps) == die_at:
            raise KeyboardInterrupt
        steps.append(batch)
        return scale * model(batch[0]).pow(2).mean()

    def val_loss():
        at_epoch_end.append(model[1].weight.clone())
        return val_losses.pop(0) if val_losses else model(INPUTS).pow(2).mean().item()

    def batches(chance):
        return [[INPUTS[row]] for row in chance.sample(range(6), 6)]

    history = fit(
        model,
        batches,
        loss_of,
        val_loss,
        Schedule(epochs=3, batch_size=8, learning_rate=0.05, warmup_steps=2),
        0,
        checkpoint,
    )
    return model[1].weight, history, len(steps), at_epoch_end


@pytest.mark.parametrize("die_at", [2, 6, 10])
def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, die_at):
    weights, history, steps, _ = train(Checkpoint(tmp_path / "whole", "key"))
    with pytest.raises(KeyboardInterrupt):
        train(Checkpoint(tmp_path, "key", interval_seconds=0), die_at)
    resumed, resumed_history, resumed_steps, _ = train(Checkpoint(tmp_path, "key"))
    assert resumed_steps == steps - die_at
    assert torch.equal(resumed, weights)
    assert resumed_history == history


def test_a_checkpoint_of_other_inputs_is_ignored(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(Checkpoint(tmp_path, "key", interval_seconds=0), die_at=10)
    assert train(Checkpoint(tmp_path, "other key"))[2] == 18


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[:40],
        lambda whole: whole[:-4],
        lambda whole: whole[:-16] + bytes(16),
        lambda whole: whole.replace(b'"step\\": 10', b'"step\\": 11'),
        lambda whole: whole.replace(b"weight/0", b"weight/7"),
        lambda whole: save({"weight/0": INPUTS}),
    ],
    ids=["empty", "no header", "cut short", "zeroed", "progress", "names", "no notes"],
)
def test_a_damaged_checkpoint_starts_afresh_and_says_so(tmp_path, capsys, damage):
    with pytest.raises(KeyboardInterrupt):
        train(Checkpoint(tmp_path, "key", interval_seconds=0), die_at=10)
    [file] = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert train(Checkpoint(tmp_path, "key"))[2] == 18
    assert f"{file} is damaged; starting afresh" in capsys.readouterr().err


def test_the_best_epoch_is_kept(tmp_path):
    weights, _, _, at_epoch_end = train(Checkpoint(tmp_path, "key"), val_losses=[2.0, 1.0, 3.0])
    assert torch.equal(weights, at_epoch_end[1])
    assert not torch.equal(weights, at_epoch_end[2])


def test_divergence_is_an_error(tmp_path):
    with pytest.raises(InputError, match="diverged"):
        train(Checkpoint(tmp_path, "key"), scale=float("nan"))

import os
import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from ecqa.models.device import Device
from ecqa.models.int8 import FINE_INPUTS, FINE_WEIGHTS, Int8Linear, to_int8

CPU = Device(torch.device("cpu"), torch.float32)
pytestmark = pytest.mark.skipif(not CPU.infers_in_int8("auto"), reason="int8 needs x86")

EXTREMES = """
import torch
from ecqa.models.int8 import FINE_INPUTS, FINE_WEIGHTS, Int8Linear
# Whole numbers and an odd width, which no rotation mixes: only the sums could differ.
torch.manual_seed(0)
for limits in (FINE_INPUTS, FINE_WEIGHTS):
    weights, inputs = (limit * torch.randn(16, 255).sign() for limit in limits)
    layer = Int8Linear(weights.to(torch.int8), torch.ones(16), None, limits)
    assert torch.equal(layer(inputs), inputs @ weights.T)
print(True)
"""


def error(ours, exact):
    return ((ours - exact).norm() / exact.norm()).item()


@given(st.integers(8, 200), st.integers(8, 70), st.booleans(), st.sampled_from([1e-6, 1, 1e6]))
@torch.no_grad()
def test_a_layer_of_any_shape_is_close_to_fp32(inputs, outputs, bias, size):
    torch.manual_seed(0)
    layer, rows = nn.Linear(inputs, outputs, bias), size * torch.randn(2, 5, inputs)
    for limits in (FINE_INPUTS, FINE_WEIGHTS):
        assert error(Int8Linear.of(layer, limits)(rows), layer(rows)) < 0.03


@torch.no_grad()
def test_the_rotation_keeps_an_outlier_from_drowning_the_other_inputs():
    def error_at(width):
        torch.manual_seed(0)
        layer, rows = nn.Linear(width, 64, bias=False), torch.randn(9, width)
        rows[:, 3] = 50
        return error(Int8Linear.of(layer)(rows), layer(rows))

    # An odd width cannot be rotated.
    assert error_at(512) < error_at(511) / 2


@torch.no_grad()
def test_a_row_does_not_depend_on_its_batch():
    torch.manual_seed(0)
    layer = Int8Linear.of(nn.Linear(96, 40))
    rows = torch.randn(30, 96) * torch.logspace(-3, 3, 30)[:, None]
    torch.testing.assert_close(layer(rows[4:9]), layer(rows)[4:9], rtol=1e-6, atol=0)


def test_zeros_give_the_bias_and_the_inputs_stay_as_they_were():
    layer, rows = nn.Linear(33, 4), torch.cat([torch.zeros(1, 33), torch.ones(1, 33)])
    assert torch.equal(Int8Linear.of(layer)(rows)[0], layer.bias)
    assert rows.sum() == 33


@torch.no_grad()
def test_nested_layers_are_replaced():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(32, 64), nn.Sequential(nn.GELU(), nn.Linear(64, 8)))
    exact = model(rows := torch.randn(7, 32))
    to_int8(model)
    assert not any(isinstance(layer, nn.Linear) for layer in model.modules())
    assert error(model(rows), exact) < 0.03


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_a_tensor_that_changed_in_place_is_read_anew(mode):
    layer = Int8Linear.of(nn.Linear(32, 8, bias=False))
    with mode():
        first = layer(rows := torch.randn(3, 32))
        torch.testing.assert_close(layer(rows.mul_(2)), 2 * first)


def test_the_largest_products_do_not_overflow_without_vnni():
    environment = {**os.environ, "ONEDNN_MAX_CPU_ISA": "AVX2"}
    assert subprocess.check_output([sys.executable, "-c", EXTREMES], env=environment) == b"True\n"

import lightgbm
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecqa.errors import InputError
from ecqa.retrieval.joint.reranker import Reranker
from ecqa.retrieval.joint.trees import Trees

NAMES = ["first", "second", "third"]


def trained(seed, leaves=7, rows=200):
    """Few rows give trees of one leaf, and rounding gives values that lie on a threshold."""
    chance = np.random.default_rng(seed)
    table = chance.normal(size=(rows, 3)).round(1).astype(np.float32)
    labels = table[:, 0] * table[:, 1] + chance.normal(size=rows) > 0
    options = {"objective": "binary", "num_leaves": leaves, "verbosity": -1, "num_threads": 1}
    return lightgbm.train(options, lightgbm.Dataset(table, labels, feature_name=NAMES), 8), table


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(2, 40), st.sampled_from([10, 50, 400]))
def test_chances_are_lightgbms(seed, leaves, rows):
    booster, table = trained(seed, leaves, rows)
    chances = Trees.parse(booster.model_to_string()).chances(dict(zip(NAMES, table.T, strict=True)))
    np.testing.assert_allclose(chances, booster.predict(table), atol=1e-12)


def test_a_model_saved_with_crlf_opens_and_a_cut_one_is_named(tmp_path):
    booster, table = trained(0)
    for name in ("alone.txt", "together.txt"):
        (tmp_path / name).write_text(booster.model_to_string(), newline="\r\n")
    chances = Reranker.load(tmp_path).alone.chances(dict(zip(NAMES, table.T, strict=True)))
    np.testing.assert_allclose(chances, booster.predict(table))
    (tmp_path / "alone.txt").write_text(booster.model_to_string()[:1500])
    with pytest.raises(InputError, match="won't load: it is not a whole"):
        Reranker.load(tmp_path)

import numpy as np
import pytest

from ecqa.errors import InputError
from ecqa.retrieval.air import Air
from ecqa.retrieval.glove import read_glove

VECTORS = {
    "sofa": np.array([1, 0], np.float32),
    "couch": np.array([0.96, 0.28], np.float32),
    "chair": np.array([0.8, 0.6], np.float32),
}


def select(query, candidates, max_picks=7):
    corpus = [*candidates, *["filler"] * 50]
    return Air(corpus, VECTORS, 0.95, max_picks).select(query, candidates)


def test_picks_until_the_query_is_covered():
    candidates = ["a dog barks", "fish swim", "cats purr on a couch", "a sofa"]
    assert select("the cat sofa dog", candidates) == ["cats purr on a couch", "a dog barks"]


def test_a_pick_that_covers_nothing_new_is_left_out():
    assert select("cat sofa", ["a chair", "a cat on a chair"]) == ["a cat on a chair"]


def test_the_last_picks_terms_join_a_query_of_one_term():
    candidates = ["dogs bark", "cats chase fish", "dogs chase"]
    assert select("cat fish dog", candidates) == ["cats chase fish", "dogs chase"]


def test_stops_at_the_limit():
    assert select("cat dog fish", ["cat", "dog", "fish"], max_picks=2) == ["cat", "dog"]


def test_without_terms_the_rankers_first_stands():
    assert select("is it", ["it is", "a cat"]) == ["it is"]


def test_glove_file(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text("3 2\ncat 3 4\n. . . 1 0\ndog 1 0\n")
    words, vectors = read_glove(path, ["cat", "fish"])
    assert words == ["cat"]
    np.testing.assert_allclose(vectors, [[0.6, 0.8]])
    path.write_text("cat 3 4\ndog 1\n")
    with pytest.raises(InputError, match=r"glove\.txt:2"):
        read_glove(path, ["cat"])

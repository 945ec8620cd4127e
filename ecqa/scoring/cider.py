"""Plain CIDEr (Vedantam et al., 2015), divided by 10, with COCO val2014's document frequencies."""

import json
import math
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache

import polars as pl

from ecqa.scoring.cache import cached
from ecqa.scoring.jars import SPICE_JAR
from ecqa.scoring.similarity import Pair

_IMAGES = 40_504
_ORDERS = range(1, 5)
# Like COCO's tokenizer, split off clitics keep numbers whole, and drop punctuation.
_TOKEN = re.compile(
    r"(?:(?<!\S)-)?\d+(?:[.,:/]\d+)+|(?<!\S)-\d+"
    r"|\w+(?=n't\b)|n't\b|(?<=\w)'(?:s|m|d|re|ve|ll)\b|can(?=not\b)|\w+(?:-\w+)*"
)


class Cider:
    signature = "cider|variant:plain|df:coco-val2014|version:2"

    def score(self, pairs: Collection[Pair]) -> Mapping[Pair, float]:
        return {pair: _mean_cosine(pair) for pair in sorted(pairs)}


def _mean_cosine(pair: Pair) -> float:
    cosines = (
        sum(weight * reference.get(ngram, 0) for ngram, weight in predicted.items())
        for predicted, reference in zip(*map(_unit_vectors, pair), strict=True)
    )
    return min(1.0, sum(cosines) / len(_ORDERS))


@lru_cache(4096)
def _unit_vectors(text: str) -> list[dict[str, float]]:
    """One tf-idf vector for each length of n-gram."""
    frequency, tokens, vectors = _document_frequencies(), _TOKEN.findall(text), []
    for order in _ORDERS:
        weights = {
            ngram: count * math.log(_IMAGES / frequency.get(ngram, 1))
            for ngram, count in Counter(_ngrams(tokens, order)).items()
        }
        norm = math.hypot(*weights.values())
        vectors.append({ngram: weight / norm for ngram, weight in weights.items()})
    return vectors


def _ngrams(tokens: Sequence[str], order: int) -> Iterable[str]:
    return map(" ".join, zip(*(tokens[start:] for start in range(order)), strict=False))


@cache
def _document_frequencies() -> dict[str, int]:
    member = "coco/annotations/captions_val2014.json"
    return cached(Cider.signature, [member], lambda _: [(member, _count_images(member))])[member]


def _count_images(member: str) -> dict[str, int]:
    """For each n-gram in the captions of several images, the number of images."""
    with zipfile.ZipFile(SPICE_JAR) as jar:
        annotations = json.loads(jar.read(member))["annotations"]
    captions = pl.DataFrame(
        {
            "image": [annotation["image_id"] for annotation in annotations],
            "word": [annotation["caption"].lower() for annotation in annotations],
        }
    )
    words = captions.with_row_index("caption").with_columns(pl.col("word").str.extract_all(r"\S+"))
    words = words.explode("word").drop_nulls()
    # No token spans a space, so each distinct word is split once.
    distinct = words["word"].unique()
    splits = pl.DataFrame([distinct, pl.Series("token", list(map(_TOKEN.findall, distinct)))])
    tokens = words.join(splits, "word", maintain_order="left").explode("token").drop_nulls()
    images: dict[str, int] = {}
    for order in _ORDERS:
        ngram = pl.concat_str([pl.col("token").shift(-n) for n in range(order)], separator=" ")
        in_one_caption = pl.col("caption") == pl.col("caption").shift(1 - order)
        found = tokens.select("image", ngram=pl.when(in_one_caption).then(ngram)).drop_nulls()
        counts = found.unique()["ngram"].value_counts()
        images.update(counts.filter(pl.col("count") > 1).iter_rows())
    return images

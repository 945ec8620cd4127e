"""Word vectors from a text file in GloVe's format: a word and its numbers on each line."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from ecqa.data.lines import read_lines
from ecqa.errors import InputError
from ecqa.retrieval.vectors import Block


def read_glove(path: Path, terms: Collection[str] | None) -> Block:
    """Unit vectors for those of the terms that the file has, or with None for all its words."""
    wanted, found, width = set(terms or ()), {}, 0
    for where, line in read_lines(path):
        fields = line.replace("\t", " ").rstrip().split(" ")
        if not width and len(fields) == 2 and all(map(str.isdigit, fields)):
            continue  # word2vec's header: the number of words, and their width
        width = width or len(fields) - 1
        if not 0 < width < len(fields):
            raise InputError(f"{where}: expected a word and {width or 'its'} numbers")
        # A few of GloVe's words hold spaces.
        word = " ".join(fields[:-width])
        try:
            vector = np.array(fields[-width:], np.float32)
        except ValueError:
            raise InputError(f"{where}: expected a word and {width} numbers") from None
        if (terms is None or word in wanted) and vector.any():
            found[word] = vector / np.linalg.norm(vector)
    if not width or (wanted and not found):
        raise InputError(f"{path}: it has a vector for none of the terms")
    return list(found), np.array(list(found.values()), np.float32).reshape(len(found), width)

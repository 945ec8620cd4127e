"""A fact for a choice, found without knowing whether the choice is right."""

from collections.abc import Collection, Iterable
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from ecqa.data.terms import terms_of
from ecqa.data.text import clean


class Facts:
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = sorted(set(texts))
        weighting = TfidfVectorizer(analyzer=terms_of)
        self._by_text = weighting.fit_transform(self._texts)
        self._by_term, self._column = self._by_text.tocsc(), weighting.vocabulary_
        self._rarity = weighting.idf_

    def about(
        self, choices: Iterable[str], question: str, unseen: Collection[str] = ()
    ) -> list[str]:
        """Of the texts with all of a choice's terms, the nearest to the question by tf-idf."""
        asked = [self._column[term] for term in terms_of(clean(question)) if term in self._column]
        query = np.zeros(len(self._column))
        query[asked] = self._rarity[asked]
        return [self._nearest(choice, query, unseen) for choice in choices]

    def _nearest(self, choice: str, query: NDArray[np.float64], unseen: Collection[str]) -> str:
        columns = [self._column.get(term) for term in terms_of(clean(choice))]
        if not columns or None in columns:
            return ""
        starts, holders = self._by_term.indptr, self._by_term.indices
        rows = reduce(np.intersect1d, (holders[starts[c] : starts[c + 1]] for c in columns))
        order = np.argsort(-(self._by_text[rows] @ query), kind="stable")
        return next((text for row in rows[order] if (text := self._texts[row]) not in unseen), "")

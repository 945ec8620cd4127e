"""What the reranker knows of a pair of a choice and a text, by name."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ecqa.data.negation import is_negated
from ecqa.data.stems import stem
from ecqa.retrieval.joint.candidates import Pool

Column = NDArray[np.floating]
Features = dict[str, Column]

_ABOUT_THE_QUESTION = re.compile(r"\b(options?|answer|question|other|above|here|given)\b")


def stems_of(text: str) -> list[str]:
    return [stem(word) for word in text.split()]


def ranker_features(pool: Pool) -> Features:
    """The two rankers' scores, and the text's length and negation."""
    texts, choices = pool.pair_texts, pool.pair_choices
    return {
        "correct": np.array(pool.correct, float)[choices],
        "question_length": np.full(len(texts), len(pool.question.split()), float),
        "length": np.array([len(text.split()) for text in pool.texts], float)[texts],
        "negated": _holds(is_negated, pool)[texts],
        "about_the_question": _holds(_ABOUT_THE_QUESTION.search, pool)[texts],
        "question_cosine": pool.question_cosines[texts],
        "choice_cosine": pool.choice_cosines[texts, choices],
        **with_standing("cosine", pool.query_cosines[texts, choices], pool),
        **with_standing("bm25", pool.bm25[texts, choices], pool),
    }


def word_features(pool: Pool) -> Features:
    """How much of a text the question and choice account for, and how much of them it repeats."""
    texts, choices = pool.pair_texts, pool.pair_choices
    question, choice_stems = stems_of(pool.question), list(map(stems_of, pool.choices))
    text_stems = list(map(stems_of, pool.texts))
    known = {*question, *(word for words in choice_stems for word in words)}
    of_texts = np.array([_beside_question(words, question, known, pool) for words in text_stems])
    of_pairs = np.array(
        [
            _beside_choice(text_stems[text], choice_stems[choice])
            for text, choice in zip(texts, choices, strict=True)
        ]
    )
    names = (
        "shared", "rarest_shared", "share_of_question", "shared_bigrams", "longest_run",
        "last_shared", "added", "rarest_added", "added_words", "share_added",
    )  # fmt: skip
    features = dict(zip(names, of_texts[texts].T, strict=True))
    mentions = pool.mentions[texts, choices].astype(float)
    return {
        **features,
        **dict(zip(("share_of_choice", "whole_choice", "place"), of_pairs.T, strict=True)),
        "mentions": mentions,
        "mention_share": np.array(pool.mention_shares)[choices],
        "choice_length": np.array(list(map(len, choice_stems)), float)[choices],
        **with_standing("mentioning_cosine", pool.query_cosines[texts, choices] * mentions, pool),
        **with_standing("mentioning_shared", features["shared"] * mentions, pool),
    }


def with_standing(name: str, values: Column, pool: Pool) -> Features:
    """A score, with its rank and its lead among the candidates of the same choice."""
    ranks, leads = np.empty(len(values)), np.empty(len(values))
    for choice in range(len(pool.choices)):
        own = pool.pair_choices == choice
        ordered = np.sort(values[own])
        ranks[own] = len(ordered) - ordered.searchsorted(values[own], "right")
        runner_up = ordered[-2:][0]
        leads[own] = values[own] - np.where(ranks[own] == 0, runner_up, ordered[-1])
    return {name: values, f"{name}_rank": ranks, f"{name}_lead": leads}


def _holds(test: Callable[[str], object], pool: Pool) -> Column:
    return np.array([bool(test(text)) for text in pool.texts], float)


def _beside_question(
    words: list[str], question: list[str], known: set[str], pool: Pool
) -> tuple[float, ...]:
    distinct, bigrams = sorted(set(words)), set(pairwise(question))
    shared = [pool.rarity[word] for word in distinct if word in question]
    added = [pool.rarity[word] for word in distinct if word not in known]
    longest = run = 0
    in_question = [bigram in bigrams for bigram in pairwise(words)]
    for continues in in_question:
        run = run + 1 if continues else 0
        longest = max(longest, run)
    return (
        sum(shared),
        max(shared, default=0),
        sum(shared) / (1 + sum(pool.rarity[word] for word in dict.fromkeys(question))),
        sum(in_question),
        longest,
        bool(words) and words[-1] in question,
        sum(added),
        max(added, default=0),
        len(added),
        sum(added) / (1 + sum(pool.rarity[word] for word in distinct)),
    )


def _beside_choice(words: list[str], choice: list[str]) -> tuple[float, ...]:
    places = [words.index(word) for word in choice if word in words]
    whole = f" {' '.join(choice)} " in f" {' '.join(words)} "
    return len(places) / max(1, len(choice)), whole, min(places, default=-1)

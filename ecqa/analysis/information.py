"""What explanations add to their questions: Tables 4 and 19, Figure 2 and appendix A.9."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from nltk.translate.bleu_score import corpus_bleu
from textblob.en import tag

from ecqa.analysis.sizes import histogram, mean
from ecqa.data.text import clean
from ecqa.scoring.rouge import Rouge

TAGGER = "TextBlob's pattern tagger"
_PARTS_OF_SPEECH = ("NN", "VB", "JJ", "RB")
_TOKEN = re.compile(r"\w+(?=n't)|n't|'\w+|\w+|\S")
_RARE_BELOW = (10, 100)


@dataclass(frozen=True)
class _Words:
    """A text's lower-cased words, and the distinct ones of each part of speech."""

    every: Sequence[str]
    by_part: Mapping[str, set[str]]

    def without(self, other: _Words) -> _Words:
        known = set(other.every)
        by_part = {part: words - known for part, words in self.by_part.items()}
        return _Words([word for word in self.every if word not in known], by_part)


def information(questions: pl.DataFrame, cose: Mapping[str, str]) -> dict[str, Any]:
    """As in the paper, the tables are about paragraphs, and the rest about whole annotations."""
    rows = questions.rows_by_key("id", named=True, unique=True)
    asked = {id_: _words([row["question"], *row["choices"]]) for id_, row in rows.items()}
    texts = {"CoS-E": cose, "ECQA": {id_: row["explanation"] for id_, row in rows.items()}}
    paragraphs = {
        name: {id_: found[id_] for id_ in rows if clean(found.get(id_, ""))}
        for name, found in texts.items()
    }
    tagged = {
        name: {id_: _words([text]) for id_, text in found.items()}
        for name, found in paragraphs.items()
        if found
    }
    annotations = {
        id_: _words([*row["positives"], *row["negatives"], row["explanation"]])
        for id_, row in rows.items()
    }
    whole = _groups(asked, {"ECQA": annotations})
    return {
        "tagger": TAGGER,
        "distinct_words": {
            name: {part: mean(len(w.by_part[part]) for w in group) for part in _PARTS_OF_SPEECH}
            for name, group in _groups(asked, tagged).items()
        },
        "distributions": {
            part: {name: histogram(len(w.by_part[part]) for w in ws) for name, ws in whole.items()}
            for part in ("NN", "VB")
        },
        "overlap": {
            name: _overlap([(clean(t), clean(rows[id_]["question"])) for id_, t in found.items()])
            for name, found in paragraphs.items()
            if found
        },
        "rare_words": _rare_words(*whole.values()),
    }


def _groups(
    asked: Mapping[str, _Words], explained: Mapping[str, Mapping[str, _Words]]
) -> dict[str, list[_Words]]:
    """The questions' words, each kind of explanation's, and what each kind adds."""
    return {
        "CQA": list(asked.values()),
        **{name: list(texts.values()) for name, texts in explained.items()},
        **{
            f"{name} \\ CQA": [words.without(asked[id_]) for id_, words in texts.items()]
            for name, texts in explained.items()
        },
    }


def _words(texts: Iterable[str]) -> _Words:
    lines = (" ".join(_TOKEN.findall(text.replace("\u2019", "'"))) for text in texts)
    tagged = [
        (word.lower(), label)
        for line in filter(None, lines)
        for word, label in tag(line, tokenize=False)
        if word[0].isalnum()
    ]
    by_part = {p: {word for word, label in tagged if label[:2] == p} for p in _PARTS_OF_SPEECH}
    return _Words([word for word, _ in tagged], by_part)


def _overlap(pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    """Of an explanation with its question, in percent."""
    # nltk warns where the score is 0.
    with warnings.catch_warnings(action="ignore"):
        bleu = corpus_bleu(
            [[question.split()] for _, question in pairs], [e.split() for e, _ in pairs]
        )
    rouge = Rouge().score(pairs)
    return {"BLEU-4": round(100 * bleu, 2), "ROUGE-L": mean(100 * rouge[pair] for pair in pairs)}


def _rare_words(
    asked: Sequence[_Words], explained: Sequence[_Words], added: Sequence[_Words]
) -> dict[str, float]:
    """The mean number of an annotation's added words that are rare in the whole data set."""
    counts = Counter(word for words in (*asked, *explained) for word in words.every)
    own_counts = [Counter(words.every) for words in added]
    return {
        "nowhere else": mean(sum(counts[w] == n for w, n in own.items()) for own in own_counts),
        **{
            f"under {limit} times": mean(sum(counts[w] < limit for w in own) for own in own_counts)
            for limit in _RARE_BELOW
        },
    }

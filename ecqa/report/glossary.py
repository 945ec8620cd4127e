"""What the report says of each name. One that is not here is shown without a definition."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

_METRICS = {
    "accept": "Estimates how many readers would accept the explanation: it is true, bears on the "
    "choice, and adds to the question.",
    "exact": "A text counts only if it is a gold one, word for word.",
    "sts": "Similarity of meaning, by a model trained on rated pairs of sentences.",
    "spice": "Overlap of the objects, attributes and relations that a parser finds.",
    "cider": "Overlap of words and phrases, with rare ones weighing more.",
    "meteor": "Overlap of words, allowing for stems, synonyms and paraphrases.",
    "rouge": "ROUGE-L: the longest sequence of words in common.",
    "novel": "Overlap of the terms added to the question and choices, so copying earns nothing.",
    "accuracy": "The share of questions answered rightly.",
}
_RANKERS = {"bm25": "Ranks sentences by BM25", "dense": "Ranks sentences by a trained encoder"}
_SELECTORS = {"topk": "takes the first few", "air": "picks by AIR until the query is covered"}
_RETRIEVERS = {
    f"{ranker}-{selector}": f"{ranks}, and {selects}."
    for ranker, ranks in _RANKERS.items()
    for selector, selects in _SELECTORS.items()
} | {"joint": "Reranks the candidates for all of a question's choices together."}
_PROMPTED = "An instruction-tuned language model, untrained but shown a few worked examples,"
_CONTROLS = {
    "echo": "Repeats the choice and the question.",
    "vacuous": "Says only that the choice is, or is not, the answer.",
    "other-gold": "The gold of another question.",
    "flipped": "The gold, with a negation added or removed.",
    "denial": "Says of every choice that it has nothing to do with the question.",
    "swapped": "The gold, said of another choice.",
    "wrong-answer": "Supports the wrong choices and refutes the right one, in the gold's words.",
    "common-words": "A list of the commonest words in explanations.",
    "padded-echo": "The echo, and then a list of common words.",
    "untuned": "Whatever the generator writes before it is trained.",
}
# By the key, among a system's scores, that says what stood in.
_MARKS = {"stand_in": "†", "vectors": "§"}

# Those that a system uses, and that are not one themselves.
MODELS = {
    "ranker": "is the dense systems' encoder",
    "joint-ranker": "is the joint systems'",
    "lm": "is the first step of xgp, on facts",
    "xgf-ii-gold": "is the first step of xgf-ii, on gold properties",
    "linker": "writes the linked systems' links",
}
RATINGS = {
    "FEB": "Crowd workers rated four models' explanations, for Marasović et al. 2022.",
    "Wiegreffe et al.": "Crowd workers rated GPT-3's explanations, for Wiegreffe et al. 2022.",
}
PROTOCOLS = {
    "released": "references and splits as the authors' code makes them",
    "corrected": "more of the gold is matched to choices, and the splits do not overlap",
}
DEFINITIONS = {
    **_METRICS,
    **{f"{c}-{name}": text for name, text in _RETRIEVERS.items() for c in ("gold", "silver")},
    "xgp": "A language model, trained first on facts and then to write properties.",
    "xgp-w": "A language model trained to write properties, with no first step on facts.",
    "xgp-linked": "A retrieved definition of the choice, and a generated link to the question.",
    "xgp-prompted": f"{_PROMPTED} explains each choice.",
    "xgf-i": "A language model trained to write the paragraph from the question and choices.",
    "xgf-ii": "A language model trained to write the paragraph from generated properties.",
    "xgf-linked": "Joins generated links between each choice and the question into a paragraph.",
    "xgf-prompted": f"{_PROMPTED} explains each choice, in one paragraph.",
    "answer-plain": "Trained on the questions alone.",
    "answer-taught": "Trained on questions made from explanations, and then on the questions.",
    "answer-facts": "Given a retrieved fact beside each choice.",
    **{f"control-{n}{end}": text for n, text in _CONTROLS.items() for end in ("", "-free-flow")},
}


def defined(names: Iterable[str], definitions: Mapping[str, str] = DEFINITIONS) -> dict[str, str]:
    return {name: definitions[name] for name in names if name in definitions}


def signed(scores: Mapping[str, Any], metric: str, field: str) -> str:
    """A field of a score's signature, such as its `tau`."""
    parts = (part.partition(":") for part in str(scores["signatures"][metric]).split("|"))
    return next(value for name, _, value in parts if name == field)


def stand_ins(systems: Mapping[str, Mapping[str, Any]], metrics: Collection[str]) -> list[str]:
    """What has to be said beside these systems' scores on these metrics."""
    notes = {
        f"{mark} With a stand-in: {scores[key]}."
        for scores in systems.values()
        for key, mark in _MARKS.items()
        if key in scores
    }
    scored = (scores for scores in systems.values() if "sts" in scores and "sts" in metrics)
    models = {signed(scores, "sts", "model").rpartition("@")[0] for scores in scored}
    return [
        *sorted(notes),
        *(f"‡ {m} stands in for the paper's lost model." for m in sorted(models)),
    ]


def marked(name: str, scores: Mapping[str, Any]) -> str:
    return " ".join([name, *(mark for key, mark in _MARKS.items() if key in scores)])


def marked_metric(name: str) -> str:
    return f"{name} ‡" if name == "sts" else name

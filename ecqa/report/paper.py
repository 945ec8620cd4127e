"""The figures that the paper prints."""

_SIMILARITIES = ("sts", "spice", "cider", "meteor", "rouge")

# Tables 8, 17 and 18.
PAPER: dict[str, dict[str, float]] = {
    "gold-bm25-air": {"exact": 22.2},
    "gold-bm25-topk": {"exact": 25.6},
    "gold-dense-air": {"exact": 33.0},
    "gold-dense-topk": {"exact": 49.7},
} | {
    system: dict(zip(_SIMILARITIES, figures, strict=True))
    for system, figures in {
        "silver-bm25-air": (15.1, 18.4, 3.2, 4.3, 13.1),
        "silver-bm25-topk": (16.2, 19.8, 4.1, 4.5, 10.1),
        "silver-dense-air": (25.0, 25.4, 3.3, 5.4, 14.7),
        "silver-dense-topk": (27.6, 28.5, 4.0, 5.5, 14.1),
        "xgp-w": (33.0, 30.1, 9.8, 12.3, 22.6),
        "xgp": (36.4, 32.2, 11.1, 13.7, 25.7),
        "xgf-i": (62.5, 32.1, 20.3, 17.5, 12.2),
        "xgf-ii": (61.9, 31.3, 18.7, 17.2, 12.5),
    }.items()
}

# The names of the authors' output files, where they differ from the systems'.
AUTHORS_NAMES = {"bm25-air-silver": "silver-bm25-air", "dense-air-silver": "silver-dense-air"}

# Table 3: the mean number in a question, and their mean length in words.
PAPER_SIZES = {
    "positives": {"count": 2.05, "words": 9.94},
    "negatives": {"count": 4.26, "words": 10.42},
    "properties": {"count": 6.32, "words": 10.27},
    "free-flow": {"count": 1, "words": 49.52},
    "CoS-E": {"count": 1, "words": 6.82},
}
# Table 4.
PAPER_DISTINCT_WORDS = {
    texts: dict(zip(("NN", "VB", "JJ", "RB"), figures, strict=True))
    for texts, figures in {
        "CQA": (7.92, 3.75, 1.39, 0.60),
        "CoS-E": (3.42, 2.67, 1.01, 0.49),
        "ECQA": (10.22, 7.83, 3.12, 2.20),
        "CoS-E \\ CQA": (1.15, 0.88, 0.41, 0.21),
        "ECQA \\ CQA": (4.75, 5.22, 1.85, 1.82),
    }.items()
}
# Table 19.
PAPER_OVERLAP = {
    "CoS-E": {"BLEU-4": 18.0, "ROUGE-L": 16.2},
    "ECQA": {"BLEU-4": 18.3, "ROUGE-L": 24.5},
}
# Appendix A.9.
PAPER_RARE_WORDS = {"nowhere else": 0.23, "under 10 times": 0.7, "under 100 times": 2.4}

"""The figures that the paper prints, in its Tables 8, 17 and 18."""

_SIMILARITIES = ("sts", "spice", "cider", "meteor", "rouge")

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

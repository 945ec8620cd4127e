"""Whose data a report shows. It is told by the files' content, as any folder can have any name."""

from dataclasses import dataclass
from pathlib import Path

from ecqa.data.files import ANNOTATION_FILE, SPLIT_FILES, joined_files
from ecqa.data.named import OFFICIAL
from ecqa.digests import digest


@dataclass(frozen=True)
class Origin:
    title: str
    notice: str
    credit: str


ECQA = Origin(
    "Results on ECQA",
    "",
    "ECQA was written by the annotators of Aggarwal et al. 2021 (CDLA-Sharing-1.0), on the "
    "questions of Talmor et al. 2019 (MIT). Open Mind Common Sense is by its contributors "
    "(CC BY-SA). Any of their text on this page keeps that licence.",
)
SAMPLE = Origin(
    "Results on the sample",
    "This is the bundled sample, not ECQA. Its few questions are model-written and exist to try "
    "the pipeline, so these scores mean little. The paper's figures are left out.",
    "The sample is model-written for the ecqa project, and shares its licence (Apache-2.0).",
)
OWN = Origin(
    "Results on your own data",
    "The references are not ECQA's official files, so the paper's figures are left out.",
    "Any text of a data set on this page keeps that data set's licence.",
)
_KNOWN = {
    (SPLIT_FILES["test"], "5b5f2d96c3a7f2e3e9c0745c10fc737d9655d1d3efc9fde31ba4970dc0261d75"): ECQA,
    (ANNOTATION_FILE, "4b86de101ef8bde0ab82c7607f4f717e94a96de1d949d09a85034850357db34a"): SAMPLE,
}


def origin_of(source: Path | None) -> Origin:
    """`source` is a data folder, or whatever else `--references` takes."""
    if source is None:
        return OWN
    for (name, sha256), origin in _KNOWN.items():
        if (source / name).is_file() and digest(source / name) == sha256:
            return origin
    has_data = (source / ANNOTATION_FILE).exists() or joined_files(source)
    return ECQA if str(source) == OFFICIAL and not has_data else OWN

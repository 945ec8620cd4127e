"""The `cpu` profile from a list of addresses, on files of the official ones' size and oddities.

They are made from a data folder and served on loopback. Training and the evaluated questions are
cut short, and no ratings are read. `--size` is a factor on the facts in English.
"""

import json
import shutil
import tempfile
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.harness import Figures, Setting, run, use_empty_cache
from benchmarks.loopback import serving
from benchmarks.projects import set_profile, watched_repro
from benchmarks.splicing import spliced
from ecqa.cli.project import lay_out
from ecqa.data.files import ANNOTATION_FILE, OFFICIAL_FILES, OMCS_FILE, QUESTION_FILES
from ecqa.digests import digest

# The official file has more rows in other languages than in English.
_OMCS_ROWS, _ENGLISH_ROWS = 2_050_000, 900_000
_LIMIT_GIB = 8
_CUTS = {
    "data.train_questions": 100,
    "eval.questions": 10,
    "lm.max_facts": 256,
    "generator.val_questions": 10,
    "linker.generator.val_questions": 10,
    "xgf_ii.train_questions": 20,
    "controls.questions": 5,
    "agreement.source": None,
}


def main(setting: Setting) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        served, project = Path(scratch, "served"), Path(scratch, "project")
        _write_files(setting, served)
        lay_out(project)
        use_empty_cache(Path(scratch, "cache"))
        handler = partial(SimpleHTTPRequestHandler, directory=served)
        with serving(handler) as server:
            addresses = {
                n: {"url": f"{server.root}/{n}", "sha256": digest(served / n)}
                for n in OFFICIAL_FILES
            }
            YAML().dump(addresses, project / "addresses.yaml")
            set_profile(project, "cpu", {**_CUTS, "data.source": "addresses.yaml"})
            status, stages = watched_repro(project)
        record = project / "metrics" / "cpu" / "run.yaml"
        dropped = YAML(typ="safe").load(record)["dropped"] if record.exists() else {}
    peak = max(own["gib"] for own in stages.values())
    agree = not status and peak <= _LIMIT_GIB
    return {"stages": stages, "dropped": dropped, "peak_gib": peak, "agree": agree}


def _write_files(setting: Setting, served: Path) -> None:
    for name in OFFICIAL_FILES:
        (served / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(setting.data / name, served / name)

    def records(name: str) -> list[dict[str, object]]:
        return list(map(json.loads, (served / name).read_bytes().splitlines()))

    annotations = records(ANNOTATION_FILE)
    asked = {record["id"] for name in QUESTION_FILES for record in records(name)}
    unlisted = sorted(map(str, asked - {record["id"] for record in annotations}))
    annotations += [{**annotations[0], "id": id_} for id_ in unlisted]
    annotations += [annotations[1], {**annotations[2], "explanation": "It is told another way."}]
    (served / ANNOTATION_FILE).write_text("".join(f"{json.dumps(a)}\n" for a in annotations))

    *lines, footer = (served / OMCS_FILE).read_bytes().rstrip(b"\n").split(b"\n")
    with (served / OMCS_FILE).open("wb") as file:
        file.writelines(
            line + b"\n" for line in (lines if footer.startswith(b"(") else [*lines, footer])
        )
        for number, text in enumerate(spliced(setting, _OMCS_ROWS - len(lines)), len(lines)):
            language = "en" if number < setting.sized(_ENGLISH_ROWS) else "xx"
            file.write(f"{number}\t{text}\t1\t2006-11-14 16:56:33-05\t{language}\t27\t1\n".encode())
        file.write(f"({_OMCS_ROWS} rows)\n".encode())


if __name__ == "__main__":
    run(main)

"""The source files that each stage's result depends on, from the import graph.

Run `python tests/pipeline/code_deps.py` to print them for dvc.yaml.
"""

import ast
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

# These can stop a stage or change what it prints, but cannot change what it writes.
WITHOUT_EFFECT = {
    "ecqa/errors.py",
    "ecqa/locations.py",
    "ecqa/progress.py",
    "stages/params.py",
    "stages/run.py",
}


def code_deps(module):
    found, pending = set(), [module]
    while pending:
        path = pending.pop().replace(".", "/") + ".py"
        if path in found or path in WITHOUT_EFFECT or not (ROOT / path).is_file():
            continue
        found.add(path)
        for node in ast.walk(ast.parse((ROOT / path).read_text())):
            if isinstance(node, ast.Import):
                pending += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                pending += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return found


if __name__ == "__main__":
    for name in sys.argv[1:] or [f"stages.{path.stem}" for path in ROOT.glob("stages/*.py")]:
        print(f"{name}: {', '.join(sorted(code_deps(name)))}")

"""What some code's results depend on: its modules, the files beside them, and its libraries.

Nothing is imported to find out, and comments, docstrings and layout do not count.
"""

import ast
import hashlib
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from pathlib import Path

from ecqa.digests import digest
from ecqa.errors import InputError

_ROOT = Path(__file__).parents[1]
_MODULE_NAME = re.compile(r"ecqa(\.\w+)+")
# Looking these up takes a second.
_DISTRIBUTIONS = {"markdown_it": "markdown-it-py", "sklearn": "scikit-learn"}
# Libraries that do another's work for it.
_BENEATH = {
    "sentence_transformers": ("transformers", "tokenizers", "torch"),
    "transformers": ("tokenizers", "torch"),
    "textblob": ("nltk",),
}
# Libraries that can stop a run, or change what it shows, but not what it writes.
_WITHOUT_EFFECT = {
    "dvc", "huggingface_hub", "openai", "platformdirs", "pooch", "psutil", "pydantic", "rich",
    "ruamel", "threadpoolctl", "tqdm",
}  # fmt: skip


@dataclass(frozen=True)
class _Source:
    digest: str
    imports: frozenset[str]
    texts: frozenset[str]


class Fingerprints:
    """Of the code under `root`, short of the `skipped` files. It reads each file once."""

    def __init__(self, root: Path = _ROOT, skipped: Collection[Path] = ()) -> None:
        self._root, self._skipped = root, skipped
        self._uses = cache(self._find_uses)
        self.module_files = cache(partial(_module_files, root))

    def of(self, files: Iterable[Path]) -> list[str]:
        """A line for each thing that these source files use, directly or not."""
        lines, pending, seen = set[str](), set(files), set(self._skipped)
        while pending := pending - seen:
            seen |= pending
            uses = list(map(self._uses, pending))
            lines.update(*(own for own, _ in uses))
            pending = set().union(*(imported for _, imported in uses))
        return sorted(lines)

    def _find_uses(self, file: Path) -> tuple[set[str], set[Path]]:
        """A file's own lines, and the source files that it imports."""
        inside = file.is_relative_to(self._root)
        place = file.relative_to(self._root) if inside else Path(file.name)
        source = _parsed(file.read_bytes(), place)
        lines = {f"{place.as_posix()} {source.digest}"}
        for read in _read_beside(file, source.texts):
            lines.add(f"{(place.parent / read.name).as_posix()} {digest(read)[:16]}")
        # A module that is imported by its name stands in the code as a text.
        modules = {text for text in source.texts if _MODULE_NAME.fullmatch(text)}
        for name in source.imports:
            top = name.partition(".")[0]
            if top not in sys.stdlib_module_names and top not in _WITHOUT_EFFECT:
                lines.update(libraries := _libraries(top))
                modules.update(() if libraries else [name])
        return lines, {found for name in modules for found in self.module_files(name)}


@cache
def code_digest(file: str) -> str:
    """Of a source file and all that it uses."""
    return hashlib.sha256("\n".join(Fingerprints().of([Path(file)])).encode()).hexdigest()


def _module_files(root: Path, name: str) -> list[Path]:
    """The files that importing a module runs: its packages', and its own."""
    parts = name.split(".")
    stems = (root.joinpath(*parts[:end]) for end in range(1, len(parts) + 1))
    files = (file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py")))
    return [file for file in files if file.is_file()]


@cache
def _parsed(content: bytes, place: Path) -> _Source:
    try:
        tree = ast.parse(content)
    except SyntaxError as error:
        raise InputError(f"{place}:{error.lineno}: {error.msg}") from None
    imports, texts, nodes = set[str](), set[str](), list[ast.AST]([tree])
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            node.body = []
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _does_nothing(statement)]
        nodes += ast.iter_child_nodes(node)
        if isinstance(node, ast.Import):
            imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = place.parts[: -node.level] if node.level else ()
            module = ".".join(filter(None, (*package, node.module)))
            imports.update(f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.add(node.value)
    # Unlike a dump of the tree, this is mostly the same in every version of Python.
    code = hashlib.sha256(ast.unparse(tree).encode()).hexdigest()[:16]
    return _Source(code, frozenset(imports), frozenset(texts))


def _does_nothing(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or isinstance(statement, ast.Pass)


def _read_beside(module: Path, texts: Collection[str]) -> Iterator[Path]:
    """What a module names in its own folder, and what shares a stem with it or with that."""
    entries = [
        entry
        for entry in module.parent.iterdir()
        if entry.suffix != ".py"
        and entry.name != "__pycache__"
        and not (entry / "__init__.py").exists()
    ]
    names = {text.partition("/")[0] for text in texts}
    stems = {module.stem, *(entry.stem for entry in entries if entry.name in names)}
    return (entry for entry in entries if entry.stem in stems)


@cache
def _libraries(top: str) -> tuple[str, ...]:
    """The versions that importing a top-level name brings. None, for the project's own code."""
    if top in ("ecqa", "stages"):
        return ()
    try:
        own = [_version(_DISTRIBUTIONS.get(top, top))]
    except metadata.PackageNotFoundError:
        own = list(map(_version, metadata.packages_distributions().get(top, ())))
    return (*own, *map(_version, _BENEATH.get(top, ())))


@cache
def _version(distribution: str) -> str:
    # torch's builds for each kind of hardware differ only after the plus.
    return f"{distribution} {metadata.version(distribution).partition('+')[0]}"

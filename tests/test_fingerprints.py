from importlib.metadata import version

import pytest

from ecqa.digests import digest
from ecqa.errors import InputError
from ecqa.fingerprints import Fingerprints

FILES = {
    "ecqa/__init__.py": "",
    "ecqa/main.py": '''"""Runs."""
from typing import TYPE_CHECKING
from pathlib import Path
from ecqa.parts import near
if TYPE_CHECKING:
    import ecqa.typed
def run():
    import sklearn.cluster, tqdm
    return "ecqa.named", Path(__file__).with_name("words.tsv"), Path(__file__).parent / "rules/a"
class Empty:
    pass
''',
    "ecqa/parts/__init__.py": "",
    "ecqa/parts/near.py": "from . import far\nfrom ..top import VALUE\n",
    "ecqa/parts/far.py": "import ecqa.main\n",
    "ecqa/top.py": "VALUE = '__pycache__'\n",
    "ecqa/named.py": "",
    "ecqa/words.tsv": "a\n",
    "ecqa/rules/a": "a\n",
    "ecqa/typed.py": "",
    "ecqa/unused.py": "",
    "ecqa/notes.txt": "",
    "ecqa/__pycache__/main.pyc": "",
}


@pytest.fixture
def taken(tmp_path):
    def take(changed=None):
        for name, text in (FILES | (changed or {})).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return Fingerprints(tmp_path).of([tmp_path / "ecqa/main.py"])

    return take


@pytest.mark.parametrize("name", FILES)
def test_a_change_counts_just_where_the_code_reaches(taken, name):
    unreached = name.endswith(("typed.py", "unused.py", "notes.txt", ".pyc"))
    assert (taken() == taken({name: FILES[name] + "X = 2\n"})) == unreached


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Runs.", "It mentions ecqa.unused and notes.txt."),
        ('"""Runs."""', '"""ecqa.unused"""'),
        ("def run():\n", 'def run():  # A comment.\n    """A docstring."""\n\n'),
        ("    pass", '    """In place of `pass`."""'),
        ('"ecqa.named"', "('ecqa.named')"),
    ],
)
def test_what_only_a_reader_sees_does_not_count(taken, old, new):
    assert taken() == taken({"ecqa/main.py": FILES["ecqa/main.py"].replace(old, new)})


def test_libraries_that_decide_a_result_are_named_with_their_versions(taken):
    libraries = [line for line in taken() if not line.startswith("ecqa")]
    assert libraries == [f"scikit-learn {version('scikit-learn')}"]


def test_a_syntax_error_is_named(taken):
    with pytest.raises(InputError, match=r"top\.py:2: "):
        taken({"ecqa/top.py": "\nVALUE = \n"})


def test_a_folders_digest_follows_names_and_contents_but_not_hidden_files(tmp_path):
    (tmp_path / "a").write_text("1")
    first = digest(tmp_path)
    (tmp_path / ".DS_Store").write_text("1")
    assert digest(tmp_path) == first
    (tmp_path / "a").rename(tmp_path / "b")
    assert digest(tmp_path) != first

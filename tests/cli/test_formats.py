import csv
import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ecqa.report.formats import Figure, Grid, as_csv, as_latex, as_markdown

names = st.lists(
    st.sampled_from([*"a1 |*_`[]()<>&\\#=+-@%${}~^;,\"'.!", "<b>", "&amp;", "](x)"]), min_size=1
).map(lambda pieces: "".join(pieces).strip() or "a")


def grid(name):
    return Grid(["system", "sts"], [[name, Figure("-1.5", bold=True, mark="†")]], [f"{name}: x"])


@given(names)
def test_markdown_shows_a_name_as_it_is(name):
    tokens = MarkdownIt("js-default", {"html": True}).parse(as_markdown(grid(name)))
    _, _, cell, figure, note = (token.children for token in tokens if token.type == "inline")
    assert [(token.type, token.content) for token in cell] == [("text", name)]
    assert [(token.type, token.content) for token in note] == [("text", f"{name}: x")]
    assert [token.content for token in figure if token.content] == ["-1.5", "†"]


@given(names)
def test_csv_starts_no_formula_and_keeps_numbers(name):
    _, (cell, figure) = csv.reader(as_csv(grid(name)).splitlines())
    assert cell == (f"'{name}" if name[0] in "=+-@" else name)
    assert figure == "-1.5"


@given(names)
def test_latex_leaves_no_sign_unescaped(name):
    cell, _, figure = as_latex(grid(f"{name}\n")).splitlines()[4].rpartition(" & ")
    assert not set(re.sub(r"\\[&%$#_{}]|\\text\w+\{\}|\{[][*]?\}", "", cell)) & set("\\&%$#_{}~^[*")
    assert figure == r"\textbf{$-$1.5}\textsuperscript{\dag} \\"

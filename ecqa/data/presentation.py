"""A text without its presentation: Markdown, numbering and a reasoning model's thoughts."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from string import ascii_lowercase
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

ORDINAL = r"\d{1,2}|[a-z]|[ivx]{2,4}"

# A chat template may have written the opening tag, and a token limit may have cut the closing one.
_THOUGHT = re.compile(r"<(think|thinking)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_THOUGHT_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MAY_BE_MARKDOWN = re.compile(r"[*_`#>\[<&\\~]|^[-+]", re.MULTILINE)
# Markdown would take these for emphasis and for a quotation.
_TIMES = re.compile(r"(?<=\d) ?\* ?(?=\d)")
_OVER = re.compile(r"^>(?==|\d)", re.MULTILINE)
_TAG = re.compile(r"</?([\w-]*)")
_BREAKING_TAGS = {"br", "hr", "p", "li", "div", "tr", "h1", "h2", "h3", "h4"}

_NUMBER = re.compile(
    rf"(?:(?P<starts_line>^[ •]*)|(?<=[.!?;] )|(?<=: )(?=\(?[1a]\b))"
    rf"[(\[]?(?P<ordinal>{ORDINAL})"
    r"(?:(?P<mark> ?[.)\]]|\ufe0f?\u20e3) (?=\S)"
    r"|(?<=\d)(?:[.:)]| [-\u2013\u2014]) ?(?=[a-z]))",
    re.MULTILINE | re.IGNORECASE,
)
_COUNTS = map(str, range(100)), ascii_lowercase, ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii")
_IN_SEQUENCE = {pair for count in _COUNTS for pair in pairwise(count)}


def plain_text(text: str) -> str:
    """Each block, list item and line of the text is one line of the result."""
    text = "\n".join(" ".join(line.split()) for line in _COLOUR.sub("", text).splitlines())
    if _MAY_BE_MARKDOWN.search(text):
        text = _THOUGHT_END.split(_THOUGHT.sub("\n", text))[-1]
        text = _OVER.sub(r"\\>", _TIMES.sub("\N{MULTIPLICATION SIGN}", text))
        closed_tags = set(re.findall(r"</([\w-]+)>", text)) & set(re.findall(r"<([\w-]+)", text))
        text = "".join(_pieces(_parser(fences=True).parse(text), closed_tags))
    return _without_numbering(text)


@cache
def _parser(fences: bool) -> MarkdownIt:
    from markdown_it import MarkdownIt

    # These rules would hide prose: lines after a tag, and "[word]: word".
    hiding = ["html_block", "reference", *([] if fences else ["fence"])]
    return MarkdownIt("commonmark", {"maxNesting": 100}).disable(hiding)


def _pieces(tokens: list[Token], closed_tags: set[str]) -> Iterator[str]:
    for token in tokens:
        if token.children:
            yield from _pieces(token.children, closed_tags)
        elif token.type == "fence":
            yield from _pieces(_parser(fences=False).parse(token.content), closed_tags)
        elif token.type == "list_item_open":
            # "1984. It was" is a list to Markdown, so numbers are judged with all the others.
            yield f"{token.info}{token.markup} " if token.info else ""
        elif token.type == "html_inline":
            name = tag[1] if (tag := _TAG.match(token.content)) else ""
            if name.lower() in _BREAKING_TAGS:
                yield "\n"
            elif name not in closed_tags:
                yield token.content
        elif token.type in ("softbreak", "hardbreak") or (token.block and token.nesting < 0):
            yield "\n"
        else:
            yield token.content


def _without_numbering(text: str) -> str:
    """What may be content, as in "E. coli", "1: x" or inside a line, goes only in a sequence."""
    found = list(_NUMBER.finditer(text))
    in_sequence = {
        number.start()
        for pair in pairwise(found)
        if tuple(number["ordinal"].lower() for number in pair) in _IN_SEQUENCE
        for number in pair
    }

    def replacement(number: re.Match[str]) -> str:
        is_initial = number["ordinal"].isalpha() and number["mark"] in (".", " .")
        stands_out = number["starts_line"] is not None and number["mark"] and not is_initial
        return "" if stands_out or number.start() in in_sequence else number[0]

    return _NUMBER.sub(replacement, text) if found else text

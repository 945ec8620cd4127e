"""A text's sentences, in lower case, with only the punctuation that means something."""

import re
import unicodedata

from ecqa.data.presentation import plain_text

# Most texts are one sentence of plain words, and need nothing below.
_ORDINARY = re.compile(r"[a-zA-Z ,]*+(?:(?<=[a-zA-Z])'[a-zA-Z][a-zA-Z ,]*+)*+\.? *")

_SPELLINGS = {
    **dict.fromkeys("'\u2018\u2019\u02bc\u00b4\u201a\u2039\u203a", "'"),
    **dict.fromkeys("-\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys(".?\u2026\u3002\uff01\uff1f\u0964", "."),
    **dict.fromkeys("/\u2044\u2215", "/"),
    # Quotation marks and emphasis can stand inside a word, as in "sock"s.
    **dict.fromkeys('"\u201c\u201d\u201e\u00ab\u00bb*`\ufe0e\ufe0f', ""),
    **dict.fromkeys("~\u2219\u25e6\u25fb\u25fc\u25b7", " "),
    **{sign: sign for sign in "\n!,:#^|%&\u00b0\u2030\u2103\u2109"},
}


class _Characters(dict[int, str]):
    """A table for `str.translate` that learns each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        # Wide, bold and joined letters are a style, but ² and ½ are not 2 and 12.
        if character.isalpha() or character.isdecimal():
            plain = unicodedata.normalize("NFKC", character).lower()
            if plain.isascii():
                return self.setdefault(code, plain)
        kind = unicodedata.category(character)
        is_sign = kind in ("Sc", "Sm") and "ARROW" not in unicodedata.name(character, "")
        usual = character if kind[0] in "LMN" or is_sign else "" if kind == "Cf" else " "
        return self.setdefault(code, _SPELLINGS.get(character, usual))


_CHARACTERS = _Characters()
_AMOUNT = r"[$\u00a3\u20ac]?\.?\d"
# In order. No < > [ ] or | is left, so no text can spell a tokenizer's special token.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[-=]>|==+", " "),
        ("<=", "\u2264"),
        (">=", "\u2265"),
        ("!=", "\u2260"),
        (rf"<(?:(?= ?-?{_AMOUNT})|(?<= <)(?= ))", " less than "),
        (rf">(?:(?= ?-?{_AMOUNT})|(?<= >)(?= ))", " greater than "),
        (r"[,:] *\n", " "),
        (r"\.(?<![\w.]\.)(?=\d)", "0."),
        (r",(?<=\d,)(?=\d{3}(?!\d))", ""),  # 1,000
        (r" (?<=\d )- (?=\d)", "-"),
        (r"\.(?<=[a-z]\.)(?<![\w'][a-z]\.)(?=[a-z](?![\w']))", ""),  # u.s
        # A dash stays as a minus, in an exponent and in a range.
        (rf"-(?!(?:(?<![\w-]-)|(?<=\d-)|(?<=\de-)){_AMOUNT})", " "),
        (r"[,:/^](?!(?<=\d.)-?\d)|#(?<![a-z]#)|[<>|]", " "),
        (r"''+", "'"),
        (r"'(?!(?<=\w')\w)", " "),
    )
]
_STOP = re.compile(r"[\n!]|\.(?!(?<=\d\.)\d)")
_WORD_CHARACTER = re.compile(r"\w")


def sentences_in(text: str) -> list[str]:
    if _ORDINARY.fullmatch(text):
        sentence = " ".join(text.lower().replace(",", " ").replace(".", "").split())
        return [sentence] if sentence else []
    # Composing first keeps a sign such as "≠" whole when it is typed as "=" and a stroke.
    text = unicodedata.normalize("NFC", plain_text(text)).lower().translate(_CHARACTERS)
    text = unicodedata.normalize("NFC", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    sentences = (_without_bullet(" ".join(part.split())) for part in _STOP.split(text))
    return list(filter(_WORD_CHARACTER.search, sentences))


def _without_bullet(sentence: str) -> str:
    return re.sub(r"^(?:\+ )+", "", sentence)

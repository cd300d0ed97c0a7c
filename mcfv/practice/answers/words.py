"""An answer's text as tokens, and what its punctuation means."""

import contextlib
import re
import unicodedata
from collections.abc import Iterator, Sequence

from mcfv.reading.text.markup import MARKUP, without_markup
from mcfv.reading.text.tokens import BracketError, Token, text_of, tokenise
from mcfv.spelling import WRAPPER

EQUALS = {"=", "≈"}
SIGNS = {*EQUALS, ":", "arrow"}
OPERATORS = {"+", "-", "*", "**", "/", "×", "·", "÷", "^"}
BREAKS = {"\n", ",", ";", "{", "\t", "|"}

_FRACTION = re.compile("[¼-¾⅐-⅞]")


def tokens_of(text: str) -> list[Token]:
    """What the text displays, without NumPy's wrappers, markup and quotation marks."""
    text = _FRACTION.sub(_spelled_out, text)
    tokens = tokenise(re.sub(WRAPPER, r"\1", "\n".join(text.splitlines())))
    if MARKUP.search(text):
        with contextlib.suppress(BracketError):  # then it is not markup
            tokens = tokenise(text_of(without_markup(tokens)))
    return list(unquoted(tokens))


def _spelled_out(fraction: re.Match[str]) -> str:
    """So that `4⅔` becomes `4 2/3`."""
    return " " + unicodedata.normalize("NFKC", fraction[0]).replace("\N{FRACTION SLASH}", "/")


def unquoted(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.kind == "string":
            yield from tokenise(" " + token.text[1:-1])
        else:
            yield token


def is_decimal_comma(tokens: Sequence[Token], at: int) -> bool:
    """Whether it stands between digits, as in `4,19`."""
    if not 0 < at < len(tokens) - 1 or tokens[at].kind != ",":
        return False
    whole, comma, decimals = tokens[at - 1 : at + 2]
    is_digits = whole.text.lstrip("+-").isdigit() and decimals.text[0].isdigit()
    return is_digits and "." not in decimals.text and not comma.gap and not decimals.gap

"""A line of people's typing as tokens. Nothing is left out but the width of the spaces."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mcfv.reading.limits import MAX_DEPTH
from mcfv.spelling import ARROW, CLOSING, NUMBER, OPENING, STRING, UNSIGNED, keyboard

_PATTERNS = {
    "name": r"[^\W\d]\w*'*",
    "number": rf"{NUMBER}(?:/{UNSIGNED})?(?:(?<!\.)|(?!\.))",  # in `5...`, it is only 5
    "arrow": ARROW,
    "string": rf"(?<![\w\\])(?:{STRING})(?!\w)",
    "command": r"\\(?:[A-Za-z]+|.)",
    "dots": r"\.\.\.+",
    "symbol": r"--+|==+|\*\*|//|[^ ]",
}
"""A symbol's kind is the symbol itself, such as "," or "("."""
_TOKEN = re.compile(f" *(?:{'|'.join(_PATTERNS.values())})")
_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_PARTNER = dict(zip(OPENING, CLOSING, strict=True))


@dataclass(slots=True, eq=False)
class Token:
    """Tokens are shared, so none is ever changed."""

    kind: str
    text: str
    gap: str = ""
    """A space, if there is any before it."""
    inner: Sequence["Token"] = ()
    """What a token of the kind "group" holds between its brackets."""


class BracketError(ValueError):
    """Brackets do not pair up."""


def tokenise(line: str) -> list[Token]:
    return list(map(_token, _TOKEN.findall(keyboard(line).rstrip(" "))))


@lru_cache(maxsize=2**14)
def _token(source: str) -> Token:
    text = source.lstrip(" ")
    match = _KIND.match(text)
    kind = text if not match or match.lastgroup == "symbol" else str(match.lastgroup)
    return Token(kind, text, " " if source[0] == " " else "")


def nest(tokens: Iterable[Token]) -> list[Token]:
    """The tokens, with each pair of brackets and all that it holds as one group."""
    level: list[Token] = []
    outer: list[tuple[Token, list[Token]]] = []
    for token in tokens:
        if token.kind in _PARTNER:
            if len(outer) == MAX_DEPTH:
                raise BracketError(f"brackets are nested more than {MAX_DEPTH} deep")
            outer.append((token, level))
            level = []
        elif token.kind in CLOSING:
            if not outer:
                raise BracketError("a bracket closes that was not opened")
            if _PARTNER[outer[-1][0].kind] != token.kind:
                break
            inner, (opening, level) = level, outer.pop()
            text = opening.text + text_of(inner) + token.text
            level.append(Token("group", text, opening.gap, inner))
        else:
            level.append(token)
    if outer:
        raise BracketError("a bracket is not closed")
    return level


def text_of(tokens: Sequence[Token]) -> str:
    """The tokens as they were written."""
    if len(tokens) == 1:
        return tokens[0].text
    return "".join([token.gap + token.text for token in tokens]).strip()


def split(tokens: Iterable[Token], separators: Sequence[str]) -> list[list[Token]]:
    """The pieces between tokens of these kinds. Some may be empty."""
    piece: list[Token] = []
    pieces = [piece]
    for token in tokens:
        if token.kind in separators:
            pieces.append(piece := [])
        else:
            piece.append(token)
    return pieces

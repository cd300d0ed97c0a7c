"""A typed or pasted table, cut into cells. Each line may have its own separator."""

import re
from itertools import dropwhile

from mcfv.errors import EpisodeError
from mcfv.reading.text.markup import MARKUP, without_markup
from mcfv.reading.text.tokens import BracketError, Token, nest, split, text_of, tokenise
from mcfv.spelling import keyboard

MOST_ROWS = 20_000
MOST_CHARACTERS = 500_000
LONGEST_LINE = 1_000

_SEPARATORS = "|", "\t", ";", ","
"""A line's separator is the first of these that gives it three cells. Failing that, spaces."""
_NO_ROW = re.compile(r"[-=+:|,;\s]*|\s*(#\s|```).*")
"""A blank line, a ruled one, a comment or a code fence."""


def cells_by_line(text: str, width: int) -> dict[int, list[str]]:
    """The cells of each row, by line number, in a table that should have this many columns."""
    if len(text) > MOST_CHARACTERS:
        raise EpisodeError(f"A world's table may have at most {MOST_CHARACTERS:,} characters.")
    numbered = enumerate(keyboard(text).splitlines(), 1)
    lines = {number: line for number, line in numbered if not _NO_ROW.fullmatch(line)}
    if len(lines) > MOST_ROWS:
        raise EpisodeError(f"A world's table may have at most {MOST_ROWS:,} rows.")
    rows = {number: _cells(number, line) for number, line in lines.items()}
    if any(len(cells) > width for cells in rows.values()):
        # Names may hold single spaces where wider gaps line the columns up.
        aligned = {n: _cells(n, re.sub("  +", "\t", line.strip())) for n, line in lines.items()}
        if all(len(cells) <= width for cells in aligned.values()):
            return aligned
    return rows


def as_cell(label: str) -> str:
    """The label, in quotes if it could be cut in two."""
    if re.fullmatch(r"[\w. -]+|\([\w., -]*\)", label):
        return label
    return '"' + re.sub(r'["\\]', r"\\\g<0>", label) + '"'


def _cells(number: int, line: str) -> list[str]:
    if len(line) > LONGEST_LINE:
        raise EpisodeError(f"Line {number} is too long. Give each move a line of its own.")
    line = line.rstrip(",; \t")
    if line.lstrip().startswith("|"):
        line = line.lstrip().removeprefix("|").removesuffix("|")
    try:
        tokens = without_markup(tokenise(line)) if MARKUP.search(line) else nest(tokenise(line))
    except BracketError as error:
        raise EpisodeError(f"Line {number}: {error}.") from None
    if len(tokens) == 1 and tokens[0].kind == "group":  # a row written as a tuple or a list
        tokens = list(tokens[0].inner)
    kinds = [token.kind for token in tokens]
    for separator in _SEPARATORS:
        if separator in kinds and len(pieces := split(tokens, (separator, "arrow"))) >= 3:
            return list(map(_text, pieces))
    return list(map(_text, _words(tokens)))


def _words(tokens: list[Token]) -> list[list[Token]]:
    """The pieces between spaces, tabs and arrows."""
    words: list[list[Token]] = []
    for piece in split(tokens, ("\t", "arrow")):
        for i, token in enumerate(piece):
            if i == 0 or token.gap:
                words.append([])
            words[-1].append(token)
    return words


def _text(cell: list[Token]) -> str:
    """A cell's text, without its quotes or any second separator beside it."""
    if cell and cell[-1].kind in _SEPARATORS:
        cell = cell[:-1]
    cell = list(dropwhile(lambda token: token.kind == "\t", cell))
    if len(cell) == 1 and cell[0].kind == "string":
        return re.sub(r"""\\(["'\\])""", r"\1", cell[0].text[1:-1]).strip()
    return text_of(cell)

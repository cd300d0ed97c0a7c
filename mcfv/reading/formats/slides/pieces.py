"""The tokeniser: a line's steps, cut into pieces. A piece is one field, or one whole step.

Brackets and quotes keep what they hold together, so `(0, 1)` and `"a, b"` are never cut.
"""

import re
from functools import cache, lru_cache

from mcfv.reading.limits import MAX_DEPTH
from mcfv.reading.model import quote
from mcfv.reading.text.labels import string_value
from mcfv.spelling import ARROW, CLOSING, OPENING, STRING, UNSIGNED, either

Fields = list[str]

_OPENS, _CLOSES = re.escape(OPENING), re.escape(CLOSING)


def _group(depth: int) -> str:
    inner = f"|{_group(depth - 1)}" if depth > 1 else ""
    return rf"[{_OPENS}](?:[^{_OPENS}{_CLOSES}]++{inner})*+[{_CLOSES}]"


GROUP = _group(MAX_DEPTH)
"""A pair of brackets, and all that they hold."""
QUOTED = rf"(?<![\w\\])(?:{STRING})(?!\w)"
AMOUNT = rf"{UNSIGNED}(?:/{UNSIGNED}|,\d+)?"
REWARD = rf"(?:[-+] ?)?{AMOUNT}"
ONE_NUMBER = rf"(?:[-+] ?)?{UNSIGNED}(?:/{UNSIGNED})?"
"""A reward with no decimal comma: `(0,1)` is a state, and `1,2` may be a list."""
IN_BRACKETS = rf"[{_OPENS}]{ONE_NUMBER}[{_CLOSES}]"

# The separators. What is on an arrow, as in -(up, 1)-> or --1-->, is a field like any other.
_TAIL = either(
    rf"(?:-++|(?<= )-++ )(?={GROUP} ?(?:{ARROW})).",  # the -( of -(up, 1)->
    rf"--(?=[^>]{{1,60}}?(?:{ARROW}))(?!-*+>)",  # the first -- of --1-->
)
_HEAD = rf"(?:[{_CLOSES}] ?)?(?:{ARROW})"
JOINT = f",|{_HEAD}|{_TAIL}"
LOOSE_JOINT = f", |{_HEAD}|{_TAIL}"
"""The same, for texts in which `1,5` is one number."""
WALL = r"[\t|]"
SEMICOLON = ";"
SPACE = either(
    r" (?=[^\W\d])",  # before a name
    rf" (?!{IN_BRACKETS})(?=\()",  # before (0, 1), but not before (1)
    rf"(?<![:=])(?<! [-+]) (?![-+] |[:=]|{IN_BRACKETS})",  # but not in `A : 1` or `A - 1`
)
ANY_SEPARATOR = re.compile(rf"[,;\t|]|{ARROW}")
SIGNS_OF_STEPS = re.compile(
    either(
        ARROW,
        r"^[-+]?\d",
        r"[,;\t|+-] ?[-+$€£¥]*\d",  # A, 1 or A+1
        IN_BRACKETS,
        r"\d \S+ -?\d",  # A 1 B 2
        r": ?\d+,? \S+: ?-?\d",  # A: 1 B: 2
    )
)
"""An arrow, or a number where a state or a reward could stand."""

is_reward = re.compile(REWARD).fullmatch
is_group = re.compile(GROUP).fullmatch
_IS_QUOTED = re.compile(STRING).fullmatch
_ENCLOSED = re.compile(rf"{QUOTED}|(?!{IN_BRACKETS}){GROUP}")
_NOT_IN_A_NAME = (
    (re.compile(r"[\d)] ?>|^>(?!\d)|> "), '">" in {} is not an arrow. Write ->'),
    (re.compile(rf"[,;\t]|\| | \||{ARROW}"), "{} mixes separators, or has no header"),
    (
        re.compile(rf".(?:[-+] ?{AMOUNT} |{IN_BRACKETS}[ -]|-{IN_BRACKETS})."),
        "an arrow or a comma is missing in {}",
    ),
    (re.compile(r"\S(?: [-+]| ?[:=])$"), "{} has no reward, or its arrow is broken"),
)


class Misfit(Exception):
    """A line is not written in the notation being tried. `reached` counts the pieces that are."""

    def __init__(self, problem: str, reached: int = 0) -> None:
        self.problem, self.reached = problem, reached


def cut(text: str, separator: str) -> list[str]:
    """The pieces between separators. Some may be empty."""
    return [piece.strip(" \t|") for piece in _cutter(separator).findall(text)]


@cache
def _cutter(separator: str) -> re.Pattern[str]:
    part = rf"[\w.+]++|(?!{separator})(?:{QUOTED}|{GROUP}|-++|=++|.)"
    return re.compile(rf"(?!$)((?:{part})*+)(?:{separator}|$)")


def outside_brackets(text: str) -> str:
    """The text with `_` for what is in quotes or brackets, but for rewards such as `(1)`."""
    return _ENCLOSED.sub("_", text)


def has_separators(text: str) -> bool:
    return bool(ANY_SEPARATOR.search(outside_brackets(text)))


@lru_cache(maxsize=2**14)
def field(piece: str) -> str:
    """The text of a piece that is one name or number. A piece that holds more is a misfit."""
    if piece.isalnum():
        return piece
    if is_reward(piece):
        return piece.replace(" ", "")
    if _IS_QUOTED(piece):
        return string_value(piece)
    if not piece:
        raise Misfit("a field is empty, or separators are mixed")
    outline = outside_brackets(piece)
    for fault, problem in _NOT_IN_A_NAME:
        if fault.search(outline):
            raise Misfit(problem.format(quote(piece)))
    return piece

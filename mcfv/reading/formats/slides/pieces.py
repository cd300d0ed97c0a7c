"""A line's tokens, cut into pieces at its separators. A piece is a field, or a whole step."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mcfv.reading.model import quote
from mcfv.reading.text.labels import string_value
from mcfv.reading.text.tokens import (
    COMMA,
    JOINTS,
    MARKS,
    NAMES,
    SEPARATORS,
    WALLS,
    Token,
    split,
    text_of,
)

Piece = list[Token]

SIGNS = ("+", "-", "--")
_FIELD_NAME = re.compile(r"(?i)([sar])(?:_?\d+|_t|[₀-₉]+)? ?=|([sar])(?:tate|ction|eward) ?[=:]")


class Misfit(Exception):
    """A line is not written in the notation being tried. `reached` counts the pieces that are."""

    def __init__(self, problem: str, reached: int = 0) -> None:
        self.problem, self.reached = problem, reached


def cut(tokens: Piece, separators: Sequence[str]) -> list[Piece]:
    """The pieces between these separators, or between spaces if there are none."""
    distinct = set(tokens)
    kinds = {token.kind for token in distinct}
    has_tight_arrow = any(token.kind == "arrow" and not token.gap for token in distinct)
    if has_tight_arrow or ("arrow" in kinds and ("-" in kinds or "--" in kinds)):
        tokens = labels_as_fields(tokens)
    if tokens[-1].kind == "arrow":
        tokens = tokens[:-1]
    if not kinds.isdisjoint(WALLS) and separators is JOINTS:
        tokens = _without_indents(tokens)
    elif foreign := kinds.intersection(SEPARATORS).difference(separators):
        odd = min(token.text for token in distinct if token.kind in foreign)
        raise Misfit(f"it mixes {quote(odd)} with other separators", -1)
    pieces = split(tokens, separators) if separators or not tokens else _words(tokens)
    if not all(pieces):
        raise Misfit("a field is empty", pieces.index([]))
    return pieces


def labels_as_fields(tokens: Piece) -> Piece:
    """`A -(up, 1)-> B` and `A --1--> B`, as `A, up, 1 -> B` and `A, 1 -> B`."""
    result: Piece = []
    start = 0
    for token in tokens:
        if token.kind == "arrow" and (size := _label_size(result[start:], token)):
            dashes, *label = result[-size:]
            if len(label) == 1 and label[0].kind == "group":
                label = list(label[0].inner)
            elif dashes.text == "---" and label[0].kind == "number":  # the last one is a minus
                label[0] = Token("number", f"-{label[0].text}")
            result[-size:] = [COMMA, *label]
        elif token.kind == "arrow" and _is_on_the_shaft(result[start:], token):
            written = quote(result[-1].text + token.text)
            problem = f"{written} could be an arrow with or without a minus. Write it as -(-1)->"
            raise Misfit(problem, len(tokens))
        result.append(token)
        start = len(result) if token.kind == "arrow" else start
    return result


def _label_size(before: Piece, arrow: Token) -> int:
    """How many of the tokens before an arrow are its tail and what is written on it."""
    if len(before) > 2 and before[-1].kind == "group" and before[-2].text.strip("-") == "":
        ends_a_name = before[-1].gap and not before[-2].gap  # as in `B- (2) ->`
        return 0 if ends_a_name else 2
    for at, token in enumerate(before[1:-1], 1):
        is_even = bool(before[at + 1].gap) == bool(arrow.gap)
        if token.kind.startswith("--") and is_even and (token.gap or arrow.text.startswith("--")):
            return len(before) - at
    return 0


def _is_on_the_shaft(before: Piece, arrow: Token) -> bool:
    """Whether the dash in `A -1-> B` could be the arrow's tail."""
    return len(before) == 2 and before[1].text[0] == "-" and bool(before[1].gap) and not arrow.gap


def _without_indents(tokens: Piece) -> Piece:
    """Among commas or arrows, a tab or a bar is only layout when it is beside one of them."""
    kept = []
    for before, token, after in zip([COMMA, *tokens], tokens, [*tokens[1:], COMMA], strict=False):
        is_in_a_name = token.kind == "|" and not (token.gap or after.gap)
        if token.kind not in WALLS or is_in_a_name:
            kept.append(token)
        elif not {before.kind, after.kind} & {*JOINTS, *WALLS}:
            raise Misfit("a tab or a bar parts it into columns, but there is no header", -1)
    return kept


def _words(tokens: Piece) -> list[Piece]:
    """A space separates, but not beside a sign or a mark, nor before `(1)`."""
    pieces = [[tokens[0]]]
    for before, token in pairwise(tokens):
        if before.kind == ">" and (token.gap or token.kind != "number"):
            raise Misfit('">" is not an arrow. Write ->', len(pieces))
        is_tied = token.kind in (*SIGNS, *MARKS) or before.kind in MARKS or lone_number(token)
        if token.gap and not is_tied and not (before.kind in SIGNS and before.gap):
            pieces.append([])
        pieces[-1].append(token)
    return pieces


def lone_number(token: Token) -> str:
    """The number in `(1)`, or nothing."""
    return number_in(token.inner) if token.kind == "group" else ""


def number_in(piece: Sequence[Token]) -> str:
    """The text of a piece that is only a number, or nothing."""
    if len(piece) == 1 and piece[0].kind == "number":
        return piece[0].text
    is_signed = len(piece) == 2 and piece[0].kind in ("+", "-") and piece[1].kind == "number"
    return piece[0].text + piece[1].text if is_signed and piece[1].text[0] not in "+-" else ""


def named(piece: Sequence[Token]) -> tuple[str, Sequence[Token]]:
    """The role and the value of a piece such as `r=1` or `state: A`. Others have no role."""
    if len(piece) > 1 and piece[1].gap and piece[1].kind in (*NAMES, "number"):
        word = piece[0].text.lower()  # as in `state A, reward 1`
        if word in ("state", "action") or (word == "reward" and number_in(piece[1:])):
            return word[0], piece[1:]
    match = len(piece) > 2 and _FIELD_NAME.fullmatch(piece[0].text + piece[1].text)
    return ((match[1] or match[2]).lower(), piece[2:]) if match else ("", piece)


def field(piece: Sequence[Token], *, is_strict: bool = False) -> str:
    """The text of a piece that is one field. A piece that holds two steps is a misfit.

    `is_strict` is for notations in which `B-2` is a step, so that no name can be `B-2C`.
    """
    if len(piece) == 1:
        return string_value(piece[0].text) if piece[0].kind == "string" else piece[0].text
    for at, token in enumerate(piece[:-1]):
        after = piece[at + 1]
        is_broken_off = after.kind == ">" and (token.kind == "number" or lone_number(token))
        if (at and is_broken_off) or (token.kind == ">" and at == 0 and after.kind != "number"):
            raise Misfit(f'">" in {quote(text_of(piece))} is not an arrow. Write ->')
        is_signed = token.text[0] in "+-" or piece[at - 1].kind in ("+", "-")
        is_signed = is_signed or (is_strict and piece[at - 1].kind in MARKS and bool(token.gap))
        is_reward = at and ((token.kind == "number" and is_signed) or lone_number(token))
        is_then_junk = token.kind == "number" and after.gap and after.kind not in (*NAMES, "number")
        if (is_reward and (is_strict or after.gap or piece[-1].gap)) or (at and is_then_junk):
            slip = "" if after.gap else ", or its number has a slip"
            raise Misfit(f"an arrow or a comma is missing in {quote(text_of(piece))}{slip}")
    if piece[-2].kind in SIGNS and piece[-1].inner:
        raise Misfit(f"the arrow is broken after {quote(text_of(piece))}")
    return number_in(piece) or text_of(piece)

"""The two ways to write steps along a line: `A, 1, B, 2` has a field in each piece, and
`A+1 -> B+2` a step."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mcfv.reading.formats.slides.decoration import MARKS
from mcfv.reading.formats.slides.pieces import (
    SIGNS,
    Misfit,
    Piece,
    field,
    lone_number,
    named,
    number_in,
)
from mcfv.reading.model import quote
from mcfv.reading.text.tokens import Token, split, text_of

SIGNED, SPACED = "+", " "
"""How a reward is tied to its state. The other styles are "(", ":", "=" and "," for `(A, 1)`."""


class Step(NamedTuple):
    fields: Sequence[str]
    style: str
    """Empty for a state alone."""


def as_fields(pieces: list[Piece]) -> list[str]:
    """The fields of `A, 1, B, 2`, `s=A, r=1` or `A (r=1) -> B (r=2)`."""
    cells: list[str] = []
    has_number, roles = False, ""
    for reached, piece in enumerate(pieces):
        if len(piece) == 1 and piece[0].kind != "string":
            cells.append(piece[0].text)
            has_number = has_number or piece[0].kind == "number"
            continue
        parts = [piece]
        if len(piece) > 1 and named(piece[-1].inner)[0] == "r":
            parts = [piece[:-1], list(piece[-1].inner)]
        for part in parts:
            role, value = named(part)
            if role == "r" and not cells:
                raise Misfit("a reward stands before the first state")
            if role and roles.endswith("r") and role == "a":
                raise Misfit("an action stands after its reward", reached)
            roles += role
            cells.append(_at(reached, value))
            has_number = has_number or bool(number_in(value))
    if roles and "r" not in roles:  # then `s=1` is a state's whole name
        cells = [_at(reached, piece) for reached, piece in enumerate(pieces)]
        has_number = any(map(number_in, pieces))
    if not has_number:
        raise Misfit("it has states but no rewards")
    return cells


def as_steps(pieces: list[Piece]) -> list[Step]:
    """The steps of `A+1 -> B-2 -> end` or `(A, 1), (B, -2)`. Only the last may lack a reward."""
    steps: list[Step] = []
    try:
        for piece in pieces:
            steps.append(_step(piece))
            if not steps[-1].style and (len(steps) < len(pieces) or len(steps) == 1):
                steps.pop()
                raise Misfit(f"{quote(text_of(piece))} has no reward")
    except Misfit as misfit:
        raise Misfit(misfit.problem, len(steps) + ("no reward" not in misfit.problem)) from None
    return steps


def _step(piece: Piece) -> Step:
    last = piece[-1]
    if len(piece) == 1:
        return _in_brackets(last) if last.kind == "group" else Step([field(piece)], "")
    if reward := lone_number(last):
        return Step([field(piece[:-1], is_strict=True), reward], "(")
    if last.kind != "number":
        return Step([field(piece, is_strict=True)], "")

    before, is_signed = piece[-2], last.text[0] in "+-"
    if len(piece) > 2 and before.kind in MARKS:
        return Step([field(piece[:-2], is_strict=True), last.text], before.kind)
    if before.kind in SIGNS or before.kind.startswith("--"):
        if before.kind in ("+", "-") and before.gap and not is_signed and len(piece) > 2:
            return Step([field(piece[:-2], is_strict=True), before.text + last.text], SIGNED)
        if not (is_signed and last.gap and not before.gap):  # as the state A+ is in `A+ -1`
            raise Misfit(f"{quote(text_of(piece[-2:]))} is not a number")
    if not (is_signed or last.gap):
        return Step([field(piece, is_strict=True)], "")
    state = field(piece[:-1], is_strict=True)
    if not is_signed and any(token.kind == "number" for token in piece[1:-2]):
        raise Misfit(f"an arrow or a comma is missing in {quote(text_of(piece))}")
    return Step([state, last.text], SIGNED if is_signed else SPACED)


def _in_brackets(group: Token) -> Step:
    parts = split(group.inner, (",", ";"))
    if len(parts) < 2 or not all(parts):
        return Step([group.text], "")
    cells = [field(named(part)[1]) for part in parts]
    return (
        Step(cells, ",")
        if any(re.match(r"[-+.\d]", c) for c in cells[1:])
        else Step([group.text], "")
    )


def _at(reached: int, piece: Sequence[Token]) -> str:
    try:
        return field(piece)
    except Misfit as misfit:
        raise Misfit(misfit.problem, reached) from None

"""The ways to write one whole step, such as `A+1`, `A: 1` and `(A, up, 1)`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from mcfv.reading.formats.slides.pieces import (
    AMOUNT,
    IN_BRACKETS,
    REWARD,
    Fields,
    Misfit,
    cut,
    field,
    is_group,
    is_reward,
    outside_brackets,
)
from mcfv.reading.limits import FIELDS_A_STEP
from mcfv.reading.model import quote
from mcfv.spelling import either

_REWARD_IN_A_NAME = re.compile(
    either(
        rf".(?:[-+]{AMOUNT}|[:=] {REWARD})(?:[^\d./]|\.\D)",  # B-2C or B: 2 C
        rf".{IN_BRACKETS}.",  # B (2) C
    )
)
_ENDS_IN_A_NUMBER = re.compile(r"[-+ ]\d+$")
_NUMBER_IN_A_NAME = re.compile(rf" {AMOUNT}(?: |\.\D)")
_NAME_AND_MARK = either(
    r"[sar](?:_?\d+|_t|[₀-₉]+)? ?=",  # s= or r_1 =
    r"(?:state|action|reward)(?: ?[=:]| )",
)
_FIELD_NAME = re.compile(rf"(?i){_NAME_AND_MARK} ?(?=.)")


class Form(NamedTuple):
    """A way to write a whole step. All the steps of a text are written in one."""

    read: Callable[[str], Fields]
    """The fields of a piece, or nothing if it is no such step."""
    width: int = 2


def fits(parse: Callable[..., Fields], *text: object) -> bool:
    try:
        return bool(parse(*text))
    except Misfit:
        return False


def role_and_value(piece: str) -> tuple[str, str]:
    """The role and the value of a piece such as `r=1` or `state: A`. Others have the role `?`."""
    name = _FIELD_NAME.match(piece)
    return (piece[0].lower(), piece[name.end() :]) if name else ("?", piece)


def _state_and(reward: str) -> Form:
    pattern = re.compile(f"(.+?)({reward})")

    @lru_cache(maxsize=2**13)
    def read(piece: str) -> Fields:
        if not (step := pattern.fullmatch(piece)):
            return []
        state, written = step.groups()
        if not state.isalnum():
            _check_is_one_step(piece, state, written)
        return [field(state), written.strip(" :=()[]").replace(" ", "")]

    return Form(read)


def _check_is_one_step(piece: str, state: str, reward: str) -> None:
    """Where `B-2` is a step, no state is `B-2C`. Likewise `B 2 C` and `B:2 C`."""
    name, is_bare = outside_brackets(state), re.match(r" [\d.]", reward)
    if is_bare and "/" in reward and _ENDS_IN_A_NUMBER.search(name):
        raise Misfit(f"{quote(piece)} may end in one number or in two. Write 1.5 for 1 1/2")
    has_the_same_mark = reward[0] in ":=" and re.search(rf"\D{reward[0]}{REWARD} ", name)
    has_a_number = is_bare and _NUMBER_IN_A_NAME.search(name)
    if has_the_same_mark or has_a_number or _REWARD_IN_A_NAME.search(name):
        field(state)  # which may know better what is wrong
        raise Misfit(f"an arrow or a comma is missing in {quote(piece)}")


def _in_brackets(width: int) -> Form:
    @lru_cache(maxsize=2**13)
    def read(piece: str) -> Fields:
        parts = cut(piece[1:-1], ";" if ";" in piece else ",") if is_group(piece) else []
        if len(parts) != width or not all(parts):
            return []
        cells = [field(role_and_value(part)[1]) for part in parts]
        return cells if any(map(is_reward, cells[1:])) else []

    return Form(read, width)


SIGNED = _state_and(rf"(?<![:=])(?: [-+] ?|(?<![-+ ])[-+ ]){AMOUNT}")  # A+1, A - 1, A 1
FORMS = (
    SIGNED,
    _state_and(rf" ?[(\[]{REWARD}[)\]]"),  # A (1)
    _state_and(rf" ?: ?{REWARD}"),  # A: 1
    _state_and(rf" ?= ?{REWARD}"),  # A = 1
    *map(_in_brackets, range(2, FIELDS_A_STEP + 1)),  # (A, 1), (A, up, 1), …
)

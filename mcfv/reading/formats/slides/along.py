"""Steps that follow each other along a line.

In `A, 1, B, 2` each piece is a field, and in `A+1 -> B+2` each is a whole step.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from mcfv.reading.formats.slides.lists import NO_REWARDS, Failure, Fields, assemble
from mcfv.reading.formats.slides.page import Page, Run
from mcfv.reading.formats.slides.pieces import (
    SIGNS,
    Misfit,
    Piece,
    cut,
    field,
    lone_number,
    named,
    number_in,
)
from mcfv.reading.model import Job, ReadError, quote
from mcfv.reading.rows import Lists
from mcfv.reading.text.numbers import is_number
from mcfv.reading.text.tokens import JOINTS, MARKS, SEPARATORS, Token, split, text_of
from mcfv.reading.text.words import name_steps, role_of

T = TypeVar("T")

PLUS, MINUS, SPACE, ALONE = "+", "-", " ", "."
"""How a step is written: `A+1`, `A-1`, `A 1`, or a state alone. The other styles are "(" for
`A (1)`, ":" and "=", and the number of fields for `(A, 1)`."""
_NAMED_STEPS = re.compile(r"(?:[s?][a?]?r)+[s?]?|(?:[s?][r?])+[s?]?")
_SIGNED = PLUS + MINUS + SPACE


def fields(page: Page, separators: Sequence[str], job: Job) -> Lists:
    """`A, 1, B, 2`, `A -(1)-> B -(2)-> end` and `s=A, r=1, s=B, r=2`."""
    runs, found, remarks = _each(page, separators, _as_fields, job)
    if len(runs) > 1 and _heads_columns(runs[0]) and not _heads_columns(runs[1]):
        remarks.append(runs.pop(0))
        del found[0]
    for run, cells in zip(runs[:100], found, strict=False):
        arrows = sum(token.kind == "arrow" for token in run.tokens)
        if arrows > 2 and sum(map(is_number, cells[:1000])) == 1:
            raise Failure(run.line, "only one step has a reward. Write 0 for none", 1)
    lists = assemble(page, runs, found, remarks)
    lists.width, lists.open_line = _width_between_arrows(runs[:100]), page.open_line
    return lists


def _heads_columns(run: Run) -> bool:
    """Whether a line is like `State 1, Reward 1, State 2, Reward 2`."""
    words = [token.text for token in run.tokens[:99] if token.kind not in SEPARATORS]
    is_named = all(map(role_of, words[::2])) and name_steps(words[::2])
    return is_named and len(words) > 3 and words[1] in ("0", "1") and words[1] == words[3]


def whole_steps(page: Page, separators: Sequence[str], job: Job) -> Lists:
    """`A+1 -> B+2`, `A: 1, B: 2` and `(A, 1), (B, 2)`. All steps must be written alike."""
    runs, parsed, remarks = _each(page, separators, _as_steps, job)
    found, styles = [cells for cells, _ in parsed], [style for _, style in parsed]
    _find_numbered_states(runs, found, styles)
    for index in reversed([k for k, style in enumerate(styles) if style == ALONE]):
        remarks.append(runs.pop(index))  # such as `Part 2`
        del found[index], styles[index]
    first_steps = "".join(styles)[:200].replace(ALONE, "")
    usual = max(first_steps, key=first_steps.count, default=ALONE)
    width = int(usual) if usual.isdigit() else 2
    for run, cells, style in zip(runs, found, styles, strict=True):
        _check_is_usual(run, cells, style, usual, width)
    if usual in page.settings:
        line, text = page.settings[usual]
        raise ReadError(
            f"Line {line}: {quote(text)} is written like a step, but may not be one. If it is, add "
            "-> end after it. If not, put # before it."
        )
    lists = assemble(page, runs, found, remarks)
    lists.width, lists.open_line = width, page.open_line
    lists.may_be_states = usual == "2" and all(c.isdigit() for cells in found for c in cells)
    return lists


def _check_is_usual(run: Run, cells: Fields, styles: str, usual: str, width: int) -> None:
    """Each step must be in the usual style. Only a last, terminal state may stand alone."""
    if odd := styles.lstrip(_SIGNED if usual in _SIGNED else usual).removesuffix(ALONE):
        at = styles.index(odd)
        state = quote(cells[min(width * at, len(cells) - 1)])
        problem = f"the step in {state} is not written like the others"
        raise Failure(run.line, problem, at + 1, has_read_all=True)
    if styles[-1] == ALONE and is_number(cells[-1]) and not is_number(cells[0]):
        raise Failure(run.line, f"{quote(cells[-1])} has no state")


def _each(
    page: Page, separators: Sequence[str], parse: Callable[[list[Piece]], T], job: Job
) -> tuple[list[Run], list[T], list[Run]]:
    """The runs that hold steps, what each holds, and the runs that can only be remarks."""
    runs: list[Run] = []
    found, remarks, tokens = [], [], 0
    for run in page.runs:
        if (tokens := tokens + len(run.tokens)) > 20_000:
            job.progress(0.4 + 0.3 * len(runs) / len(page.runs))
            tokens = 0
        try:
            found.append(parse(cut(run.tokens, separators)))
            runs.append(run)
        except Misfit as misfit:
            if _has_signs_of_steps(run.tokens):
                raise Failure(run.line, misfit.problem, misfit.reached) from None
            remarks.append(run)
    return runs, found, remarks


def _has_signs_of_steps(tokens: Piece) -> bool:
    """Whether a line has an arrow, or a number where a state or a reward could stand."""
    kinds = [token.kind for token in tokens]
    is_every_other = len(kinds) > 2 and set(kinds[1::2]) == {"number"}
    return "arrow" in kinds or kinds[0] == "number" or is_every_other or _has_a_reward(tokens)


def _has_a_reward(tokens: Sequence[Token]) -> bool:
    for before, token in pairwise(tokens):
        is_set_off = token.text[0] in "+-" or before.kind in (*SEPARATORS, *SIGNS)
        if token.kind == "number" and is_set_off:
            return True
    return any(lone_number(token) or _has_a_reward(token.inner) for token in tokens)


def _as_fields(pieces: list[Piece]) -> Fields:
    cells, roles, numbers = [], "", 0
    try:
        for piece in pieces:
            if len(piece) == 1:
                cells.append(field(piece))
                roles, numbers = roles + "?", numbers + (piece[0].kind == "number")
                continue
            has_reward = named(piece[-1].inner)[0] == "r"  # as in `A (r=1)`
            for role, value in map(named, [piece[:-1], piece[-1].inner] if has_reward else [piece]):
                cells.append(field(value))
                roles, numbers = roles + (role or "?"), numbers + bool(number_in(value))
    except Misfit as misfit:
        raise Misfit(misfit.problem, len(cells)) from None
    if "r" not in roles and roles.strip("?"):  # then `s=1` is a state's whole name
        cells, numbers = list(map(field, pieces)), sum(bool(number_in(piece)) for piece in pieces)
    if "r" in roles and not _NAMED_STEPS.fullmatch(roles):
        raise Misfit("each state must be followed by its reward")
    if not numbers:
        raise _lack_of_rewards(pieces)
    return cells


def _lack_of_rewards(pieces: list[Piece]) -> Misfit:
    for at, piece in enumerate(pieces[1:]):
        if piece[0].kind == "number":
            return Misfit(f"{quote(text_of(piece))} is not a number", at)
    could_be_steps = any(t.kind in ("number", "group") for piece in pieces for t in piece[1:])
    return Misfit(NO_REWARDS, -1 if could_be_steps else 0)


def _width_between_arrows(runs: list[Run]) -> int:
    """The fields in a step, if arrows show it as they do in `0 -(1)-> 4` and `0, 1 -> 4, 2`."""
    sizes = set()
    for run in runs:
        arrows = [at for at, token in enumerate(run.tokens[:500]) if token.kind == "arrow"]
        for start, end in pairwise([-1, *arrows]):
            sizes.add(len(cut(run.tokens[start + 1 : end + 1], JOINTS)))
    return min(sizes) if sizes in ({2}, {3}) else 0


def _as_steps(pieces: list[Piece]) -> tuple[Fields, str]:
    """The fields, and each step's style. Only the last piece may be a state alone."""
    cells: Fields = []
    styles = ""
    for piece in pieces:
        try:
            step, style = _step(*piece)
        except Misfit as misfit:
            raise Misfit(misfit.problem, len(styles) + 1) from None
        if style.isdigit() and piece is pieces[-1] and styles and not styles[-1].isdigit():
            step, style = [piece[0].text], ALONE  # a terminal state such as (0, 2)
        if style == ALONE and (piece is not pieces[-1] or not styles):
            advice = "" if styles else ". If rewards come on arriving, write A -(1)-> B"
            raise Misfit(f"{quote(text_of(piece))} has no reward{advice}", len(styles))
        cells += step
        styles += style
    return cells, styles


@lru_cache(maxsize=2**13)
def _step(*piece: Token) -> tuple[Fields, str]:
    """One step's fields, and its style."""
    last = piece[-1]
    if len(piece) == 1 and last.inner:
        return _in_brackets(last)
    if len(piece) > 1 and (reward := lone_number(last)):
        return [field(piece[:-1], is_strict=True), reward], "("
    if len(piece) == 1 or last.kind != "number":
        return [field(piece, is_strict=True)], ALONE

    before, sign = piece[-2], last.text[0] if last.text[0] in "+-" else ""
    if len(piece) > 2 and before.kind in MARKS:
        return [field(piece[:-2], is_strict=True), last.text], before.kind
    if len(piece) > 2 and before.gap and (reward := number_in(piece[-2:])):  # as in `A + 1`
        return [field(piece[:-2], is_strict=True), reward], before.kind
    ends_a_name = sign and last.gap and not before.gap  # as the + does in `A+ -1`
    if before.kind[0] in "+-" and not ends_a_name:
        raise Misfit(f"{quote(text_of(piece[-2:]))} is not a number")
    if not (sign or last.gap):
        return [field(piece, is_strict=True)], ALONE
    state = field(piece[:-1], is_strict=True)
    if not sign and any(token.kind == "number" for token in piece[1:-2]):
        raise Misfit(f"an arrow or a comma is missing in {quote(text_of(piece))}")
    return [state, last.text], sign or SPACE


def _in_brackets(group: Token) -> tuple[Fields, str]:
    parts = split(group.inner, (",", ";"))
    cells = [field(named(part)[1]) for part in parts] if all(parts) else []
    if len(cells) < 10 and any(map(is_number, cells[1:])):
        return cells, str(len(cells))
    return [group.text], ALONE


def _find_numbered_states(runs: list[Run], found: list[Fields], styles: list[str]) -> None:
    """In `Room 1 +5 -> Room 2`, the last number is part of a name, and not a reward."""
    used = set("".join(styles)) - {ALONE}
    could_be_names = SPACE in used or used == {MINUS}
    if not could_be_names or any(style.isdigit() for style in used):
        return
    states = {state for cells in found for state in cells[:-1:2]}
    rewards = {reward for cells in found for reward in cells[1::2]}
    is_one_word = len(states) == 1 and len(min(states)) > 2
    if is_one_word and len(rewards) > 1 and len(used) == 1:  # as in `Room 1 -> Room 2`
        raise Failure(runs[0].line, f"{NO_REWARDS}, or rewards with no sign", 1)

    stems = {match[1] for state in states if (match := re.fullmatch(r"(.+) \d+", state))}
    are_rewards_marked = not used <= {SPACE, MINUS}
    with_marked_rewards: set[str] = set()
    for cells, style in zip(found, styles, strict=True):
        steps = zip(cells[::2], style, strict=True)
        with_marked_rewards.update(state for state, each in steps if each != SPACE)
    for index, cells in enumerate(found):
        word, number = cells[-2:]
        is_new = are_rewards_marked and word not in with_marked_rewards and number != "0"
        if styles[index][-1] == SPACE and (word in stems or is_new):
            cells[-2:], styles[index] = [f"{word} {number}"], styles[index][:-1] + ALONE

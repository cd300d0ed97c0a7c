"""Steps that follow each other along a line.

In `A, 1, B, 2` each piece is a field, and in `A+1 -> B+2` each is a whole step.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, pairwise

from mcfv.reading.formats.slides.forms import FORMS, SIGNED, Form, fits, role_and_value
from mcfv.reading.formats.slides.line import Line
from mcfv.reading.formats.slides.lists import NO_REWARDS, Failure, assemble
from mcfv.reading.formats.slides.page import Page
from mcfv.reading.formats.slides.pieces import (
    AMOUNT,
    IN_BRACKETS,
    SIGNS_OF_STEPS,
    Fields,
    Misfit,
    cut,
    field,
    has_separators,
    is_reward,
    outside_brackets,
)
from mcfv.reading.limits import (
    BATCH,
    FIRST_CELLS,
    HEAD,
    LINE_START,
    LONGEST_REMARK,
    NEIGHBOURS,
    SAMPLE,
)
from mcfv.reading.model import Job, quote
from mcfv.reading.rows import Lists
from mcfv.reading.text.words import MOVE
from mcfv.spelling import ARROW

Split = Callable[[str], list[str]]
"""Cuts a line's steps into pieces, at one kind of separator."""
Parse = Callable[[str, list[str]], Fields]
"""Gives the fields of a line from its steps and their pieces."""

_SPACED_DASH = re.compile(rf" - {AMOUNT}")
_NAMES_A_REWARD = re.compile(r"(?i)\br(?:_?\d+|_t|[₀-₉]+)? ?=|\breward ?[=: ] ?[-+.\d]")
_REWARD_IN_BRACKETS = re.compile(r"(?i)(.+?) ?\((r(?:eward)?[=: ][^()]+)\)")
_ROLES_OF_STEPS = re.compile(r"(?:[s?][a?]?r)+[s?]?|(?:[s?][r?])+[s?]?")
_BEGINS_LIKE_A_NUMBER = re.compile(r"[-+$€£¥]*\d")
_ON_ARRIVAL = ". If rewards come on arriving, write A -(1)-> B"
_COLUMN_HEADS = re.compile(r"(?i)(?:\W*+(?:state|action|reward)[ _]?\d+){4,}")


def whole_steps(form: Form, page: Page, split: Split, job: Job) -> Lists:
    """`A+1 -> B+2`, `A: 1, B: 2` and `(A, 1), (B, 2)`."""
    lines, found, remarks = _each_line(page, split, partial(_steps, form), job)
    doubts = [*_numbered_states(lines, found), *_dashes(lines, found)] if form is SIGNED else []
    lists = assemble(page, lines, found, remarks)
    lists.width, lists.doubts = form.width, lists.doubts + doubts
    for number, text in page.settings.items():
        if fits(form.read, text):
            lists.doubts.append(
                f"Line {number}: {quote(text)} is written like a step, but is left out. If it is "
                "one, add -> end after it."
            )
    are_whole_numbers = all(cell.isdigit() for cells in found for cell in cells)
    if fits(form.read, "(0, 1)") and are_whole_numbers and not job.options.fields:
        lists.doubts.append(
            "The pairs are read as (state, reward). If they are states, add their rewards."
        )
    return lists


def _steps(form: Form, _: str, parts: list[str]) -> Fields:
    """The fields of a line's steps. Only the last piece may be a state alone."""
    steps: list[Fields] = []
    try:
        for part in parts:
            if step := form.read(part):
                steps.append(step)
            elif steps and len(steps) == len(parts) - 1 and _could_be_terminal(part, steps[0][0]):
                steps.append([field(part)])
            else:
                raise Misfit(_why_no_step(part, is_first=not steps))
    except Misfit as misfit:
        raise Misfit(misfit.problem, len(steps)) from None
    return list(chain.from_iterable(steps))


def _could_be_terminal(piece: str, first_state: str) -> bool:
    """A number is a state only among numbered states. In `room-1, 1` it is the reward."""
    return not is_reward(piece) or bool(is_reward(first_state))


def _why_no_step(piece: str, is_first: bool) -> str:
    if is_reward(field(piece)):
        return f"{quote(piece)} has no state"
    if any(fits(form.read, piece) for form in FORMS):
        return f"{quote(piece)} is not written like the other steps"
    return f"{quote(piece)} has no reward{_ON_ARRIVAL if is_first else ''}"


def _numbered_states(lines: list[Line], found: list[Fields]) -> list[str]:
    """In `Room 1 +5 -> Room 2` the last number is part of a name. Gives doubts about the like."""
    states = {state for cells in found for state in cells[:-2:2]}
    has_plus = any("+" in line.steps for line in lines)
    if len(states) == 1 and len(word := min(states)) > 2 and not has_plus:
        rewards = {reward for cells in found for reward in cells[1::2]}
        if len(rewards) > 1 and all(cells[-2] == word for cells in found):  # `Room 1 -> Room 2`
            raise Failure(lines[0].number, f"{NO_REWARDS}, or rewards with no sign", len(lines))

    stems = {state.rpartition(" ")[0] for state in states if state[-1:].isdigit()}
    doubts = []
    for line, cells in zip(lines, found, strict=True):
        word, number = cells[-2:]
        if len(cells) % 2 or len(cells) == 2 or not number.isdigit():
            continue
        if word in stems:
            cells[-2:] = [f"{word} {number}"]
        elif has_plus and word not in states and number != "0":
            doubts.append(
                f"Line {line.number} ends in {quote(f'{word} {number}')}, which is read as a state "
                "and its reward. If it is a terminal state, put it in quotes."
            )
    return doubts


def _dashes(lines: list[Line], found: list[Fields]) -> Iterator[str]:
    """If every step is like `A - 1`, the dash may only part a state from its reward."""
    dashes = (len(_SPACED_DASH.findall(line.steps)) for line in lines)
    if all(n == len(cells) // 2 for n, cells in zip(dashes, found, strict=True)) and lines:
        yield 'Each " - " is read as a minus. If it only parts a state from its reward, write A: 1.'


def fields(page: Page, split: Split, job: Job) -> Lists:
    """`A, 1, B, 2`, `A -(1)-> B -(2)-> end` and `s=A, r=1, s=B, r=2`."""
    lines, found, remarks = _each_line(page, split, _fields, job)
    widths = set()
    for line, cells in zip(lines[:HEAD], found, strict=False):
        before_arrows = re.split(ARROW, outside_brackets(line.steps[:LINE_START]))[:-1]
        if len(before_arrows) > 2 and sum(bool(is_reward(cell)) for cell in cells[:SAMPLE]) == 1:
            raise Failure(line.number, "only one step has a reward. Write 0 for none", len(lines))
        if before_arrows:
            steps = cut(line.steps[:LINE_START], ARROW)[: len(before_arrows)]
            widths |= {len(split(f"{step}->")) for step in steps}
    lists = assemble(page, lines, found, remarks)
    lists.width = min(widths) if widths in ({2}, {3}) else 0  # as `0, 1 -> 4, 2` shows it
    lists.doubts += _two_word_states(lines[:HEAD], found)
    return lists


def _two_word_states(lines: list[Line], found: list[Fields]) -> Iterator[str]:
    """Where only spaces separate, `New York 5` looks the same as `Home walk 5`."""
    for line, cells in zip(lines, found, strict=False):
        for word, after in pairwise(cells[:FIRST_CELLS]):
            are_words = word.isalpha() and len(word) > 2 and after.isalpha()
            if are_words and f"{word} {after} " in line.steps and not re.fullmatch(MOVE, after):
                yield (
                    f"Line {line.number}: {quote(f'{word} {after}')} is read as a state and an "
                    "action. If it is one state, put commas between the fields."
                )


def _fields(text: str, parts: list[str]) -> Fields:
    if _COLUMN_HEADS.fullmatch(text):
        raise Misfit("it names columns")
    if ("r" in text or "R" in text) and _NAMES_A_REWARD.search(text):
        parts = _without_field_names(parts)
    cells: Fields = []
    try:
        cells += map(field, parts)
    except Misfit as misfit:
        raise Misfit(misfit.problem, len(cells)) from None
    if any(map(is_reward, cells)):
        return cells
    if len(cells) > 1 and re.fullmatch(IN_BRACKETS, cells[1]):  # as in `A -> (1) -> B`
        return [cell[1:-1] if re.fullmatch(IN_BRACKETS, cell) else cell for cell in cells]
    for at, cell in enumerate(cells[1:], 1):
        if _BEGINS_LIKE_A_NUMBER.match(cell):
            raise Misfit(f"{quote(cell)} is not a number", at - 1)
    could_be_steps = any(fits(form.read, part) for form in FORMS for part in parts[:FIRST_CELLS])
    raise Misfit(NO_REWARDS, -1 if could_be_steps else 0)


def _without_field_names(parts: list[str]) -> list[str]:
    """The values in `s=A, r=1`, `state A, reward 1` or `A (r=1)`."""
    named: list[tuple[str, str]] = []
    for part in parts:
        both = _REWARD_IN_BRACKETS.fullmatch(part)
        named += map(role_and_value, both.groups() if both else [part])
    roles = "".join(role for role, _ in named)
    if "r" not in roles:
        return parts
    if roles.startswith("??r") and all(map(_REWARD_IN_BRACKETS.fullmatch, parts[1:])):
        raise Misfit(f"{quote(parts[0])} has no reward{_ON_ARRIVAL}", 1)
    if not _ROLES_OF_STEPS.fullmatch(roles):
        raise Misfit("each state must be followed by its reward", 1)
    return [value for _, value in named]


NOTATIONS: list[Callable[[Page, Split, Job], Lists]] = [fields]
NOTATIONS += [partial(whole_steps, form) for form in FORMS]


def _each_line(
    page: Page, split: Split, parse: Parse, job: Job
) -> tuple[list[Line], list[Fields], list[Line]]:
    """The lines that hold steps, the fields of each, and the lines that can only be remarks."""
    lines: list[Line] = []
    remarks: list[Line] = []
    found, size = [], 0
    for at, line in enumerate(page.lines):
        if (size := size + len(line.steps)) > BATCH:
            job.progress(0.4 + 0.3 * len(lines) / len(page.lines))
            size = 0
        try:
            found.append(parse(line.steps, split(line.steps)))
            lines.append(line)
        except Misfit as misfit:
            is_remark = not SIGNS_OF_STEPS.search(line.steps) and (lines or len(remarks) < HEAD)
            if not (is_remark or _COLUMN_HEADS.fullmatch(line.steps)):
                raise _failure(page, at, len(lines), misfit, split, parse) from None
            remarks.append(line)
    return lines, found, remarks


def _failure(page: Page, at: int, read: int, misfit: Misfit, split: Split, parse: Parse) -> Failure:
    """Why the line at this index fails, and how well the notation fits the lines around it."""
    parts = split(page.lines[at].steps)[:FIRST_CELLS]  # first, while `split` still has it cached
    later = [line.steps for line in page.lines[at + 1 : at + NEIGHBOURS]]
    fitting = sum(fits(parse, text, split(text)) for text in later if len(text) < LONGEST_REMARK)
    is_wrongly_cut = any(map(has_separators, parts))
    is_like_steps = any(part[-1:].isdigit() for part in parts)
    is_like_a_title = fitting and not read and not is_like_steps
    advice = ". If it is a remark, put # before it" if is_like_a_title else ""
    reached = -2 if is_wrongly_cut else misfit.reached
    return Failure(page.lines[at].number, misfit.problem + advice, read + fitting, reached)

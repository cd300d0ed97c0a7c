"""Episodes as slides and notes write them.

    page    all lines: each `line` with its `prefixes`, `counts` and `notes`, and its `wraps` joined
    pieces  the tokeniser: a line's steps, cut at their separators
    along   the notations `A, 1, B, 2` and `A+1 -> B+2`, with the `forms` of a step
    apart   the notations that list rewards apart, or name each field
    lists   what a notation found, checked against the rest of the page, and its `doubts`
    regular a short cut for long texts that a program wrote, which `skim` cuts into words

Every notation that accounts for the whole page is passed on, so that none wins by a guess.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from mcfv.reading.formats.slides import along, apart, prefixes, regular
from mcfv.reading.formats.slides.lists import Failure
from mcfv.reading.formats.slides.page import Page, read_page
from mcfv.reading.formats.slides.pieces import (
    AMOUNT,
    JOINT,
    LOOSE_JOINT,
    SEMICOLON,
    SPACE,
    WALL,
    Misfit,
    cut,
    is_group,
)
from mcfv.reading.limits import LINE_START, LINES_A_STEP, TOKENS_A_STEP, check_steps
from mcfv.reading.model import LOG_OF_TOTALS, Job, ReadError, quote
from mcfv.reading.rows import Lists
from mcfv.spelling import ARROW, either

_LONG = 50_000  # characters, from which the short cut pays
_LOG_LINES = 5
_HAS_JOINTS = re.compile(rf",|{ARROW}")
_SCORE = r"(?:[a-z]+[ _])?(?:reward|score|return)[ :=]+-?\d"  # total reward: 21
_EPISODE_AND_SCORE = re.compile(rf"(?i)(?!.*(?:state|obs))\W*ep\w*\W+\d+\W+{_SCORE}")
_UNCLEAR_DASH = re.compile(
    either(
        rf"(?<![,-]) -{AMOUNT}(?:-+>|→)",  # A -1-> B
        rf"(?<!-)--{AMOUNT}(?= (?:{ARROW}))",  # B--4 -> A
    )
)


def read(text: str, job: Job) -> list[Lists]:
    """Each way in which the text makes lists of fields."""
    check_steps(text.count("\n"), LINES_A_STEP)
    check_steps(text.count(",") + text.count(">") + text.count("→"), TOKENS_A_STEP)
    if len(text) > _LONG and (lists := regular.read(text, job, parse)):
        return [lists]
    return parse(text, job)


def parse(text: str, job: Job) -> list[Lists]:
    if _is_a_training_log(text):
        raise ReadError(f"With a line for each episode, {LOG_OF_TOTALS}")
    page = read_page(text, job)
    if not page.lines:
        return []
    try:
        found = apart.reward_table(page) or apart.parallel(page) or apart.records(page)
        return [found] if found else _along_lines(page, job)
    except Misfit as misfit:
        raise ReadError(f"The text can't be read: {misfit.problem}.") from None
    except Failure as failure:
        raise ReadError(str(failure)) from None


def _is_a_training_log(text: str) -> bool:
    """Whether the first lines are all like `Episode: 1, Score: 21`."""
    firsts = text[:LINE_START].strip().split("\n")[:_LOG_LINES]
    return len(firsts) > 1 and all(map(_EPISODE_AND_SCORE.match, firsts))


def _along_lines(page: Page, job: Job) -> list[Lists]:
    found, failures = [], []
    for version in map(_unwrapped, _versions(page)):
        text = "\n".join(line.steps for line in version.lines)
        _check_dashes(text, version)
        for separator in _separators(text):
            has_several = ";" in text and separator != SEMICOLON
            episodes = _split_at_semicolons(version, job) if has_several else version
            split = lru_cache(maxsize=4)(partial(cut, separator=separator))  # a line may be long
            for notation in along.NOTATIONS:
                try:
                    found.append(notation(episodes, split, job))
                except Failure as failure:
                    failures.append(failure)
    if not found:
        raise max(failures, key=lambda failure: failure.progress)
    unread = [
        set(lists.left_out) for lists in found
    ]  # one that reads less than another is no rival
    return [
        each for each, own in zip(found, unread, strict=True) if not any(u < own for u in unread)
    ]


def _separators(text: str) -> Iterator[str]:
    if _HAS_JOINTS.search(text):
        yield JOINT
    if "," in text and re.search(r"\d,\d", text):
        yield LOOSE_JOINT
    if "\t" in text or "|" in text:
        yield WALL
    if ";" in text:
        yield SEMICOLON
    yield SPACE


def _check_dashes(text: str, page: Page) -> None:
    """In `A -1-> B` and `B--4 -> A`, a dash may be a minus or the tail of the arrow."""
    if found := _UNCLEAR_DASH.search(text):
        number = page.lines[text.count("\n", 0, found.start())].number
        problem = "is not a number, and may be on an arrow with or without a minus"
        raise Failure(number, f"{quote(found[0])} {problem}. Write A-1 -> B or A -(1)-> B")


def _versions(page: Page) -> list[Page]:
    """The page, or what follows each line's number if those count up, or both."""
    rows = [prefixes.row_number(line.steps) for line in page.lines[:3]]
    titles = next((k for k, row in enumerate(rows) if row), 0)
    lines, expected, is_sure = page.lines[:titles], (0, 1), False
    for line in page.lines[titles:]:
        if not (row := prefixes.row_number(line.steps)):
            return [page]
        number, gap, rest = row
        is_set_off = "," not in gap and bool(_HAS_JOINTS.search(rest))
        is_own_column = is_set_off and gap != " "
        counts_up = number in expected and len(page.lines) > titles + 1
        if not (is_own_column or (counts_up and not rest[0].isdigit())):
            return [page]
        lines.append(replace(line, steps=rest))
        expected, is_sure = (number + 1, number + 1), is_sure or is_set_off
    numbered = replace(page, lines=lines)
    return [numbered] if is_sure else [page, numbered]


def _unwrapped(page: Page) -> Page:
    """The page without brackets around whole lines, unless brackets hold steps elsewhere."""
    bracketed = [line for line in page.lines if line.steps[0] in "([{"]
    if not bracketed or not all(is_group(line.steps) and line.steps[2:] for line in bracketed):
        return page
    inner = {line.number: line.steps[1:-1].strip(" ,") or line.steps for line in bracketed}
    lines = [replace(line, steps=inner.get(line.number, line.steps)) for line in page.lines]
    return replace(page, lines=lines)


def _split_at_semicolons(page: Page, job: Job) -> Page:
    lines, doubts = [], []
    for line in page.lines:
        parts = list(filter(None, cut(line.steps, SEMICOLON))) or [line.steps]
        if len(parts) > 1 and line.repeats not in (0, len(parts)):  # as in `2 episodes: A, 1; B, 2`
            raise Failure(line.number, "it has a count and several episodes. Give each a line")
        repeats = line.repeats if len(parts) == 1 else min(line.repeats, 1)
        lines += [replace(line, steps=part, repeats=repeats, is_cut_off=False) for part in parts]
        lines[-1].is_cut_off = line.is_cut_off
        if len(parts) > 1 and len(page.lines) > 1 and not job.options.split:
            doubts.append(line.number)
    is_usual = len(doubts) == sum(bool(re.search(r"\d", line.steps)) for line in page.lines)
    problem = '";" is read as the end of an episode. If it is a slip, write a comma.'
    return replace(
        page, lines=lines, doubts=[] if is_usual else [f"Line {n}: {problem}" for n in doubts]
    )

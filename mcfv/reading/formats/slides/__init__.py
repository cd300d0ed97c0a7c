"""Episodes as slides and notes write them.

    decoration  one line's tokens, parted from its `prefixes`, `counts` and closing `notes`
    lines       all lines, as a `page`: its `remarks` set aside, and its `wraps` joined
    pieces      a line cut at its separators
    along       the notations `A, 1, B, 2` and `A+1 -> B+2`
    apart       the notations that list rewards apart, or name each field
    lists       what a notation found, checked against the rest of the page
    regular     a short cut for long texts that a program wrote

Every notation that accounts for the whole page is passed on, so that none wins by a guess.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from mcfv.reading.formats.slides import along, apart, lines, regular
from mcfv.reading.formats.slides.lists import Failure
from mcfv.reading.formats.slides.page import Page
from mcfv.reading.formats.slides.pieces import Misfit, Piece, labels_as_fields, lone_number
from mcfv.reading.limits import LINES_A_STEP, TOKENS_A_STEP, check_steps
from mcfv.reading.model import LOG_OF_TOTALS, Job, ReadError
from mcfv.reading.rows import Lists
from mcfv.reading.text.tokens import COMMA, JOINTS, NAMES, SEPARATORS, WALLS, Token, split
from mcfv.reading.text.words import EPISODE
from mcfv.spelling import ARROW

_LONG = 50_000
_EPISODE_AND_SCORE = re.compile(
    r"(?i)(?!.*(?:state|obs))\W*ep\w*\W+\d+\W+(?:[a-z]+[ _])?(?:reward|score|return)[ :=]+-?\d"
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
    page = lines.read(text, job)
    if not page.runs:
        return []
    try:
        found = apart.reward_table(page) or apart.parallel(page) or apart.records(page)
        return [found] if found else _along_lines(page, text, job)
    except Misfit as misfit:
        raise ReadError(f"The text can't be read: {misfit.problem}.") from None
    except Failure as failure:
        raise ReadError(str(failure)) from None


def _is_a_training_log(text: str) -> bool:
    """Whether the first lines are all like `Episode: 1, Score: 21`."""
    firsts = text[:2000].strip().split("\n")[:5]
    return len(firsts) > 1 and all(map(_EPISODE_AND_SCORE.match, firsts))


def _along_lines(page: Page, text: str, job: Job) -> list[Lists]:
    found = []
    failures: list[Failure] = []
    for version in _versions(page, text):
        kinds = {token.kind for run in version.runs for token in run.tokens}
        for separators in JOINTS, WALLS, (";",), ():
            if separators and kinds.isdisjoint(separators):
                continue
            has_several = ";" in kinds and separators != (";",)
            episodes = _split_at_semicolons(version) if has_several else version
            for notation in along.fields, along.whole_steps:
                try:
                    found.append(notation(episodes, separators, job))
                except Failure as failure:
                    if separators or not failures or _is_mostly_spaces(version):
                        failures.append(failure)
    if not found:
        raise max(failures, key=lambda failure: failure.progress)
    return found


def _is_mostly_spaces(page: Page) -> bool:
    """Whether most lines have no other separator."""
    has_any = [any(token.kind in SEPARATORS for token in run.tokens) for run in page.runs[:100]]
    return 2 * sum(has_any) < len(has_any)


def _versions(page: Page, text: str) -> Iterator[Page]:
    """The page, and what it is if its first numbers count the rows or its commas are decimal."""
    pages = [page]
    if numbered := _without_row_numbers(page):
        last = page.runs[-1].tokens
        after_number = last[2] if re.fullmatch(EPISODE, last[0].text) else last[1]
        stands_apart = after_number.kind != "," and bool(re.search(rf",|{ARROW}", text[:5000]))
        pages = [numbered] if stands_apart else [page, numbered]
    for each in map(_unwrapped, pages):
        yield each
        if re.search(r"\d,\d", text) and (decimal := _with_decimal_commas(each)):
            yield decimal


def _without_row_numbers(page: Page) -> Page | None:
    """The page after each line's number, as in `1 A+1` or `Game 1, A, 1`, if those count up."""
    titles = next((k for k, run in enumerate(page.runs[:3]) if _row_number(run.tokens)), 0)
    runs, expected = page.runs[:titles], (0, 1)
    for run in page.runs[titles:]:
        if not (parts := _row_number(run.tokens)):
            return None
        number, rest, is_own_column = parts
        if not is_own_column and (number not in expected or len(page.runs) == titles + 1):
            return None
        runs.append(replace(run, tokens=rest))
        expected = (number + 1, number + 1)
    return replace(page, runs=runs)


def _row_number(tokens: Piece) -> tuple[int, Piece, bool] | None:
    """A line's first number, the steps after it, and whether a tab or a bar sets it apart."""
    if re.fullmatch(EPISODE, tokens[0].text):
        tokens = tokens[1:]
    elif (
        len(tokens) > 1 and tokens[1].gap and (tag := re.fullmatch(r"\D{1,9}(\d+)", tokens[0].text))
    ):
        tokens = [Token("number", tag[1]), *tokens[1:]]  # as in `E1 A+1`
    if len(tokens) < 3 or not tokens[0].text.isdecimal():
        return None
    rest = tokens[2:] if tokens[1].kind in (",", ";", *WALLS) else tokens[1:]
    is_own_column = tokens[1].kind in WALLS and any(token.kind in JOINTS for token in rest)
    is_apart = tokens[1].gap or tokens[1].kind in SEPARATORS
    if is_own_column or (is_apart and rest[0].kind in NAMES and not lone_number(rest[0])):
        return int(tokens[0].text[:12]), rest, is_own_column
    return None


def _unwrapped(page: Page) -> Page:
    """The page without brackets around whole lines, unless brackets hold steps elsewhere."""
    lengths = {len(run.tokens) for run in page.runs if run.tokens[0].inner}
    if lengths != {1}:
        return page
    runs = []
    for run in page.runs:
        tokens = list(run.tokens[0].inner or run.tokens)
        runs.append(
            replace(run, tokens=tokens[:-1] if tokens[1:] and tokens[-1].kind == "," else tokens)
        )
    return replace(page, runs=runs)


def _with_decimal_commas(page: Page) -> Page | None:
    """The page with `1,5` as one number, if every comma with no space after it is such a one."""
    runs = []
    for run in page.runs:
        tokens: Piece = []
        for token in labels_as_fields(run.tokens):
            is_tight = tokens and tokens[-1].kind == "," and tokens[-1] is not COMMA
            if token.gap or not is_tight:
                tokens.append(token)
                continue
            number = f"{tokens[-2].text},{token.text}" if len(tokens) > 1 else ""
            if not re.fullmatch(r"[-+]?\d+,\d+", number):
                return None
            tokens[-2:] = [Token("number", number, tokens[-2].gap)]
        runs.append(replace(run, tokens=tokens))
    return replace(page, runs=runs)


def _split_at_semicolons(page: Page) -> Page:
    runs = []
    for run in page.runs:
        parts = list(filter(None, split(run.tokens, (";",)))) or [run.tokens]
        if run.repeats == len(parts):  # as in `2 episodes: A, 1; B, 2`
            run = replace(run, repeats=1)
        if len(parts) > 1 and (run.repeats or 1) > 1:
            raise ReadError(f"Line {run.line} has a count and several episodes. Give each a line.")
        runs += [replace(run, tokens=part, is_cut_off=False) for part in parts]
        runs[-1].is_cut_off = run.is_cut_off
    return replace(page, runs=runs)

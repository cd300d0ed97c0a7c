"""Episodes as slides and notes write them.

Each line is tokenised and parted from its `decoration`; `lines` puts the lines together; and each
of the `notations` then tries to account for all of them, through `pieces` and `steps`. Every
notation that succeeds is passed on, so that none wins by a guess.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from mcfv.reading.formats.slides import lines, notations, pieces
from mcfv.reading.formats.slides.decoration import NAMES, SEPARATORS, WALLS
from mcfv.reading.formats.slides.lines import JOINTS, Page, Run
from mcfv.reading.formats.slides.notations import Failure
from mcfv.reading.formats.slides.pieces import Misfit, Piece, lone_number
from mcfv.reading.model import Job, ReadError
from mcfv.reading.rows import Lists
from mcfv.reading.text.tokens import Token, split
from mcfv.reading.text.words import EPISODE


def read(text: str, job: Job) -> list[Lists]:
    """Each way in which the text makes lists of fields."""
    page = lines.read(text, job)
    if not page.runs:
        return []
    try:
        whole = notations.reward_table(page) or notations.parallel(page) or notations.records(page)
        return [whole] if whole else _along_lines(page, text, job)
    except Misfit as misfit:
        raise ReadError(f"The text can't be read: {misfit.problem}.") from None


def _along_lines(page: Page, text: str, job: Job) -> list[Lists]:
    """Each way to read steps that follow each other along the lines."""
    found, failures = [], []
    for version in _versions(page, text):
        kinds = {token.kind for run in version.runs for token in run.tokens}
        for separators in (JOINTS, WALLS, (";",), ()):
            if separators and kinds.isdisjoint(separators):
                continue
            episodes = _apart(version) if ";" in kinds and separators != (";",) else version
            for notation in notations.fields, notations.whole_steps:
                try:
                    found.append(notation(episodes, separators, lambda: job.progress(0.5)))
                except Failure as failure:
                    failures.append(failure)
    if not found:
        raise ReadError(str(max(failures, key=lambda failure: failure.progress)))
    return found


def _versions(page: Page, text: str) -> Iterator[Page]:
    """The page, and what it is if its commas are decimal or its first numbers count the rows."""
    pages = [page]
    if numbered := _without_row_numbers(page.runs):
        last = page.runs[-1].tokens
        after = last[2] if last[0].kind == "name" else last[1]
        could_be_a_state = after.kind == "," or not any(token.kind in JOINTS for token in last)
        pages = [page] if could_be_a_state else []
        pages.append(replace(page, runs=numbered))
    for each in pages:
        each = _unwrapped(each)
        yield each
        if re.search(r"\d,\d", text) and (decimal := _with_decimal_commas(each.runs)):
            yield replace(each, runs=decimal)


def _without_row_numbers(runs: list[Run]) -> list[Run] | None:
    """The runs after their first number, as in `1 A+1` or `Game 1, A, 1`, if those count up."""
    numbers: list[int] = []
    result = []
    for run in runs:
        tokens = run.tokens[1:] if re.fullmatch(EPISODE, run.tokens[0].text) else run.tokens
        if len(tokens) < 2 or not tokens[0].text.isdecimal():
            if numbers:
                return None
            result.append(run)  # perhaps a title
            continue
        rest = tokens[2:] if tokens[1].kind in (",", ";", *WALLS) else tokens[1:]
        is_own_column = tokens[1].kind in WALLS and any(token.kind in JOINTS for token in rest)
        is_state = rest and rest[0].kind in NAMES and not lone_number(rest[0])
        if not (is_own_column or (is_state and (tokens[1].gap or tokens[1].kind in SEPARATORS))):
            return None
        numbers.append(len(numbers) if is_own_column else int(tokens[0].text[:12]))
        result.append(replace(run, tokens=rest))
    counts_up = numbers and numbers[0] < 2 and all(b == a + 1 for a, b in pairwise(numbers))
    return (
        result
        if counts_up and (len(numbers) > 1 or is_own_column) and len(result) < len(numbers) + 3
        else None
    )


def _unwrapped(page: Page) -> Page:
    """The page without brackets around whole lines, unless brackets hold steps elsewhere."""
    starting = [run for run in page.runs if run.tokens[0].inner]
    if not starting or any(len(run.tokens) > 1 for run in starting):
        return page

    def inside(tokens: Sequence[Token]) -> Piece:
        return list(tokens[:-1] if len(tokens) > 1 and tokens[-1].kind == "," else tokens)

    runs = [replace(run, tokens=inside(run.tokens[0].inner or run.tokens)) for run in page.runs]
    return replace(page, runs=runs)


def _with_decimal_commas(runs: list[Run]) -> list[Run] | None:
    """The runs with `1,5` as one number, if every comma with no space after it is such a one."""
    result = []
    for run in runs:
        tokens: Piece = []
        for token in pieces.labels_as_fields(run.tokens):
            if (
                not (tokens and tokens[-1].kind == "," and tokens[-1] is not lines.COMMA)
                or token.gap
            ):
                tokens.append(token)
            elif len(tokens) > 1 and re.fullmatch(
                r"[-+]?\d+,\d+", f"{tokens[-2].text},{token.text}"
            ):
                tokens[-2:] = [Token("number", f"{tokens[-2].text},{token.text}", tokens[-2].gap)]
            else:
                return None
        result.append(replace(run, tokens=tokens))
    return result


def _apart(page: Page) -> Page:
    """The page with a run for each of the episodes that semicolons separate."""
    runs = []
    for run in page.runs:
        parts = [part for part in split(run.tokens, (";",)) if part]
        if run.repeats == len(parts):  # as in `2 episodes: A, 1; B, 2`
            run = replace(run, repeats=1)
        if len(parts) > 1 and (run.repeats or 1) > 1:
            raise ReadError(f"Line {run.line} has a count and several episodes. Give each a line.")
        runs += [replace(run, tokens=part, is_cut_off=False) for part in parts]
        runs[-1].is_cut_off = run.is_cut_off
    return replace(page, runs=runs)

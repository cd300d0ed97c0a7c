"""What every notation ends with: its fields as flat lists, if the rest of the page agrees."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mcfv.episodes import Ints
from mcfv.reading.formats.slides.doubts import about_lines, about_names
from mcfv.reading.formats.slides.line import Line
from mcfv.reading.formats.slides.page import Page
from mcfv.reading.formats.slides.pieces import ANY_SEPARATOR, Fields
from mcfv.reading.limits import FIELDS_A_STEP, check_steps
from mcfv.reading.model import EXAMPLE, quote
from mcfv.reading.rows import Lists
from mcfv.reading.text.arrays import as_text, matches, strings
from mcfv.spelling import NUMBER

NO_REWARDS = "it has states but no rewards"


class Failure(Exception):
    """The page is not in one notation. If all fail, the one that fits best is shown.

    That is the one that `fits` the most lines, and then `reached` the most pieces of this one.
    """

    def __init__(self, line: int, problem: str, fits: int = 0, reached: int = 0) -> None:
        super().__init__(f"Line {line}: {problem}. {EXAMPLE}")
        self.progress = fits, reached


def assemble(page: Page, lines: list[Line], found: list[Fields], remarks: Sequence[Line]) -> Lists:
    """The fields that were found on these lines, each list as often as its count says."""
    if not found:
        raise Failure((remarks or page.lines)[0].number, NO_REWARDS, reached=-2)
    repeats = np.array([line.repeats or 1 for line in lines])
    lengths = np.array(list(map(len, found)))
    check_steps(int(repeats.astype(float) @ lengths), FIELDS_A_STEP // 2)
    flat: Fields = []
    for times, cells in zip(repeats.tolist(), found, strict=True):
        flat += cells * times
    numbers = np.repeat([line.number for line in lines], repeats)
    lists = Lists(as_text(flat), lengths.repeat(repeats), lambda index: int(numbers[index]))
    distinct = lists.cells.unique()
    if remarks:
        _check_are_remarks(remarks, page, lines, set(strings(distinct)))

    lists.groups["blank"] = np.repeat([line.paragraph for line in lines], repeats)
    if any(line.repeats for line in lines):
        lists.marked_by = "line"
    elif page.has_headings:
        lists.groups["runs"] = np.array([line.section for line in lines])
        lists.marked_by = "headings"
    elif (np.diff(numbers) == 0).any():  # semicolons may part steps, and lines episodes
        lists.groups["runs"] = numbers
    else:
        lists.groups["runs"] = _groups(page, lines)
    if any(line.is_cut_off for line in lines):
        lists.cut_off = np.repeat([line.is_cut_off for line in lines], repeats)
    lists.open_line = _first_open_line(page, remarks)
    lists.loose = [(line.number, line.steps) for line in lines if line.number in page.loose]
    lists.left_out = [(line.number, line.steps) for line in remarks]
    names = set(strings(distinct.filter(~matches(distinct, f"^{NUMBER}$"))))
    lists.doubts = [
        *page.doubts,
        *about_lines(page, lines, remarks),
        *about_names(page, lines, found, names),
    ]
    return lists


def _groups(page: Page, lines: list[Line]) -> Ints:
    """A number for each line that changes after a remark, and where numbering starts again."""
    numbers = np.array([line.number for line in lines])
    remarks = np.setdiff1d([line.number for line in page.lines], numbers)
    is_like_the_first = np.array([line.prefixes == lines[0].prefixes for line in lines])
    restarts = is_like_the_first & ~is_like_the_first.all()
    return np.asarray(remarks.searchsorted(numbers) + restarts.cumsum())


def _first_open_line(page: Page, remarks: Sequence[Line]) -> int:
    """The first line of steps that the steps under it may carry on, or 0."""
    left_out = {line.number for line in remarks}
    for line, below in pairwise(page.lines):
        if line.may_run_on and left_out.isdisjoint((line.number, below.number)):
            return line.number
    return 0


def _check_are_remarks(
    remarks: Sequence[Line], page: Page, lines: list[Line], states: set[str]
) -> None:
    """What looks like a remark may rather be an episode that lacks its rewards."""
    sections, numbers = {line.section for line in lines}, {line.number for line in lines}
    for line in remarks:
        first_piece = ANY_SEPARATOR.split(line.steps, maxsplit=1)[0].strip()
        words = re.findall(r"\w+", first_piece)
        is_short = len(words) < 4 or words[1].isdigit()
        begins_with_a_state = first_piece in states or (is_short and states & {*words[:1]})
        fills_a_section = page.has_headings and line.section and line.section not in sections
        if begins_with_a_state or fills_a_section or line.number in numbers:
            problem = f"{quote(line.steps)} has no reward, or is unlike the others"
            raise Failure(line.number, problem, len(lines))

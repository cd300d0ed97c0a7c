"""Flat lists such as `A, 0, B, 1`: how many fields make a step, and is a line an episode?"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcfv.episodes import Flags, Ints
from mcfv.reading import cells
from mcfv.reading.arrays import Text, positions, run_starts
from mcfv.reading.model import Job, ReadError
from mcfv.reading.rows import Rows, check_shape, fold

MAX_FIELDS = 8
EXAMPLE = "An episode looks like A, 0, B, 1 or A+3 -> B-4."
_PATTERNS = {1: "r", 2: "s,r", 3: "s,a,r"}
_WORDINGS = {1: "rewards only", 2: "state, reward pairs", 3: "state, action, reward triples"}


@dataclass
class Lines:
    """Lists of cells, end to end, with each list's length and line number."""

    cells: Text
    lengths: Ints
    line: Callable[[int], int]
    width: int = 0
    """The number of fields in a step, if the notation shows it."""

    @cached_property
    def is_number(self) -> Flags:
        return ~np.isnan(cells.numbers(self.cells))

    @cached_property
    def place(self) -> Ints:
        return positions(self.lengths)

    @property
    def common_length(self) -> int:
        """The length of all lines, if there are several and each could be one step. Else 0."""
        length = int(self.lengths[0])
        is_even = len(self.lengths) > 1 and (self.lengths == length).all()
        return length if is_even and 1 < length <= MAX_FIELDS else 0

    def fit(self, width: int) -> float:
        """The share of steps of this width that end in a number. A terminal state may follow."""
        found = self.is_number[self.place % width == width - 1]
        steps = len(found) + np.count_nonzero(self.lengths % width > 1)
        return np.count_nonzero(found) / max(steps, 1)

    def best_fit(self) -> float:
        """From 0 to 1, how well the cells make steps that have rewards."""
        width = self.width or self.common_length
        column = self.place % max(width, 1)
        shares = [self.is_number[column == k].mean() for k in range(1, width)]
        return float(max(self.fit(2), self.fit(3), self.is_number.all(), *shares))


def read(lines: Lines, job: Job, one_step_each: bool = False) -> Rows:
    """Rows from the lines. They mark the episodes, unless each holds a single step."""
    width = len(job.options.letters) or lines.width
    width = width or (one_step_each and lines.common_length) or _width(lines, job)
    if lines.common_length == width + 1 > 2 and not (job.options.fields or lines.width):
        width += 1  # the last field may be the next state
    check_shape(len(lines.cells) // width, width)
    if len(odd := np.flatnonzero(lines.lengths % width > 1)):
        raise ReadError(
            f"Line {lines.line(odd[0])}: {lines.lengths[odd[0]]} fields do not make steps of "
            f"{width}. {EXAMPLE}"
        )
    columns, first = fold(lines.cells, lines.lengths, width)
    starts = run_starts(lines.lengths)[first]
    rows = Rows(columns, lambda row: lines.line(np.count_nonzero(starts[: row + 1]) - 1))
    rows.splits["line"] = starts
    if not starts.all():
        rows.starts, rows.marked_by = starts, "line"
    return rows


def _width(lines: Lines, job: Job) -> int:
    """The number of fields in a step, going by where the numbers are."""
    whole = lines.common_length
    fits = [width for width in (2, 3) if lines.fit(width) == 1]
    if lines.is_number.all():
        fits = [1, *fits]
    elif len(fits) == 2:  # states are usually all names or all numbers
        is_inner = lines.place < np.repeat(lines.lengths, lines.lengths) - 1
        kinds = {w: np.unique(lines.is_number[(lines.place % w == 0) & is_inner]) for w in fits}
        fits = [w for w in fits if len(kinds[w]) == 1 and not _ends_in_number(lines, w)] or fits
    if whole == 2 or (whole and not fits and lines.best_fit() == 1):
        return whole
    if not fits:
        width = max((2, 3), key=lines.fit)
        if lines.fit(width) > 0:
            return width
        raise ReadError(f"Line {lines.line(0)} has states but no rewards. {EXAMPLE}")

    answers = {_WORDINGS[width]: {"fields": _PATTERNS[width]} for width in fits}
    if whole > 3:
        codes = cells.labels(lines.cells)[0].reshape(-1, whole)
        for k in range(2, min(whole, 4)):
            if (
                len(codes) > 2
                and k not in fits[1:]
                and (codes[:-1, k] == codes[1:, 0]).mean() > 0.8
            ):
                fields = ("s,a,n,r", "s,a,r,n")[k - 2] + ",d" * (whole > 4) + ",_" * (whole - 5)
                answers["one step a line, with its next state"] = {"fields": fields}
    if len(answers) == 1 and fits != [1]:
        return fits[0]
    error = job.ask("What are the fields of a step?", answers)
    shown = whole or min(int(lines.lengths[0]), MAX_FIELDS)
    error.preview = Rows(fold(lines.cells, lines.lengths[:8], shown)[0], int).preview()
    raise error


def _ends_in_number(lines: Lines, width: int) -> bool:
    """Whether steps of this width leave a number as the terminal state of named states."""
    last = (lines.lengths.cumsum() - 1)[lines.lengths % width == 1]
    return bool(lines.is_number[last].any() and not lines.is_number[0])

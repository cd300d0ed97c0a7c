"""Flat lists such as `A, 0, B, 1`: how many fields make a step, and is a line an episode?"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcfv.episodes import Flags, Ints
from mcfv.reading import cells
from mcfv.reading.arrays import Text, matches, plain, positions, run_starts
from mcfv.reading.model import Job, Preview, ReadError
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

    @cached_property
    def common_length(self) -> int:
        """The length of all lines, if there are several and each could be one step. Else 0."""
        length = int(self.lengths[0])
        is_even = len(self.lengths) > 1 and (self.lengths == length).all()
        return length if is_even and 1 < length <= MAX_FIELDS else 0

    def fit(self, width: int) -> float:
        """The share of steps of this width that end in a number. A terminal state may follow."""
        found = self.is_number[self.place % width == width - 1]
        unfinished = np.count_nonzero((self.lengths % width > 1) | (self.lengths < width))
        return float(np.count_nonzero(found) / (len(found) + unfinished))

    def best_fit(self) -> float:
        """From 0 to 1, how well the cells make steps that have rewards."""
        width = self.width or self.common_length
        shares = [float(self.is_number[self.place % width == k].mean()) for k in range(1, width)]
        return max(self.fit(2), self.fit(3), float(self.is_number.all()), *shares)

    def preview(self, width: int) -> Preview:
        return Rows(fold(self.cells, self.lengths[:8], width)[0], int).preview()

    def no_rewards(self) -> ReadError:
        return ReadError(f"Line {self.line(0)} has states but no rewards. {EXAMPLE}")


def read(lines: Lines, job: Job, one_step_each: bool = False) -> Rows:
    """Rows from the lines. They mark the episodes, unless each holds a single step."""
    width = len(job.options.letters) or lines.width
    width = width or (one_step_each and lines.common_length) or _width(lines, job)
    letters = None
    if lines.common_length == width + 1 and width in (2, 3) and not job.options.fields:
        if lines.fit(width) == 1:  # each line is one step and then a state
            letters = [*_PATTERNS[width].split(","), "n"]
        width += 1
    check_shape(len(lines.cells) // width, width)
    if len(odd := np.flatnonzero(lines.lengths % width > 1)):
        problem = f"{lines.lengths[odd[0]]} fields do not make steps of {width}"
        error = ReadError(f"Line {lines.line(odd[0])}: {problem}. {EXAMPLE}")
        raise error.showing(lines.preview(width))
    columns, first = fold(lines.cells, lines.lengths, width)
    starts = run_starts(lines.lengths)[first]
    rows = Rows(columns, lambda row: lines.line(int(starts[: row + 1].sum()) - 1), letters=letters)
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
    elif whole:
        is_flag = matches(plain(lines.cells[:whole]), "(?i)^(true|false)$")
        is_pure = (lines.is_number.reshape(-1, whole) == lines.is_number[:whole]).all()
        is_poor = not fits and (is_pure or max(lines.fit(2), lines.fit(3)) <= 0.5)
        if is_flag[2:].any() or (is_poor and lines.best_fit() == 1):
            return whole
    if not fits:
        if lines.fit(width := max((2, 3), key=lines.fit)) == 0:
            raise lines.no_rewards()
        return width  # the layout will point at the step that has no reward

    if len(fits) == 2 and 1 not in fits:
        fits = [width for width in fits if _has_like_states(lines, width)] or fits
    answers = {_WORDINGS[width]: {"fields": _PATTERNS[width]} for width in fits}
    if whole > 3 and len(lines.lengths) > 2:
        codes = cells.labels(lines.cells)[0].reshape(-1, whole)
        for k, fields in (2, "s,a,n,r"), (3, "s,a,r,n"):
            is_offered = fits == [3] and whole == 4
            if (codes[:-1, k] == codes[1:, 0]).mean() >= 0.5 and not is_offered:
                answers[f"one step a line, where field {k + 1} is the next state"] = {
                    "fields": fields + ",_" * (whole - 4)
                }
    if len(answers) == 1 and fits != [1]:
        return fits[0]
    error = job.ask("What are the fields of a step?", answers)
    raise error.showing(lines.preview(whole or min(lines.lengths[0], MAX_FIELDS)))


def _has_like_states(lines: Lines, width: int) -> bool:
    """Whether, in steps of this width, the states are all names or all numbers."""
    is_last = lines.place == np.repeat(lines.lengths, lines.lengths) - 1
    is_named_end = is_last & ~lines.is_number  # "end" may follow numbered states
    return len(np.unique(lines.is_number[(lines.place % width == 0) & ~is_named_end])) == 1

"""Every budget of the reader, by name: what it refuses, and how much it looks at to decide."""

from mcfv.episodes import MAX_STEPS
from mcfv.reading.model import ReadError

# Each of these is checked before the memory for it is taken.
MAX_BYTES = 100 * 2**20
MAX_DEPTH = 16
MAX_COLUMNS = 2000

# Before steps can be counted, other things are. This many of each make a step, at most:
ROWS_A_STEP = 2  # every other row may be a terminal state
LINES_A_STEP = 6
FIELDS_A_STEP = 8
TOKENS_A_STEP = 8
MARKS_A_STEP = 11  # brackets, commas and colons, where an opening bracket counts as three
CELLS_A_BYTE = 20
"""A table may have this many cells, once short rows are filled up, for each byte of its text."""

# What a thing is shows at its start, so these keep the cost of deciding small.
HEAD = 60
"""A table's header must be among this many first lines."""
SAMPLE = 2000
"""The rows or lines that are enough to rule a reading out."""
NEIGHBOURS = 20
"""The lines that show what those around them are like."""
FIRST_CELLS = 50
"""The cells that show what a row or a column holds."""
FIRST_NAMES = 200
"""The keys, and the unused columns, that are looked at for a meaning."""
LINE_START = 5000
"""The characters that show what a line is."""
LONGEST_REMARK = 1000
"""The characters of a remark that are searched for γ or a count."""

BATCH = 200_000
"""The characters or cells that are worked on before progress is told and others get a turn."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ReadError(
            f"The data is over the limit of {MAX_BYTES >> 20} MB, as it is or once unpacked. "
            "Use fewer episodes."
        )


def check_steps(things: int, a_step: int = 1) -> None:
    if things // a_step > MAX_STEPS:
        raise ReadError(f"The data is over the limit of {MAX_STEPS:,} steps. Use fewer episodes.")


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ReadError(f"There are over {MAX_COLUMNS:,} columns. Keep those that describe steps.")
    check_steps(rows, ROWS_A_STEP)
    check_size(rows * columns)

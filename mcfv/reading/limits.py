"""Every budget of the reader, by name. Each is checked before the memory for it is taken."""

from mcfv.episodes import MAX_STEPS
from mcfv.reading.model import ReadError

MAX_BYTES = 100 * 2**20
MAX_DEPTH = 16
MAX_COLUMNS = 2000
HEAD = 60
"""A table's header must be among this many first lines."""
SAMPLE = 2000
"""The rows that are enough to rule a reading out."""

# Before steps can be counted, other things are. This many of each make a step, at most:
ROWS_A_STEP = 2  # every other row may be a terminal state
LINES_A_STEP = 6
FIELDS_A_STEP = 8
TOKENS_A_STEP = 8
MARKS_A_STEP = 11  # brackets, commas and colons, where an opening bracket counts as three
CELLS_A_BYTE = 20
"""A table may have this many cells, once short rows are filled up, for each byte of its text."""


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

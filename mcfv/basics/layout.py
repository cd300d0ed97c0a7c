"""How states are laid out on a map."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    """By default a state is (row, column), with rows drawn top to bottom."""

    width: int | None = None
    """How many states go in a row, where states are plain numbers."""
    swap: bool = False
    """The first field is the column and the second the row."""
    flip_rows: bool = False
    """Rows are drawn bottom to top."""
    flip_columns: bool = False
    """Columns are drawn right to left."""


FROM_BOTTOM_LEFT = Layout(swap=True, flip_rows=True)
"""For states that are (x, y), as on a graph."""

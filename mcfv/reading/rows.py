"""Rows of fields, which every grammar produces, and two ways to build them from lists."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from mcfv.episodes import Flags, Ints, count
from mcfv.reading.arrays import Text, pick, positions, run_starts
from mcfv.reading.model import MAX_COLUMNS, Preview, ReadError, check_size, check_steps, quote
from mcfv.reading.words import role_of


@dataclass
class Rows:
    """One row a step, held as columns of text. Nothing is decided yet about what they mean."""

    columns: list[Text]
    line: Callable[[int], int]
    """The line of the input that a row came from."""
    names: list[str] | None = None
    starts: Flags | None = None
    """The rows that begin episodes, if the notation shows them."""
    marked_by: str = ""
    """What shows them, for the summary: "brackets", "headings", "line"."""
    splits: dict[str, Flags] = field(default_factory=dict)
    """Where episodes would begin under the `split` options that depend on the notation."""
    letters: list[str] | None = None
    """The roles of unnamed fields, if the notation shows them."""

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def headings(self) -> list[str]:
        """A different, printable name for each column."""
        seen: dict[str, None] = {}
        for number, name in enumerate(self.names or [""] * len(self.columns), 1):
            name = name.strip()[:200] or f"{'column' if self.names else 'field'} {number}"
            while name in seen:
                name += f" ({number})"
            seen[name] = None
        return list(seen)

    def preview(self) -> Preview:
        cells = [[cell.strip()[:80] for cell in c[:8].to_pylist()] for c in self.columns]
        return Preview(tuple(self.headings), tuple(zip(*cells, strict=True)), bool(self.names))


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too large, before it is built."""
    if columns > MAX_COLUMNS:
        raise ReadError(f"There are over {MAX_COLUMNS:,} columns. Keep those that describe steps.")
    check_steps(rows // 2)  # every other row may be a terminal state
    check_size(rows * columns, is_unpacked=True)


def fold(cells: Text, lengths: Ints, width: int) -> tuple[list[Text], Ints]:
    """Lists of cells cut into rows of one width: the columns, and each row's first cell.

    A list's last row is filled up with empty cells.
    """
    place = positions(lengths)
    first = np.flatnonzero(place % width == 0)
    left = np.repeat(lengths, lengths)[first] - place[first]
    return [pick(cells, np.where(k < left, first + k, -1)) for k in range(width)], first


def side_by_side(lists: dict[str, tuple[Text, Ints]], line: Callable[[int], int]) -> Rows:
    """Rows from parallel lists, such as each episode's states and its rewards.

    Each name has the cells of all episodes and their number in each. `line` locates an episode.
    """
    main = {n: sizes for n, (_, sizes) in lists.items() if role_of(n) in ("s", "r")}
    main = main or {name: sizes for name, (_, sizes) in lists.items()}
    longest = max(main, key=lambda name: (main[name].sum(), role_of(name) == "s"))
    lengths = main[longest]
    if not lengths.any():
        return Rows([], int)
    check_shape(lengths.sum(), len(lists))
    place, columns = positions(lengths), {}
    for name, (cells, sizes) in lists.items():
        # Only the states may have one more: the terminal state.
        spare = lengths - sizes if len(sizes) == len(lengths) else np.array([-1])
        misfits = np.flatnonzero((spare < 0) | (spare > (role_of(longest) != "r")))
        if not len(misfits):
            index = np.repeat(sizes.cumsum() - sizes, lengths) + place
            columns[name] = pick(cells, np.where(place < np.repeat(sizes, lengths), index, -1))
        elif role_of(name) in ("s", "r", "d", "c", "e"):
            at = misfits[0]
            raise ReadError(
                f"Line {line(at)}: {quote(longest)} has {count(lengths[at], 'item')}, which "
                f"{quote(name)} does not match. Give each state one reward; a last, terminal "
                "state needs none."
            )
    ends = lengths.cumsum()
    return Rows(
        list(columns.values()),
        lambda row: line(int(ends.searchsorted(row, "right"))),
        list(columns),
        run_starts(lengths),
        "lists",
    )

"""What formats give: rows of fields, or flat lists that are still to be cut into rows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from mcfv.episodes import Flags, Ints, count
from mcfv.reading.limits import check_shape
from mcfv.reading.model import LONGEST_SHOWN, UNUSED_COUNT, Job, Preview, ReadError, quote
from mcfv.reading.text.arrays import Text, changes, filled, pick, plain, positions, run_starts, trim
from mcfv.reading.text.numbers import are_numbers, are_whole, numbers
from mcfv.reading.text.words import COUNT, flags, role_of

_PREVIEW_ROWS, _PREVIEW_WIDTH = 8, 80


@dataclass
class Rows:
    """One row a step, held as columns. Nothing is decided yet about what they mean."""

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
    cut_off: Flags | None = None
    """The rows of episodes that the notation itself says were cut off."""
    exact: set[int] = field(default_factory=set)
    """The columns whose cells a program wrote as names, to be taken just as they are."""
    unit: str = "Line"
    """What `line` counts."""
    titles: Sequence[Sequence[str]] = ()
    """The rows above a table's header, or the first rows of a sheet that has none."""
    is_hidden: bool = False
    has_formulas: bool = False

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def headings(self) -> list[str]:
        """A different, printable name for each column."""
        seen: dict[str, None] = {}
        for number, name in enumerate(self.names or [""] * len(self.columns), 1):
            name = name.strip()[:LONGEST_SHOWN] or f"{'column' if self.names else 'field'} {number}"
            while name in seen:
                name += f" ({number})"
            seen[name] = None
        return list(seen)

    def place(self, row: int | np.integer) -> str:
        return f"{self.unit} {self.line(int(row))}"

    def cell(self, column: int, row: int | np.integer) -> str:
        return str(plain(self.columns[column][int(row) :][:1])[0]).strip()

    def take(self, index: Ints) -> Self:
        """These rows, in this order."""

        def moved(starts: Flags) -> Flags:
            return changes(starts.cumsum()[index])

        return replace(
            self,
            columns=[column.take(index) for column in self.columns],
            line=lambda row: self.line(int(index[row])),
            starts=None if self.starts is None else moved(self.starts),
            splits={name: moved(starts) for name, starts in self.splits.items()},
            cut_off=None if self.cut_off is None else self.cut_off[index],
        )

    def preview(self) -> Preview:
        firsts = (plain(column[:_PREVIEW_ROWS]).to_pylist() for column in self.columns)
        cells = [[cell.strip()[:_PREVIEW_WIDTH] for cell in column] for column in firsts]
        return Preview(
            tuple(self.headings),
            tuple(zip(*cells, strict=True)),
            bool(self.names),
            is_marked=self.starts is not None,
        )


@dataclass
class Lists:
    """Flat lists such as `A, 0, B, 1`, end to end. Each is an episode, or perhaps one step."""

    cells: Text
    lengths: Ints
    line: Callable[[int], int]
    """The line of the input that a list came from."""
    width: int = 0
    """The number of fields in a step, if the notation shows it."""
    names: list[str] | None = None
    groups: dict[str, Ints] = field(default_factory=dict)
    """By `split` option, a number for each list that changes where an episode would begin."""
    marked_by: str = ""
    """"headings" if those make the "runs" group, or "line" if each list is surely an episode."""
    cut_off: Flags | None = None
    open_line: int = 0
    """The first line that may run on to the next, if there is one."""
    doubts: list[str] = field(default_factory=list)
    """What is doubtful, if these lists are what the text means."""
    left_out: list[tuple[int, str]] = field(default_factory=list)
    """The lines that are remarks, if these lists are what the text means."""
    loose: list[tuple[int, str]] = field(default_factory=list)
    """The lines that are read as steps, but could be remarks."""

    @cached_property
    def is_number(self) -> Flags:
        return are_numbers(self.cells)

    def rows(self, width: int) -> Rows:
        """The lists cut into rows of this many fields."""
        check_shape(len(self.cells) // width, width)
        columns = fold(self.cells, self.lengths, width)
        sizes = -(-self.lengths // width)
        owner, by_line = np.repeat(np.arange(len(sizes)), sizes), run_starts(sizes)
        rows = Rows(columns, lambda row: self.line(int(owner[row])), self.names)
        rows.splits = {"line": by_line, "wrapped": by_line}
        rows.splits |= {name: changes(group[owner]) for name, group in self.groups.items()}
        rows.cut_off = None if self.cut_off is None else self.cut_off[owner]
        if self.marked_by != "headings":
            if self.marked_by or len(sizes) == 1 or not by_line.all():
                rows.starts, rows.marked_by = by_line, "line"
        elif by_line.all() or np.array_equal(by_line, rows.splits["runs"]):
            rows.starts, rows.marked_by = rows.splits["runs"], "headings"
        return rows


Found: TypeAlias = Rows | list[Lists]
"""What a format gives: rows, or each of the ways in which its text makes lists."""


def table(names: list[str], columns: list[Text], lines: Ints) -> Rows:
    """The rows under a header. Columns with no name and no content are left out."""
    used = [k for k, name in enumerate(names) if name.strip() or filled(trim(columns[k])).any()]
    rows = Rows([columns[k] for k in used], lambda row: int(lines[row]), [names[k] for k in used])
    rows.splits["blank"] = np.append(True, np.diff(lines) > 1)[: len(lines)]
    return rows


def fold(cells: Text, lengths: Ints, width: int) -> list[Text]:
    """The columns of lists that are cut into rows. A list's last row is filled up with blanks."""
    place = positions(lengths)
    first = np.flatnonzero(place % width == 0)
    left = np.repeat(lengths, lengths)[first] - place[first]
    return [pick(cells, np.where(k < left, first + k, -1)) for k in range(width)]


def side_by_side(
    lists: dict[str, tuple[Text, Ints]], line: Callable[[int], int], unit: str = "Line"
) -> Rows:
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
    most_spare = 0 if role_of(longest) == "r" else 1  # the terminal state
    for name, (cells, sizes) in lists.items():
        spare = lengths - sizes if len(sizes) == len(lengths) else np.array([-1])
        misfits = np.flatnonzero((spare < 0) | (spare > most_spare))
        if not spare.any():
            columns[name] = cells
        elif not len(misfits):
            index = np.repeat(sizes.cumsum() - sizes, lengths) + place
            columns[name] = pick(cells, np.where(place < np.repeat(sizes, lengths), index, -1))
        elif role_of(name) in ("s", "r", "d", "c", "e"):
            at = misfits[0]
            raise ReadError(
                f"{unit} {line(at)}: {quote(longest)} has {count(lengths[at], 'item')}, which "
                f"{quote(name)} does not match. Give each state one reward; a last, terminal "
                "state needs none."
            )
    ends = lengths.cumsum()
    rows = Rows(
        list(columns.values()),
        lambda row: line(int(ends.searchsorted(row, "right"))),
        list(columns),
    )
    # Beside one long list of steps, a list with an unknown name may be what marks the episodes.
    if len(lengths) > 1 or all(map(role_of, lists)):
        rows.starts, rows.marked_by = run_starts(lengths), "lists"
    elif (told := _episode_sizes(lists, len(rows))) is not None:
        rows.starts, rows.marked_by = run_starts(told), "their lengths"
    return rows


def which_are_cut_off(details: dict[str, Text], job: Job) -> Flags | None:
    """What the values that stand beside each episode's steps say, by name. None may be a count."""
    found = {}
    for name, values in details.items():
        if re.search(COUNT, name) and len(values) > 1 and (numbers(values) > 1).any():
            job.doubt(UNUSED_COUNT.format(quote(name)))
        if role_of(name) in ("c", "d") and name != "done":  # which stands for both ways to stop
            found[role_of(name)] = flags(values)
    cut_off, ended = found.get("c"), found.get("d")
    if cut_off is not None and ended is not None and len(ended) == len(cut_off):
        return cut_off & ~ended
    return cut_off


def _episode_sizes(lists: dict[str, tuple[Text, Ints]], steps: int) -> Ints | None:
    """The episodes' lengths, if a list such as `episode_lengths` or `episode_ends` adds up."""
    for name, (cells, _) in lists.items():
        if kind := re.fullmatch(r"(?i)(?:ep\w*_)?(len|length|end)s?", name):
            sizes = np.diff(numbers(cells), prepend=0) if kind[1] == "end" else numbers(cells)
            if sizes.sum() == steps and (sizes >= 1).all() and are_whole(sizes):
                return sizes.astype(np.intp)
    return None

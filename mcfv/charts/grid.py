"""Where each state lies on a map: its row, its column and its panel."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from mcfv.basics.layout import Layout
from mcfv.episodes import Ints
from mcfv.labels import state_order

MOST_VALUES = 64
"""The most rows, and the most columns."""
MOST_PANELS = 6
_COARSE_SCALE = 5
"""Whole numbers in smaller steps than this are more likely squares, with some missed."""
_WIDE_BIN = 9
"""Only bins at least this far apart are named by whole numbers."""
_TUPLE = re.compile(r"\(([^,()]+), ([^,()]+)(?:, ([^,()]+))?\)")
_WHOLE = re.compile(r"(0|[1-9][0-9]{0,8})(\.0)?")
_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?(e[-+]?[0-9]{1,2})?")
_ACROSS, _UP = {"x", "col", "column"}, {"y", "row"}


@dataclass(frozen=True, eq=False)
class Side:
    """The rows, the columns or the panels."""

    name: str
    labels: tuple[str, ...]
    """In the order in which they are drawn: from the top, or from the left."""
    places: Ints
    """For each state, its place in `labels`."""

    def flipped(self) -> Self:
        return replace(self, labels=self.labels[::-1], places=len(self.labels) - 1 - self.places)


@dataclass(frozen=True, eq=False)
class Grid:
    states: "pd.Index[str]"
    rows: Side
    columns: Side
    panels: Side
    """One, with no name, unless states have a third field."""


def grid_of(
    labels: Sequence[str], names: Sequence[str] = (), layout: Layout | None = None
) -> Grid | None:
    """The map of these states, whose fields have these names, or None if they make none."""
    if not 1 < len(labels) <= MOST_VALUES**2 * MOST_PANELS:
        return None
    layout = layout or usual_layout(names)
    if layout.width and takes_width(labels):
        sides = _in_rows(labels, layout.width)
    else:
        sides = _by_field(labels, names)
    if not sides:
        return None
    if len(sides) == 2:
        sides.append(Side("", ("",), np.zeros(len(labels), np.intp)))
    rows, columns, panels = sides
    if len(panels.labels) > MOST_PANELS:
        return None
    if layout.swap:
        rows, columns = columns, rows
    if layout.flip_rows:
        rows = rows.flipped()
    if layout.flip_columns:
        columns = columns.flipped()
    return Grid(pd.Index(labels), rows, columns, panels)


def usual_layout(names: Sequence[str]) -> Layout:
    """Fields such as (x, y) go across and up, as on graph paper. Others are (row, column)."""
    across, up = _named(names, _ACROSS), _named(names, _UP)
    if across and up and across[0] < up[0]:
        return Layout(swap=True, flip_rows=True)
    return Layout()


def takes_width(labels: Sequence[str]) -> bool:
    """Whether these states are whole numbers, which a width lays out in rows."""
    return 1 < len(labels) <= MOST_VALUES**2 and all(map(_WHOLE.fullmatch, labels))


def _named(names: Sequence[str], words: set[str]) -> list[int]:
    """The fields with one of these words in their name, as `agent_x` and `posX` have x."""
    parts = (re.findall("[A-Z]?[a-z]+|[A-Z]+", name) for name in names)
    return [i for i, found in enumerate(parts) if words & set(map(str.lower, found))]


def _in_rows(labels: Sequence[str], width: int) -> list[Side]:
    """State 0 is at the top left, and each row holds `width` states."""
    rows, columns = np.divmod([int(float(label)) for label in labels], width)
    first = 0 if rows.max() < MOST_VALUES else rows.min()
    if not 0 < width <= MOST_VALUES or rows.max() - first >= MOST_VALUES:
        return []
    return [
        Side("row", tuple(map(str, range(first, rows.max() + 1))), rows - first),
        Side("column", tuple(map(str, range(width))), columns),
    ]


def _by_field(labels: Sequence[str], names: Sequence[str]) -> list[Side]:
    """A side for each field of states that are pairs or triples. The panels come last."""
    states = []
    for label in labels:
        if not (match := _TUPLE.fullmatch(label)):
            return []
        states.append(match.groups()[: match.lastindex])
    if len(set(map(len, states))) > 1:
        return []
    fields = list(zip(*states, strict=True))
    sizes = [len(set(field)) for field in fields]
    if max(sizes) > MOST_VALUES:
        return []
    if len(names) != len(fields):
        names = [f"field {i + 1}" for i in range(len(fields))]
    panel = None
    if len(fields) == 3:  # the last field with the fewest values, but not x or y
        others = [i for i in (2, 1, 0) if i not in _named(names, _ACROSS | _UP)]
        panel = min(others or (2, 1, 0), key=sizes.__getitem__)
    order = sorted(range(len(fields)), key=lambda i: i == panel)
    return [_side(names[i], fields[i], with_gaps=i != panel) for i in order]


def _side(name: str, field: Sequence[str], with_gaps: bool) -> Side:
    met = list(set(field))
    labels = [met[i] for i in state_order(met)]
    if with_gaps and len(labels) > 1 and all(map(_NUMBER.fullmatch, labels)):
        labels = _with_gaps(labels)
    place = {label: i for i, label in enumerate(labels)}
    shown = tuple(label.strip("'") or label for label in labels)
    if len(set(shown)) < len(labels):
        shown = tuple(labels)
    return Side(name, shown, np.array([place[value] for value in field], np.intp))


def _with_gaps(labels: list[str]) -> list[str]:
    """Rising numbers with the missing ones filled in, if they are evenly spaced."""
    values = [float(label) for label in labels]
    gaps = [b - a for a, b in pairwise(values)]
    if min(gaps) <= 0:
        return labels
    step = _step(gaps, are_whole=all(label.lstrip("-").isdigit() for label in labels))
    if sum(gaps) / step > MOST_VALUES - 0.5:
        return labels
    places = np.cumsum([0, *(round(gap / step) for gap in gaps)])
    even = np.linspace(values[0], values[-1], places[-1] + 1)
    if len(even) > MOST_VALUES or abs(even[places] - values).max() > step / 5:
        return labels
    digits = max(len(f"{value:.12f}".rstrip("0").partition(".")[2]) for value in values)
    digits = min(digits, max(1 - math.floor(math.log10(step)), 0))
    filled = [f"{round(value, digits) + 0:.{digits}f}" for value in even.tolist()]
    for place, label in zip(places, labels, strict=True):
        filled[place] = label
    return filled if len(set(filled)) == len(filled) else labels


def _step(gaps: list[float], are_whole: bool) -> float:
    """The likeliest distance from one row to the next, given those between the visited ones."""
    if are_whole:
        common = math.gcd(*map(int, gaps))
        if common >= _COARSE_SCALE:
            return common
        if min(gaps) < _WIDE_BIN:
            return 1 if sum(gaps) < MOST_VALUES else common
    # Such as the midpoints of bins, which rounding leaves a little uneven.
    return float(np.mean([gap for gap in gaps if gap < 1.5 * min(gaps)]))

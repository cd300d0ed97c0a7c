"""A table with a row for each state. Only one page of rows is ever written out."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from mcfv.charts.text import in_full, largest
from mcfv.episodes import Floats, Ints, count
from mcfv.ui.panels import tables
from mcfv.ui.plumbing.binding import bound, controlled
from mcfv.ui.state.place import Browse

PAGE = 100
_MOST_WITHOUT_CONTROLS = 16
"""As many rows as tables.css shows whole."""
_BY_STATE = "In state order"


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    values: Floats
    """A number for each state, to sort by, or NaN."""
    write: Callable[[Ints], list[str]]
    """The cells of these rows."""
    hint: str = ""


def numbers(
    heading: str, values: ArrayLike, *, size: float | None = None, missing: str = "", hint: str = ""
) -> Column:
    """A column with the decimals that suit its largest number, or a number of this `size`."""
    array = np.asarray(values, float)
    size = largest(array) if size is None else size
    return Column(heading, array, lambda rows: in_full(array[rows], size, missing), hint)


def show(
    states: "pd.Index[str]",
    columns: Sequence[Column],
    browse: Browse,
    label: str,
    colours: Mapping[str, str] | None = None,
) -> None:
    """The table and, if it is long, the controls that find, sort and turn pages."""
    st.html(html(states, columns, browse, label, colours))
    controls(states, [column.heading for column in columns], browse)


def html(
    states: "pd.Index[str]",
    columns: Sequence[Column],
    browse: Browse,
    label: str,
    colours: Mapping[str, str] | None = None,
) -> str:
    """The page of the table that the visitor has turned to."""
    if len(states) <= _MOST_WITHOUT_CONTROLS:
        browse = Browse()
    rows = _found(states, browse.find)
    stop = min(browse.page, _pages(rows)) * PAGE
    headings = [column.heading for column in columns]
    if order := _orders(headings).get(browse.order):
        i, sign = order
        rows = rows[_lowest(sign * columns[i].values[rows], stop)]
    rows = rows[stop - PAGE : stop]
    cells = zip(states[rows].tolist(), *(column.write(rows) for column in columns), strict=True)
    hints = ["", *(column.hint for column in columns)]
    return tables.html(["State", *headings], list(cells), label, hints=hints, colours=colours)


def controls(states: "pd.Index[str]", headings: Sequence[str], browse: Browse) -> None:
    """For a long table: a box to find states, a choice of order, and its pages."""
    if len(states) <= _MOST_WITHOUT_CONTROLS:
        return
    found, orders = _found(states, browse.find), [_BY_STATE, *_orders(headings)]
    to_first_page = partial(setattr, browse, "page", 1)

    def sort(order: str) -> None:
        browse.order, browse.page = order, 1

    box = st.container(gap="xsmall", key="browse")
    with box.container(horizontal=True, gap="xsmall"):
        st.text_input(
            "Find a state",
            placeholder=f"Find in {len(states):,} states",
            label_visibility="collapsed",
            **bound(browse, "find", then=to_first_page),
        )
        order = browse.order if browse.order in orders else _BY_STATE
        binding = controlled(f"order-{orders}", order, sort)
        st.selectbox("Order of the table", orders, label_visibility="collapsed", **binding)
    if (pages := _pages(found)) > 1:
        page = min(browse.page, pages)
        binding = controlled(f"page-{pages}", page, partial(setattr, browse, "page"))
        box.pagination(pages, width="stretch", **binding)
    if browse.find.strip():
        box.caption(f"Found {len(found):,} of {count(len(states), 'state')}.")


def _found(states: "pd.Index[str]", text: str) -> Ints:
    """The rows whose state has this text in its name."""
    if not text.strip():
        return np.arange(len(states))
    return np.flatnonzero(states.str.contains(text.strip(), case=False, regex=False))


def _pages(rows: Ints) -> int:
    return max(math.ceil(len(rows) / PAGE), 1)


def _orders(headings: Sequence[str]) -> dict[str, tuple[int, int]]:
    """By its name, each order's column, and the sign that puts the right end first."""
    signs = {"Highest": -1, "Lowest": 1}
    return {f"{end} {h}": (i, sign) for i, h in enumerate(headings) for end, sign in signs.items()}


def _lowest(keys: Floats, n: int) -> Ints:
    """Where the n lowest keys are, in order, with NaN last. The others are not sorted."""
    keys = np.where(np.isnan(keys), np.inf, keys)
    places = np.arange(len(keys))
    if n < len(keys):
        places = np.flatnonzero(keys <= np.partition(keys, n)[n])
    return places[keys[places].argsort(kind="stable")][:n]

"""The values table and the summary line."""

from collections.abc import Hashable
from dataclasses import astuple

import numpy as np
import pandas as pd
import streamlit as st

from mcfv.charts.palette import colours_of
from mcfv.charts.text import in_full, largest
from mcfv.episodes import Ints
from mcfv.estimation import Estimate
from mcfv.exercise import summary_line
from mcfv.results.walkthrough import Cursor
from mcfv.ui.panels import by_state
from mcfv.ui.panels.by_state import Column, numbers
from mcfv.ui.plumbing.cache import shared
from mcfv.ui.plumbing.display import as_html, px
from mcfv.ui.state.view import current
from mcfv.uncertainty.intervals import FEWEST_RETURNS, ROUGH_BELOW

_MOST_STATES_IN_VIEW = 50


def show(
    result: Estimate,
    true: "pd.Series[float] | None",
    drawn: list[str],
    cursor: Cursor | None,
    key: Hashable,
) -> None:
    """The states that are `drawn` get their lines' colours. The key must determine the rest."""
    view = current()
    browse = view.place.browse

    def write() -> tuple[str, list[str]]:
        table, title = result.table(), heading(result, cursor)
        shown, colours = columns(result, table, true), colours_of(result.episodes, drawn)
        html = as_html(title, "strong") + by_state.html(table.index, shown, browse, title, colours)
        sentences = notes(result, table)
        if not (view.present or table.empty):
            sentences = ["V(s) is the average of N returns.", *sentences]
        if sentences:
            html += as_html(" ".join(sentences), "small")
        return html, [column.heading for column in shown]

    looks = tuple(drawn), astuple(browse), view.present
    html, headings = shared("Values", (key, looks), write)
    st.html(f'<div class="mcfv-values">{html}</div>')
    by_state.controls(_visited(result), headings, browse)


def _visited(result: Estimate) -> "pd.Index[str]":
    return result.episodes.states[result.n > 0]


def heading(result: Estimate, cursor: Cursor | None) -> str:
    """Whether the values are final, and which episodes they cover."""
    total = len(result.episodes)
    if cursor is None or cursor.all_done:
        episodes = f"all {total:,} episodes" if total > 1 else "1 episode"
        return f"Final {result.visits}-visit values, after {episodes}"
    when = "part way through" if cursor.averaged else "before"
    if cursor.episode_done:
        when = "after"
    episode = f"episode {cursor.episode:,} of {total:,}"
    return f"{result.visits.title()}-visit values so far, {when} {episode}"


def columns(result: Estimate, table: pd.DataFrame, true: "pd.Series[float] | None") -> list[Column]:
    """V and N, and whichever other columns have something in them."""
    value, n = table["value"].to_numpy(), table["n"].to_numpy()
    truth = value[:0] if true is None else np.asarray(true.reindex(table.index), float)
    is_cut = "cut_off" in table and table["cut_off"].to_numpy().any()
    completed = table["completed"].to_numpy() if is_cut else value[:0]
    size = max(largest(value), largest(truth), largest(completed))

    shown = [numbers("V(s)", value, size=size, hint="The mean of the state's returns")]
    if np.isfinite(completed).any():
        hint = "The estimate if the episodes that were cut off had gone on"
        shown.append(numbers("Completed", completed, size=size, missing="none", hint=hint))
    shown.append(Column("N", n, lambda rows: [f"{k:,}" for k in n[rows]], "Returns averaged"))
    if is_cut:
        share, hint = table["cut_off"].to_numpy(), "The share of its returns that were cut off"
        shown.append(Column("Cut off", share, lambda rows: list(map(_percent, share[rows])), hint))
    if _has_intervals(table):
        shown.append(_intervals(result, table, size))
    if len(truth):
        shown.append(numbers("True", truth, size=size, hint="The world's exact value"))
        shown.append(numbers("Error", value - truth, size=size, hint="V(s) less the true value"))
    return shown


def notes(result: Estimate, table: pd.DataFrame) -> list[str]:
    """What cutting episodes off did, and why intervals are rough or missing. No user's text."""
    if table.empty:
        return ["No state has an estimate yet."]
    sentences = result.notes()
    if result.visits == "every":
        sentences.append("Every-visit returns are not independent, so they have no interval.")
    elif table["rough"].to_numpy().any():
        sentences.append(f"* Rough, since it rests on fewer than {ROUGH_BELOW} returns.")
    elif not _has_intervals(table) and not result.withheld.any():
        sentences.append(f"A 95% interval needs {FEWEST_RETURNS} returns that are not all equal.")
    return sentences


def _has_intervals(table: pd.DataFrame) -> bool:
    return bool(np.isfinite(table["high"].to_numpy()).any())


def _intervals(result: Estimate, table: pd.DataFrame, size: float) -> Column:
    margin = table["high"].to_numpy() - table["value"].to_numpy()
    rough, withheld = table["rough"].to_numpy(), result.withheld[result.n > 0]

    def write(rows: Ints) -> list[str]:
        cells = []
        for row, text in zip(rows, in_full(margin[rows], size), strict=True):
            if text:
                cells.append(f"* ±{text}" if rough[row] else f"±{text}")
            else:
                cells.append("withheld" if withheld[row] else "")
        return cells

    return Column("95% interval", margin, write, "How far V(s) may be from the true value")


def _percent(share: float) -> str:
    """0% and 100% mean none and all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def summary(result: Estimate) -> None:
    if len(_visited(result)) <= _MOST_STATES_IN_VIEW:
        st.code(summary_line(result) or "No estimates yet", language=None, wrap_lines=True)
        return
    expander = st.expander("Summary line, to copy", key="summary", on_change="rerun")
    if expander.open:
        expander.code(summary_line(result), language=None, wrap_lines=True, height=px(200))

"""The values table and the summary line."""

from collections.abc import Iterable
from urllib.parse import quote

import numpy as np
import pandas as pd
import streamlit as st
from pandas.api.extensions import ExtensionArray

from mcfv.charts.palette import colours_of
from mcfv.episodes import Flags, count
from mcfv.estimation import Estimate
from mcfv.exercise import summary_line
from mcfv.ui.plumbing.display import number_column, px, say
from mcfv.walkthrough import Cursor

MOST_ROWS_SENT = 5_000
_MOST_STATES_IN_VIEW = 50
_DOT = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><circle cx="2" cy="2" r="1" fill="{}"/></svg>'  # noqa: E501


def show(
    result: Estimate,
    table: pd.DataFrame,
    true: "pd.Series[float] | None",
    drawn: list[str],
    cursor: Cursor | None,
) -> None:
    total = len(result.episodes)
    when = f"after all {count(total, 'episode')}" if total > 1 else "after 1 episode"
    if cursor and not cursor.all_done:
        so_far = "part way through" if cursor.averaged else "before"
        when = f"{'after' if cursor.episode_done else so_far} episode {cursor.episode:,}"
    say(f"{result.visits.title()}-visit values {when}", "strong")

    colours, is_drawn = colours_of(result.episodes, drawn), table.index.isin(drawn)
    images = (quote(_DOT.format(colours[state])) for state in table.index[is_drawn])
    dots = _only_in(is_drawn, (f"data:image/svg+xml,{image}" for image in images))
    margin = (table["high"] - table["value"]).to_numpy()
    has = ~np.isnan(margin)
    margins = zip(margin[has].tolist(), table["rough"].to_numpy()[has].tolist(), strict=True)
    intervals = _only_in(
        has, (f"± {size:.3g}{' rough' if rough else ''}" for size, rough in margins)
    )
    columns = {"colour": dots, "State": table.index, "V(s)": table["value"], "N": table["n"]}
    shown = pd.DataFrame({**columns, "95%": intervals}, table.index)
    if true is not None:
        shown["True"] = true.reindex(table.index)
        shown["Error"] = table["value"] - shown["True"]
    if result.visits == "every":
        del shown["95%"]
    if not drawn:
        del shown["colour"]
    shown = shown.reset_index(drop=True)
    rows = min(len(result.episodes.labels), 9)  # the same throughout a walk-through
    st.dataframe(
        shown,
        height=px(35) + px(32) * rows + 3,
        row_height=px(32),
        hide_index=True,
        placeholder="",
        lazy=len(shown) > MOST_ROWS_SENT,
        alt=f"Each state's value {when}",
        column_config={
            "colour": st.column_config.ImageColumn("", width=px(32)),
            "N": st.column_config.NumberColumn(
                format="localized", help="Returns averaged", alignment="right"
            ),
            "95%": st.column_config.TextColumn("95% interval", help="Rough below 30 returns"),
            **{c: number_column(shown[c]) for c in ("V(s)", "True", "Error") if c in shown},
        },
    )
    if result.visits == "every":
        say("Every-visit returns are not independent, so they have no interval.", "small")
    elif len(table) and not has.any():
        say("An interval needs 10 returns that are not all equal.", "small")


def _only_in(rows: Flags, texts: Iterable[str]) -> ExtensionArray:
    """A column with these texts in the flagged rows, and nothing in the others."""
    return pd.array(["", *texts], dtype="str").take(np.where(rows, rows.cumsum(), 0))


def summary(result: Estimate, states: int) -> None:
    if states <= _MOST_STATES_IN_VIEW:
        st.code(summary_line(result) or "No estimates yet", language=None, wrap_lines=True)
        return
    expander = st.expander("Summary line, to copy", key="summary", on_change="rerun")
    if expander.open:
        expander.code(summary_line(result), language=None, wrap_lines=True, height=px(200))

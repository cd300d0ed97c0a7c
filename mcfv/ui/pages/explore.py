"""The Explore page: an episode, its returns and first visits, the averages, and convergence."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from mcfv import export
from mcfv.charts.convergence import MOST_DOTS, convergence
from mcfv.charts.heatmap import grid_of, heat_maps
from mcfv.estimation import Estimate
from mcfv.ui.panels import controls, strip, values, walk
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import chart, px, say, zoom
from mcfv.ui.state import data
from mcfv.ui.state.view import View, current

_HOW_IT_WORKS = r"""
**The return** from a step is its reward plus the discounted return from the next step, and is 0
after the end. So work backwards:

$$
G_k = R_k + \gamma\,G_{k+1}
$$

**The value** of a state is estimated by the mean of the returns from its *first* visit in each of
the $N(s)$ episodes that contain it:

$$
V(s) = \frac{1}{N(s)} \sum G_{\text{first visit to } s}
$$

$V$ estimates $v_\pi$, the expected return under whatever policy produced the episodes. The 95%
interval appears once a state has 10 returns that are not all equal, and is rough below 30.

**Rewards** stand on the arrows: $R_k$ is received on leaving $S_k$. Sutton & Barto call the same
number $R_{k+1}$.
"""


def page() -> None:
    view = current()
    loaded = data.get(view)
    if loaded is None:
        return
    result = loaded.estimate(view)
    cursor = walk.cursor(view, loaded.episodes)
    with controls.row():
        controls.gamma(view, loaded.gamma)
        controls.episode(view, loaded.episodes)
        st.toggle("Every visit", **bound(view, "every"))
        st.toggle(
            "Walk through", **bound(view.explore, "walking", then=partial(walk.restart, view))
        )
        _export_menu(result)
    with st.container(gap="xsmall"):
        if cursor:
            walk.buttons(view, cursor)
        strip.show(view, result, cursor)

    seen = cursor.seen if cursor else None
    so_far = result if seen is None else result.until(seen)
    table = so_far.table()
    true = loaded.world.true_values(loaded.gamma) if loaded.world else None
    left, right = st.container(key="results").columns([3, 2] if true is None else [6, 5])
    with left.container(gap="xsmall"):
        states = _chart(view, loaded, result, table, true, seen)
    with right.container(gap="xsmall"):
        values.show(so_far, table, true, states, cursor)
    values.summary(so_far, len(table))
    with st.expander("How it works"):
        st.markdown(_HOW_IT_WORKS)


def _chart(
    view: View,
    loaded: data.Data,
    result: Estimate,
    table: pd.DataFrame,
    true: "pd.Series[float] | None",
    seen: int | None,
) -> list[str]:
    """Show the chart under its controls. Returns the states that it draws as lines."""
    episodes, place = loaded.episodes, view.place
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        (grid,) = cached(
            "Laying out", loaded.key, lambda _: (grid_of(episodes.labels, loaded.state_parts),), len
        )
        if grid is not None:
            st.toggle("Heat map", **bound(view.explore, "heat_map"))
    if grid is not None and view.explore.heat_map:
        panels = heat_maps(grid, table, zoom())
        for start in range(0, len(panels), 2):
            pair = panels[start : start + 2]
            for column, (title, figure) in zip(st.columns(min(len(panels), 2)), pair, strict=False):
                with column.container(gap="xxsmall"):
                    if title:
                        say(title, "small")
                    chart(figure)
        return []

    with bar:
        controls.one_state(
            episodes,
            "Focus on one state",
            place.focus,
            partial(setattr, place, "focus"),
            index=None,
            placeholder="Focus on a state",
            label_visibility="collapsed",
            width=px(165),
        )
        states = controls.states(view, episodes)
        st.toggle("Log axis", **bound(view, "log"))
    if place.focus and place.focus not in states:
        states = [*states, place.focus]
    figure = convergence(
        result,
        states,
        place.episode,
        focus=place.focus,
        true=true,
        seen=seen,
        log=view.log,
        zoom=zoom(),
    )
    chart(
        figure,
        fill="lines",
        key="chart",
        selection_mode="pick",
        on_select=partial(_follow_click, view),
    )
    legend = [] if true is None else ["Dashed lines are the true values."]
    if place.focus:
        many = len(result.visits_to(place.focus)) > MOST_DOTS
        legend.append(f"Dots are {'some of ' if many else ''}the returns that the line averages.")
        legend.append("" if view.every else "The band is the 95% interval, from 10 returns on.")
    say(" ".join(legend) or "Click the chart to open an episode.", "small")
    return states


def _follow_click(view: View) -> None:
    for point in st.session_state["chart"]["selection"]["pick"]:
        controls.go_to_episode(view, int(point["x"]))


def _export_menu(result: Estimate) -> None:
    tables: dict[str, Callable[[], pd.DataFrame]] = {
        "Values": lambda: result.table().reset_index(),
        "Returns": result.steps,
        "History": result.history,
    }

    def csv(name: str) -> bytes:
        return "\ufeff".encode() + export.to_csv(tables[name]())  # the mark tells Excel it is UTF-8

    button = partial(st.download_button, on_click="ignore", type="tertiary")
    menu = st.popover("Export", key="export", on_change="rerun")
    if not menu.open:
        return
    with menu:
        for name, what in zip(tables, ("by state", "by step", "of the estimates"), strict=True):
            button(f"{name} {what} (CSV)", partial(csv, name), f"{name.lower()}.csv", "text/csv")
        episodes = partial(export.to_json, result.episodes)
        button("Episodes (JSON)", episodes, "episodes.json", "application/json")

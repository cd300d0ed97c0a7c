"""The Explore page: an episode, its returns and first visits, the averages, and convergence."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mcfv.charts.convergence import convergence
from mcfv.charts.figure import Figure
from mcfv.charts.standalone import Panels
from mcfv.estimation import Estimate
from mcfv.results.walkthrough import Cursor
from mcfv.ui.panels import about, code, controls, exports, live, maps, strip, values, walk
from mcfv.ui.plumbing import slider
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.cache import shared
from mcfv.ui.plumbing.display import chart, fill_height, filling, px, say, zoom
from mcfv.ui.state import data
from mcfv.ui.state.explore import SUBJECTS
from mcfv.ui.state.view import View, current

_MAP_ON_A_SLIDE = 295


@dataclass
class Results:
    """Everything on the page that depends on γ."""

    loaded: data.Data
    whole: Estimate
    so_far: Estimate
    """As far as the walk-through has got, or else the whole."""
    true: "pd.Series[float] | None"
    cursor: Cursor | None
    key: Hashable
    """Visitors with equal keys have equal results, and share what is made of them."""
    figure: Figure | Panels = ()
    """The chart or the map, once it is drawn."""


Parts = live.Parts[Results]


def page() -> None:
    view = current()
    if not view.present:
        about.opening_line(view)
    loaded = data.get(view)
    if loaded is None:
        return
    parts, cursor = Parts(view, _results), walk.cursor(view, loaded.episodes)
    if view.present:
        _slide(view, loaded, cursor, parts)
    else:
        _whole_story(view, loaded, cursor, parts)
    parts.draw(loaded)
    if view.explore.playing:
        with st.container(key="unseen"):
            walk.beat(view)


def _results(view: View, loaded: data.Data) -> Results:
    whole, cursor = loaded.estimate(view), walk.cursor(view, loaded.episodes)
    so_far = whole.until(cursor.seen) if cursor else whole
    true = loaded.world.true_values(loaded.gamma) if loaded.world else None
    key = loaded.key, loaded.gamma, view.every, view.place.episode, view.walk
    return Results(loaded, whole, so_far, true, cursor, key)


# The layouts


def _whole_story(view: View, loaded: data.Data, cursor: Cursor | None, parts: Parts) -> None:
    with controls.row():
        parts.add_gamma()
        controls.episode(view, loaded.episodes)
        _switches(view)
        export_slot = st.container(width="content")
    with st.container(gap="xsmall"):
        _walk_controls(view, cursor)
        parts.add(partial(_strip, view), _beside_code(view, parts))

    left, right = st.container(key="results").columns([6, 5] if loaded.world else [3, 2])
    left = left.container(gap="xsmall")
    with left.container(horizontal=True, vertical_alignment="center"):
        states = _chart_controls(view, loaded)
    parts.add(partial(_chart, view, states), left)
    parts.add(partial(_values, states), right.container(gap="xsmall"))
    parts.add(_summary)
    parts.add(lambda results: exports.menu(view, results.so_far, results.figure), export_slot)
    about.how_it_works(view)


def _slide(view: View, loaded: data.Data, cursor: Cursor | None, parts: Parts) -> None:
    """Present mode: either the episode or the chart, with the controls that it needs."""
    explore = view.explore
    if explore.subject is None:
        is_about_chart = explore.heat_map or view.log or view.place.focus
        explore.subject = "chart" if is_about_chart else "episode"
    with controls.row():
        st.segmented_control(
            "Show",
            SUBJECTS,
            format_func=str.title,
            required=True,
            label_visibility="collapsed",
            **bound(explore, "subject"),
        )
        parts.add_gamma()
        if explore.subject == "episode":
            controls.episode(view, loaded.episodes)
        _switches(view)
    if explore.subject == "episode":
        _episode_slide(view, cursor, parts)
    else:
        _chart_slide(view, loaded, cursor, parts)


def _episode_slide(view: View, cursor: Cursor | None, parts: Parts) -> None:
    _walk_controls(view, cursor)
    with _beside_code(view, parts).container(gap="xsmall"):
        parts.add(partial(_strip, view))
        with filling("values"):
            parts.add(partial(_values, []), st.container(gap="xxsmall"))


def _chart_slide(view: View, loaded: data.Data, cursor: Cursor | None, parts: Parts) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        walk.play_buttons(view, cursor)
        if loaded.world:
            controls.more_episodes(view, loaded.world)
        states = _chart_controls(view, loaded)
    if not states:  # a map's squares are its table
        parts.add(partial(_chart, view, states))
        return
    left, right = st.container(key="results").columns([3, 2])
    parts.add(partial(_chart, view, states), left.container(gap="xxsmall"))
    with right, filling("values"):
        parts.add(partial(_values, states), st.container(gap="xxsmall"))


# The controls


def _switches(view: View) -> None:
    st.toggle("Every visit", **bound(view, "every"))
    st.toggle("Walk through", **bound(view.explore, "walking", then=partial(walk.switch, view)))


def _walk_controls(view: View, cursor: Cursor | None) -> None:
    if cursor is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        walk.step_buttons(view, cursor)
        walk.play_buttons(view, cursor)
        st.toggle("Show the code", **bound(view.explore, "code"))
        with st.container(key="keys", width="content"):
            st.caption("Keys: ← and → or a clicker, and ↓ to finish.", width="content")


def _chart_controls(view: View, loaded: data.Data) -> list[str]:
    """Returns the states to draw as lines: none, if there is to be a map."""
    place = view.place
    if maps.available(view, loaded) and st.toggle("Heat map", **bound(view.explore, "heat_map")):
        maps.controls(view, loaded)
        return []
    controls.one_state(
        loaded.episodes,
        "Focus on one state",
        place.focus,
        partial(setattr, place, "focus"),
        index=None,
        placeholder="Focus on a state",
        label_visibility="collapsed",
        width=px(165),
    )
    states = controls.states(view, loaded.episodes)
    st.toggle("Log axis", **bound(view, "log"))
    if place.focus and place.focus not in states:
        return [*states, place.focus]
    return states


# The results


def _beside_code(view: View, parts: Parts) -> Any:
    """Show the code, if it is asked for. Returns the room that is left beside it."""
    is_shown = view.explore.code and view.explore.walking
    room, *beside = st.container(key="episode").columns(2 if is_shown else 1)
    if is_shown:
        parts.add(lambda results: code.show(results.whole, results.cursor), beside[0])
    return room


def _strip(view: View, results: Results) -> None:
    strip.show(view, results.whole, results.cursor)


def _summary(results: Results) -> None:
    values.summary(results.so_far)


def _values(drawn: list[str], results: Results) -> None:
    values.show(results.so_far, results.true, drawn, results.cursor, results.key)


def _chart(view: View, states: list[str], results: Results) -> None:
    if not states:
        height = px(_MAP_ON_A_SLIDE) if view.present else None
        results.figure = maps.show(view, results.loaded, results.so_far.table(), height)
        return
    episode = view.place.episode
    options: dict[str, Any] = {
        "focus": view.place.focus,
        "seen": results.cursor.seen if results.cursor else None,
        "log": view.log,
        "zoom": zoom(),
        "height": fill_height(),
        "tooltips": not slider.is_held(),
    }
    key = results.key, tuple(states), *options.values()
    build = partial(convergence, results.whole, states, episode, true=results.true, **options)
    results.figure = figure = shared("Lines", key, build)
    on_click = partial(_follow_click, view)
    chart(figure, fill="lines", key="chart", selection_mode="pick", on_select=on_click)
    say(figure.caption or "Click the chart to open an episode.", "small")


def _follow_click(view: View) -> None:
    for point in st.session_state["chart"]["selection"]["pick"]:
        controls.go_to_episode(view, int(point["x"]))
        st.rerun()  # the episode's box is outside the fragment

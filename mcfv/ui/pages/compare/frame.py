"""What the views of Compare share: some controls, and the way that an answer is laid out."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mcfv.charts.figure import Figure
from mcfv.episodes import MAX_REWARD
from mcfv.estimation import estimate
from mcfv.results.curves import most_visited
from mcfv.ui.panels import controls
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import chart, px, say
from mcfv.ui.state.data import Data
from mcfv.ui.state.view import View
from mcfv.visits import Counting
from mcfv.worlds import WORLDS


def tabs(label: str, titles: Mapping[Any, str], **binding: Any) -> None:
    st.segmented_control(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **binding,
    )


def state(view: View, loaded: Data) -> str:
    """The focused state, with a control for choosing another."""
    episodes = loaded.episodes
    state = view.place.focus or episodes.labels[most_visited(episodes)[0]]
    if not view.place.focus and loaded.world and episodes.has(loaded.world.featured):
        state = loaded.world.featured
    controls.one_state(
        episodes, "State", state, partial(setattr, view.place, "focus"), width=px(150)
    )
    return state


def starting_value(view: View) -> None:
    limits, box = (-MAX_REWARD, MAX_REWARD), bound(view, "start")
    st.number_input("Starting value", *limits, view.start, 0.5, "%g", width=px(110), **box)


def ask_for_world(view: View, name: str) -> None:
    """For a view that simulates many runs. It offers the world of this name."""

    def use() -> None:
        view.switch_to("world")
        view.world = name

    st.info("This repeats a simulation many times, so it needs a world with known values.")
    st.button(f"Try it on the {WORLDS[name].title.lower()} world", type="primary", on_click=use)


def answer(sentence: str, figure: Figure, note: str = "") -> None:
    """The sentence, the chart, and under it the chart's caption and this note."""
    say(sentence, "strong")
    chart(figure, fill="answer")
    if words := f"{figure.caption} {note}".strip():
        say(words, "small")


def cut_off_note(loaded: Data, visits: Counting) -> None:
    """If episodes were cut off, say which way Monte Carlo's values are off."""
    if not loaded.episodes.cut_off.any():
        return
    episodes, gamma = loaded.episodes, loaded.gamma
    notes = cached(
        "Completing the episodes",
        (loaded.key, gamma, visits),
        lambda _: estimate(episodes, gamma, visits).notes(),
        len,
    )
    if notes:
        say(f"{visits.title()}-visit Monte Carlo at this γ: {notes[0]}", "notice")


def size(frame: pd.DataFrame) -> int:
    return int(frame.memory_usage(deep=True).sum())

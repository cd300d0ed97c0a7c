"""Controls that several pages share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcfv.charts.palette import PALETTE, first_states
from mcfv.episodes import Episodes
from mcfv.estimation import most_visited
from mcfv.reading import clean_label
from mcfv.ui.display import px
from mcfv.ui.view import MOST_LINES, View, bound, controlled

_MOST_OPTIONS = 1_000


def row() -> DeltaGenerator:
    """A line of controls that wraps on a narrow screen."""
    return st.container(horizontal=True, vertical_alignment="bottom", key="controls")


def gamma(view: View) -> None:
    # Without a starting value, a box that `controlled` renews would show its minimum for a frame.
    number: dict[str, Any] = {"value": view.gamma, "step": 0.01, "format": "%g"}
    st.slider("Discount γ", 0.0, 1.0, **number, **bound(view, "gamma", "-slider"))
    st.number_input("Exact γ", 0.0, 1.0, **number, width=px(84), **bound(view, "gamma"))


def episode(view: View, episodes: Episodes) -> None:
    number = view.place.episode
    binding = controlled("episode", number, partial(go_to_episode, view))
    label = f"Episode, of {len(episodes):,}"
    st.number_input(label, 1, len(episodes), number, width=px(160), **binding)


def go_to_episode(view: View, number: int) -> None:
    view.place.episode, view.place.step, view.place.move = number, 0, 0


def one_state(
    episodes: Episodes,
    label: str,
    value: str | None,
    store: Callable[[str | None], object],
    **more: Any,
) -> None:
    """A box for choosing a state."""
    st.selectbox(
        label,
        **_choices(episodes, [value] if value else []),
        **controlled(label, value, lambda state: store(state and _known(episodes, [state])[0])),
        **more,
    )


def states(view: View, episodes: Episodes) -> list[str]:
    """The states to draw and, if there are many, a control for picking others."""
    shown = view.place.states or first_states(episodes)
    if len(episodes.labels) > len(PALETTE) or view.place.states:
        with st.popover(f"Lines: {len(shown)} of {len(episodes.labels):,}", key="lines"):
            pick = partial(setattr, view.place, "states")
            st.multiselect(
                "States to draw",
                **_choices(episodes, view.place.states),
                max_selections=MOST_LINES,
                select_all=False,
                placeholder=f"The {len(first_states(episodes))} most visited",
                width=px(300),
                **controlled("states", view.place.states, lambda s: pick(_known(episodes, s))),
            )
    return shown


def _choices(episodes: Episodes, chosen: list[str]) -> dict[str, Any]:
    """A list of states to choose from. If there are too many to list, others can be typed."""
    codes = {*most_visited(episodes)[:_MOST_OPTIONS].tolist(), *map(episodes.code_of, chosen)}
    return {
        "options": [episodes.labels[code] for code in sorted(codes)],
        "accept_new_options": len(episodes.labels) > _MOST_OPTIONS,
        "filter_mode": "contains",
    }


def _known(episodes: Episodes, typed: list[str]) -> list[str]:
    labels = [text if episodes.has(text) else clean_label(text) for text in typed]
    if not all(map(episodes.has, labels)):
        st.toast("There is no state of that name.")
    return labels

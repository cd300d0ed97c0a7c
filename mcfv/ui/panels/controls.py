"""Controls that several pages share."""

import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import streamlit as st

from mcfv.charts.palette import PALETTE, first_states
from mcfv.episodes import Episodes
from mcfv.labels import clean_label
from mcfv.results.curves import most_visited
from mcfv.ui.plumbing import slider
from mcfv.ui.plumbing.binding import controlled
from mcfv.ui.plumbing.display import px
from mcfv.ui.state.place import MOST_LINES
from mcfv.ui.state.view import View
from mcfv.worlds import World

_MOST_OPTIONS = 1_000


def row() -> AbstractContextManager[None]:
    """A line of controls that wraps on a narrow screen."""
    return st.container(horizontal=True, vertical_alignment="bottom", key="controls")


def gamma(view: View, value: float) -> None:
    """Show the γ in use, and take a new one as the visitor's choice for these episodes."""
    with gamma_place():
        gamma_slider(view, value, live=False)


def gamma_place() -> AbstractContextManager[None]:
    return st.container(key="gamma")


def gamma_slider(view: View, value: float, *, live: bool) -> None:
    """If `live`, γ changes all through a drag."""
    slider.show(value, partial(setattr, view.place, "gamma"), live=live, presenting=view.present)


def episode(view: View, episodes: Episodes) -> None:
    number = view.place.episode
    binding = controlled("episode", number, partial(go_to_episode, view))
    playing = view.explore.playing  # each beat would wipe what is being typed
    label = f"Episode, of {len(episodes):,}"
    st.number_input(label, 1, len(episodes), number, width=px(160), disabled=playing, **binding)


def go_to_episode(view: View, number: int) -> None:
    view.place.episode, view.place.step, view.place.move = number, 0, 0


def more_episodes(view: View, world: World, key: str = "page") -> None:
    """The buttons from +1 to +1,000. Each set of them on the screen needs its own key."""
    most = world.most_episodes

    def add(more: int) -> None:
        view.n = min(view.n + more, most)

    with st.container(horizontal=True, gap="xxsmall", width="content"):
        for more in (1, 10, 100, 1000):
            st.button(
                f"+{more:,}",
                f"{key}-add-{more}",
                on_click=partial(add, more),
                disabled=view.n >= most,
                size="small",
            )


def one_state(
    episodes: Episodes,
    label: str,
    value: str | None,
    store: Callable[[str | None], object],
    **more: Any,
) -> None:
    """A box for choosing a state."""
    held = weakref.ref(episodes)

    def pick(state: str | None) -> None:
        store(state and _known(held(), [state])[0])

    st.selectbox(label, **_choices(episodes, label, value, pick), **more)


def states(view: View, episodes: Episodes) -> list[str]:
    """The states to draw and, if there are many, a control for picking others."""
    held = weakref.ref(episodes)

    def pick(states: list[str]) -> None:
        view.place.states = _known(held(), states)

    shown = view.place.states or first_states(episodes)
    if len(episodes.labels) > len(PALETTE) or view.place.states:
        with st.popover(f"Lines: {len(shown)} of {len(episodes.labels):,}", key="lines"):
            st.multiselect(
                "States to draw",
                max_selections=MOST_LINES,
                select_all=False,
                placeholder=f"The {len(first_states(episodes))} most visited",
                width=px(300),
                **_choices(episodes, "states", view.place.states, pick),
            )
    return shown


def _choices(
    episodes: Episodes, name: str, value: list[str] | str | None, store: Callable[[Any], object]
) -> dict[str, Any]:
    """A list of states to choose from. If there are too many to list, others can be typed."""
    chosen = [value] if isinstance(value, str) else value or []
    can_type = len(episodes.labels) > _MOST_OPTIONS
    codes = {*most_visited(episodes)[:_MOST_OPTIONS].tolist(), *map(episodes.code_of, chosen)}
    return {
        "options": [episodes.labels[code] for code in sorted(codes)],
        "accept_new_options": can_type,
        "filter_mode": "contains",
        **controlled(f"{name}-{can_type}", value, store),  # to Streamlit, these are two widgets
    }


def _known(episodes: Episodes | None, typed: list[str]) -> list[str]:
    """The labels that were meant.

    A callback lasts as long as the tab, so it holds the episodes weakly, and they may be gone.
    """
    if episodes is None:
        return typed
    labels = [text if episodes.has(text) else clean_label(text) for text in typed]
    if not all(map(episodes.has, labels)):
        st.toast("There is no state of that name.")
    return labels

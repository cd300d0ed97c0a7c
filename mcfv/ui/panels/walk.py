"""The walk-through's buttons, and playing it.

Streamlit keeps a button's callback for as long as the tab is open. So that it does not keep the
episodes too, a button only asks for a move, and `cursor` makes it.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import streamlit as st

from mcfv.episodes import Episodes
from mcfv.results.walkthrough import Cursor
from mcfv.ui.plumbing.display import px
from mcfv.ui.state.view import View

_SECONDS_A_BEAT = 0.6


def cursor(view: View, episodes: Episodes) -> Cursor | None:
    """Make the moves that were asked for. Gives where the walk-through stands, if there is one."""
    explore, place = view.explore, view.place
    moves, explore.moves = explore.moves, []
    if not explore.walking:
        return None
    at = Cursor(episodes, place.episode, place.move)
    at = replace(at, move=min(at.move, 2 * at.length))
    for move in moves:
        at = move(at)
    place.episode, place.move = at.episode, at.move
    if at.all_done:
        explore.pause()
    elif explore.playing and moves:
        explore.next_play = time.monotonic() + _SECONDS_A_BEAT / 2
    return at


def switch(view: View) -> None:
    """Call when the walk-through is turned on or off."""
    view.place.move = 0
    view.explore.pause()


def step_buttons(view: View, at: Cursor) -> None:
    """strip.js presses these by their keys."""
    st.button("Back", "walk-back", on_click=_ask, args=[view, Cursor.back])
    look: Literal["primary", "secondary"] = "secondary" if at.all_done else "primary"
    st.button("Next", "walk-next", on_click=_ask, args=[view, Cursor.next], type=look)
    st.button("Finish episode", "walk-finish", on_click=_ask, args=[view, Cursor.finish])


def play_buttons(view: View, at: Cursor | None) -> None:
    """With no walk-through, Play begins one."""
    if view.explore.playing:
        st.button("Pause", "walk-play", on_click=view.explore.pause, width=px(70))
    else:
        at_end = at is not None and at.all_done
        st.button("Play", "walk-play", on_click=_play, args=[view], disabled=at_end, width=px(70))
    if at:
        at_start = at == _start(at)
        st.button("Restart", "walk-restart", on_click=_ask, args=[view, _start], disabled=at_start)


@st.fragment(run_every=_SECONDS_A_BEAT)
def beat(view: View) -> None:
    """Call while it is playing."""
    if view.explore.next_play is not None and time.monotonic() > view.explore.next_play:
        view.explore.moves = [Cursor.play]
        st.rerun()


def _ask(view: View, move: Callable[[Cursor], Cursor]) -> None:
    view.explore.presses += 1
    view.explore.moves.append(move)
    view.explore.pause()


def _play(view: View) -> None:
    explore = view.explore
    explore.moves += [Cursor.play] if explore.walking else [_start, Cursor.play]
    explore.walking, explore.next_play = True, time.monotonic()
    if view.present:
        explore.subject = "chart"


def _start(at: Cursor) -> Cursor:
    return replace(at, episode=1, move=0)

"""The walk-through's buttons, and playing it."""

import time
from collections.abc import Callable

import streamlit as st

from mcfv.episodes import Episodes
from mcfv.ui.plumbing.display import px
from mcfv.ui.state.view import View
from mcfv.walkthrough import Cursor

_SECONDS_A_BEAT = 0.6


def cursor(view: View, episodes: Episodes) -> Cursor | None:
    """Where the walk-through stands, or None if there is none."""
    if not view.explore.walking:
        return None
    at = Cursor(episodes, view.place.episode, view.place.move)
    return Cursor(episodes, at.episode, min(at.move, 2 * at.length))


def restart(view: View) -> None:
    view.place.move, view.explore.next_play = 0, None


def buttons(view: View, at: Cursor) -> None:
    """strip.js presses the first three by their keys."""

    def move(how: Callable[[Cursor], Cursor]) -> None:
        view.explore.presses += 1
        if now := cursor(view, at.episodes):
            new = how(now)
            view.place.episode, view.place.move, view.explore.next_play = (
                new.episode,
                new.move,
                None,
            )

    def play() -> None:
        if not at.all_done:
            move(Cursor.play)
            view.explore.next_play = time.monotonic() + _SECONDS_A_BEAT / 2

    @st.fragment(run_every=_SECONDS_A_BEAT)
    def beat() -> None:
        if view.explore.next_play is not None and time.monotonic() > view.explore.next_play:
            play()
            st.rerun()

    if at.all_done:
        view.explore.next_play = None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button("Back", "walk-back", on_click=move, args=[Cursor.back])
        st.button("Next", "walk-next", on_click=move, args=[Cursor.next], type="primary")
        st.button("Finish episode", "walk-finish", on_click=move, args=[Cursor.finish])
        if view.explore.next_play is None:
            st.button("Play", "walk-play", on_click=play, disabled=at.all_done, width=px(70))
        else:
            st.button("Pause", "walk-play", on_click=move, args=[lambda at: at], width=px(70))
        st.caption("Keys: ← and → or a clicker, and ↓ to finish.", width="content")
        if view.explore.next_play is not None:
            beat()

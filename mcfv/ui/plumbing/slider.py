"""The slider for γ and its box. It can report while held: Streamlit's own waits to be let go."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mcfv.ui.plumbing.display import asset

_KEY = "slider"
_HTML = """<div class="slider">
<div><label for="range">Discount γ</label> <small id="hint">how much the future counts</small></div>
<input id="range" type="range" min="0" max="1" step="0.01" aria-describedby="hint">
<input id="box" inputmode="decimal" title="Exact γ" autocomplete="off" role="spinbutton"
  aria-valuemin="0" aria-valuemax="1">
</div>"""
"""The box is for text, since a browser's number box may drop the comma of 0,1 without a word."""


def show(value: float, store: Callable[[float], object], *, live: bool, presenting: bool) -> None:
    """A page has one at most. If it is `live`, it hands over values on the way too.

    It sends its next value when this answers the last, so show it after all that follows it.
    """

    def hear() -> None:
        move = _last_move()  # which is empty if it was sent to a page that has just been left
        st.session_state["slider is held"] = bool(move.get("held"))
        if move:
            store(min(max(float(move["value"]), 0.0), 1.0))

    slider = st.components.v2.component(
        "mcfv_slider", html=_HTML, css=asset("plumbing/slider.css"), js=asset("plumbing/slider.js")
    )
    heard = {"id": _last_move().get("id"), "held": is_held()}
    data = {"value": value, "live": live, "presenting": presenting, "move": heard}
    # In a list, since Streamlit takes long to check each of a dict's values for a table.
    slider(key=_KEY, data=[data], on_move_change=hear)


def is_held() -> bool:
    """Whether a drag is under way."""
    return bool(st.session_state.get("slider is held"))


def _last_move() -> dict[str, Any]:
    return st.session_state.get(_KEY, {}).get("move") or {}

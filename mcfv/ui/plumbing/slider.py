"""A slider from 0 to 1 that can report while it is held. Streamlit's own waits to be let go."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mcfv.ui.plumbing.display import asset

_KEY = "slider"
_HTML = """<div class="slider">
<label for="range"></label><output for="range" aria-hidden="true"></output>
<input id="range" type="range" min="0" max="1" step="0.01">
</div>"""


def show(
    label: str, value: float, store: Callable[[float], object], *, live: bool, presenting: bool
) -> None:
    """A page has one at most. If it is `live`, it hands over values on the way too.

    It sends its next value when this answers the last, so show it after all that follows it.
    """

    def hear() -> None:
        move = _last_move()
        st.session_state["slider is held"] = bool(move["held"])
        store(min(max(float(move["value"]), 0.0), 1.0))

    slider = st.components.v2.component(
        "mcfv_slider", html=_HTML, css=asset("plumbing/slider.css"), js=asset("plumbing/slider.js")
    )
    heard = {"id": _last_move().get("id"), "held": is_held()}
    data = {"label": label, "value": value, "live": live, "presenting": presenting, "move": heard}
    # In a list, since Streamlit takes long to check each of a dict's values for a table.
    slider(key=_KEY, data=[data], on_move_change=hear)


def is_held() -> bool:
    """Whether a drag is under way."""
    return bool(st.session_state.get("slider is held"))


def _last_move() -> dict[str, Any]:
    return st.session_state.get(_KEY, {}).get("move") or {}

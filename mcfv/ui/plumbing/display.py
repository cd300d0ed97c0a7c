"""Showing text and charts.

Most Streamlit elements render Markdown and fetch the images that it names. Anything that may hold
a user's text goes through `say`, panels/tables.py or `st.code` instead.
"""

from contextlib import AbstractContextManager
from functools import cache, partial
from html import escape
from pathlib import Path
from typing import Any, Literal, TypeAlias

import streamlit as st

from mcfv.charts.figure import Figure

Style: TypeAlias = Literal["", "small", "strong", "notice", "episodes"]

_LEAST_FILLED = 240


@cache
def asset(name: str) -> str:
    return (Path(__file__).parents[1] / name).read_text("utf-8")


def style(enlarge: float | None) -> None:
    """Call before showing anything. In Present mode, give the size of this visitor's type."""
    st.session_state["enlarge"] = enlarge
    css = asset("style.css") + asset("panels/tables.css")
    if enlarge:
        css += f"{asset('present.css')} :root {{ font-size: {16 * enlarge}px; }}"
    st.html(f"<style>{css}</style>")


def zoom() -> float:
    """The size of the type, where 1 is normal. Present mode raises it."""
    return float(st.session_state.get("enlarge") or 1)


def px(size: int) -> int:
    """A length that grows with the type."""
    return round(size * zoom())


def say(text: str, style: Style = "") -> None:
    """Show text as it is."""
    st.html(as_html(text, style))


def as_html(text: str, style: Style = "") -> str:
    return f'<div class="mcfv-text {style}">{escape(text)}</div>'


def chart(figure: Figure, *, fill: str = "", **more: Any) -> None:
    """In Present mode, a chart with a name in `fill` takes the height that the page leaves free."""
    spec = {**figure.spec, "datasets": dict(figure.data)}
    draw = partial(st.vega_lite_chart, spec=spec, alt=figure.alt, width="stretch", **more)
    if fill and fill_height():
        with filling(fill):
            draw(height="stretch")
    else:
        draw()


def fill_height() -> int | None:
    """The height to build a filling chart for: the least that it gets. None if not presenting."""
    return px(_LEAST_FILLED) if st.session_state.get("enlarge") else None


def filling(name: str) -> AbstractContextManager[None]:
    """A container that, in Present mode, takes the height that the page leaves free."""
    return st.container(key=f"fill-{name}")

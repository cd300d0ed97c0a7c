"""The method's source, with the line of the walk-through's move lit and its variables' values."""

from collections.abc import Container
from html import escape

import streamlit as st

from mcfv import listing
from mcfv.estimation import Estimate
from mcfv.results.walkthrough import Cursor
from mcfv.ui.plumbing.display import asset

_EVERY_VISIT = '<div class="note">Every visit: the loop runs without the lines struck out.</div>'


def show(result: Estimate, cursor: Cursor | None) -> None:
    """The loop that gives this estimate and, with a cursor, where it stands."""
    lit, below = None, ""
    if cursor:
        moment = listing.moment(result, cursor)
        lit, below = moment.line, _variables(moment.variables)
    if result.visits == "every":
        _draw(_source(lit, listing.FIRST_VISIT_ONLY, _EVERY_VISIT) + below)
    else:
        _draw(_source(lit) + below)


def source(lit: int | None) -> None:
    """The source by itself, with the line in this place lit."""
    _draw(_source(lit))


def _source(lit: int | None, struck: Container[int] = (), note: str = "") -> str:
    lines = []
    for i, line in enumerate(listing.SOURCE):
        text, tag = line.lstrip(), "span"
        if i == lit:
            tag = "mark"
        elif i in struck:
            tag = "s"
        indent = len(line) - len(text)
        content = f"<i>{' ' * indent}</i>{escape(text)}"
        lines.append(f'<{tag} style="--indent: {indent}">{content}</{tag}>')
    return f'<div class="source">{"".join(lines)}{note}</div>'


def _variables(variables: dict[str, str]) -> str:
    items = (f"<span>{name} = <b>{escape(value)}</b></span>" for name, value in variables.items())
    return f'<div class="variables">{"".join(items)}</div>'


def _draw(html: str) -> None:
    style = asset("panels/code.css")
    st.html(f'<style>{style}</style><div class="mcfv-code"><div>{html}</div></div>')

"""The method's source, with the line of the walk-through's move lit and its variables' values."""

from html import escape

import streamlit as st

from mcfv import listing
from mcfv.estimation import Estimate
from mcfv.ui.plumbing.display import asset
from mcfv.walkthrough import Cursor


def show(result: Estimate, cursor: Cursor | None) -> None:
    """With no cursor, the source is shown by itself."""
    moment = listing.moment(result, cursor) if cursor else None
    lines = "".join(
        _line(text, is_lit=moment is not None and i == moment.line)
        for i, text in enumerate(listing.SOURCE)
    )
    variables = "".join(
        f"<span>{escape(name)} = <b>{escape(value)}</b></span>"
        for name, value in (moment.variables if moment else {}).items()
    )
    st.html(
        f'<style>{asset("panels/code.css")}</style><div class="mcfv-code">'
        f'<div class="source">{lines}</div><div class="variables">{variables}</div></div>'
    )


def _line(text: str, is_lit: bool) -> str:
    tag = "mark" if is_lit else "div"
    return f"<{tag}>{escape(text)}</{tag}>"

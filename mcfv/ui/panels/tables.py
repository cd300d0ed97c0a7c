"""Tables as plain HTML, in which no number is cut off and users' text stays text.

Each column's width is worked out from its cells. Where they don't all fit, tables.css first makes
the type a little smaller, and then folds every row, and the headings, at the same column.
A table with only text scrolls sideways instead.
"""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from mcfv.charts.text import ems

_GAP = 0.8
"""Ems between two columns, at the least. All widths here are in ems."""
_SPARE = 1.6
"""What each column may gain where there is room."""
_NARROWEST_TEXT = 7
"""Text that is wider than this wraps, to leave room for the numbers."""
_DOT = 1.1


def show(
    header: Sequence[str], rows: Sequence[Sequence[str]], label: str, *, text_columns: int = 1
) -> None:
    """Show a small table. The first columns hold text, and the others numbers."""
    st.html(html(header, rows, label, text_columns=text_columns))


def html(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    label: str,
    *,
    text_columns: int = 1,
    hints: Sequence[str] = (),
    colours: Mapping[str, str] | None = None,
) -> str:
    """`label` names it for screen readers, `hints` explain the headings, `colours` mark rows."""
    widths = [_width(*column) for column in zip(header, *rows, strict=True)]
    if colours:
        widths[0] += _DOT
    least = [min(w, _NARROWEST_TEXT) for w in widths[:text_columns]] + widths[text_columns:]
    looks = [f'style="width:{width:.1f}em"' for width in least]
    for i in range(text_columns):
        growth = 1 + (widths[i] - least[i]) / _SPARE
        looks[i] = f'class="text" style="width:{least[i]:.1f}em;flex-grow:{growth:.1f}"'

    head = "".join(
        f'<th scope="col" {look} title="{escape(hint)}">{escape(heading)}</th>'
        for heading, hint, look in zip(header, hints or [""] * len(header), looks, strict=True)
    )
    body = []
    for row in rows:
        cells = list(map(escape, row))
        if colours:
            cells[0] = f'<i style="background:{colours.get(row[0], "none")}"></i>{cells[0]}'
        tagged = (f"<td {look}>{cell}</td>" for look, cell in zip(looks, cells, strict=True))
        body.append(f"<tr>{''.join(tagged)}</tr>")
    needed = sum(least) + _GAP * len(header)
    most = sum(widths) + (_GAP + _SPARE) * len(header)
    kind = "words" if text_columns == len(header) else "figures"
    return (
        f'<div class="mcfv-numbers" tabindex="0" role="group" aria-label="{escape(label)}" '
        f'style="--needed:{needed:.1f};--most:{most:.1f}"><table class="{kind}">'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(body)}</tbody></table></div>"
    )


def _width(heading: str, *cells: str) -> float:
    """Room for the longest cell, and for the longest word of the heading, which is bold."""
    word = max(map(ems, heading.split()), default=0)
    return max(1.08 * word, ems(max(cells, key=len, default=""))) + 0.1

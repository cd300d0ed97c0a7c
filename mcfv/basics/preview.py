"""The short tables that a notebook shows."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from mcfv.basics.rounding import number

MOST_ROWS = 10


def html_table(heading: str, rows: pd.DataFrame, total: int, notes: Sequence[str] = ()) -> str:
    """The first rows of a table of `total`, between a heading and notes. All text stays text."""
    if total > len(rows):
        notes = [f"… and {total - len(rows):,} more.", *notes]
    table = rows.to_html(index=False, na_rep="", float_format=number)
    below = "".join(f"<p>{escape(note)}</p>" for note in notes)
    classes = "tex2jax_ignore mathjax_ignore"  # or Jupyter reads a label with $ signs as a formula
    return f'<div class="{classes}"><p>{escape(heading)}</p>{table}{below}</div>'

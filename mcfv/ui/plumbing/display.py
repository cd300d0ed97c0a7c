"""Showing text, tables and charts.

Most Streamlit elements render Markdown and fetch the images that it names. Anything that may hold
a user's text goes through `say`, `table`, `st.code` or `st.dataframe` instead.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import streamlit as st

from mcfv.charts.lines import Figure


@cache
def asset(name: str) -> str:
    return (Path(__file__).parents[1] / name).read_text("utf-8")


def zoom() -> float:
    """The size of the type, where 1 is normal. `mcfv --large` raises it."""
    return float(st.get_option("theme.baseFontSize") or 16) / 16


def px(size: int) -> int:
    """A length that grows with the type."""
    return round(size * zoom())


def say(text: str, style: Literal["", "small", "strong", "notice", "episodes"] = "") -> None:
    """Show text as it is."""
    st.html(f'<div class="mcfv-text {style}">{escape(text)}</div>')


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Show a small table of text as it is."""

    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = row(header, "th") + "".join(row(cells, "td") for cells in rows)
    st.html(f'<div class="mcfv-table" tabindex="0"><table>{body}</table></div>')


def number_column(values: "pd.Series[float]") -> Any:
    """A dataframe column's format, to suit the size of its values."""
    largest = abs(values.fillna(0).to_numpy()).max(initial=0)
    plain = largest == 0 or 1e-2 <= largest < 1e9
    return st.column_config.NumberColumn(format="%.4f" if plain else "%.3e", alignment="right")


def chart(figure: Figure, **more: Any) -> None:
    spec = {**figure.spec, "datasets": dict(figure.data)}
    st.vega_lite_chart(spec=spec, alt=figure.alt, width="stretch", **more)

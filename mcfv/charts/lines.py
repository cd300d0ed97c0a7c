"""The one line chart that the convergence and comparison views all use: its numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from mcfv.charts.figure import Figure, table
from mcfv.charts.line_template import Axes, line_template
from mcfv.charts.text import ems, in_full, is_flat, room_for, short_names, ticks
from mcfv.episodes import Floats

__all__ = ["Axes", "Line", "line_chart"]

_NAME_GAP = 1.15
"""Ems from one name to the next."""
_OVERLAP = 0.004
"""Lines hide each other when they are closer than this share of the axis."""
_NO_ROWS = table(x=np.empty(0))


@dataclass(frozen=True)
class Line:
    name: str
    colour: str
    y: Floats
    """A value for each x, or NaN."""
    faded: bool = False
    true: float = np.nan
    """The height of a dashed line of the same colour."""
    low: Floats | None = None
    high: Floats | None = None
    """With `low`, a band around the line."""
    details: Sequence[str] = ()
    """Words to follow each value in the tooltip."""
    dots: tuple[Any, Floats] = field(default_factory=lambda: (np.empty(0), np.empty(0)))
    """The x and y of points to draw behind the line."""


def line_chart(
    axes: Axes,
    x: Any,
    lines: Sequence[Line],
    *,
    marker: tuple[float, str] = (np.nan, ""),
    last_x: float | None = None,
    cover: Sequence[float] = (),
    caption: str = "",
    tooltips: bool = True,
) -> Figure:
    """Lines over shared x values, named at their ends, with a tooltip for each x.

    The y axis covers the lines, their dots, their true values and `cover`, but not the bands.
    """
    x = np.asarray(x, float)
    last_x = x[-1] if last_x is None else last_x
    y = np.array([line.y for line in lines], float)
    true = np.array([line.true for line in lines], float)
    heights = np.concatenate([cover, y.ravel(), true, *(line.dots[1] for line in lines)])
    low, high = _padded(heights[np.isfinite(heights)])
    left, right = x[0], last_x
    if axes.stepped:
        left, right = (0.9, last_x * 1.05) if axes.log else (0.5, last_x + 0.5)
    tick_values, tick_labels = ticks(low, high, 8 if axes.plot_ems > 12 else 5)
    names = short_names([line.name for line in lines], axes.longest_name)
    brief = short_names([line.name for line in lines], axes.longest_name // 2)
    colours = [line.colour for line in lines]
    faded = np.array([line.faded for line in lines])

    def thickness(heights: Floats) -> Floats:
        return _thickness(np.where(faded[:, None], np.nan, heights), _OVERLAP * (high - low))

    ends = table(
        x=np.full(len(lines), x[-1]),
        y=y[:, -1],
        label_y=_apart(y[:, -1], low, high, _NAME_GAP / axes.plot_ems),
        true=true,
        name=names,
        brief=brief,
        colour=colours,
        opacity=np.where(faded, 0.35, 1.0),
        thickness=thickness(y[:, -1:]),
        true_thickness=thickness(true[:, None]),
    )
    strips, widest = _NO_ROWS, 0.0
    if tooltips:
        edges = left, right if x[-1] == last_x else x[-1] + 0.5
        strips, widest = _strips(axes, x, edges, lines, names)
    data = {
        "table": _for_people(axes, x, lines),
        "frame": table(left=[left], right=[right], low=[low], high=[high], readout=[widest]),
        "ticks": table(y=tick_values, text=tick_labels),
        "cursor": table(x=[float(marker[0])], text=[marker[1]]),
        "lines": _stack(
            [{"x": x, "y": line.y} for line in lines],
            colour=colours,
            opacity=np.where(faded, 0.18, 1.0),
            thickness=thickness(y),
        ),
        "dots": _stack([{"x": line.dots[0], "y": line.dots[1]} for line in lines], colour=colours),
        "bands": _stack([_band(x, line) for line in lines], colour=colours),
        "ends": ends.filter(np.isfinite(y[:, -1])),
        "strips": strips,
    }
    listed = ", ".join(line.name for line in lines)
    words = f"Line chart of {axes.y} by {axes.x}, for {listed}. The text beside it has the numbers."
    spec = line_template(axes, room_for(tick_labels), _room(names), _room(brief))
    return Figure(spec, data, words, caption)


def _room(names: Sequence[str]) -> int:
    return round(max(map(ems, names)) + 0.5)


def _padded(heights: Floats) -> tuple[float, float]:
    low, high = (heights.min(), heights.max()) if len(heights) else (0.0, 1.0)
    pad = (high - low) / 20
    if is_flat(low, high):
        pad = 1.0 if is_flat(0, abs(high)) else abs(high) / 10
    return low - pad, high + pad


def _thickness(heights: Floats, near: float) -> Floats:
    """How many times its usual width each line (row) needs, to show from under later ones."""
    shared = (abs(heights[:, None] - heights) <= near).sum(axis=2)
    hidden_by = np.triu(shared > 0.9 * np.isfinite(heights).sum(axis=1, keepdims=True), 1)
    depth = np.zeros(len(heights))
    for i in np.flatnonzero(hidden_by.any(axis=1))[::-1]:
        depth[i] = 1 + depth[hidden_by[i]].max()
    return np.asarray(1 + depth * min(1.6, 6 / max(depth.max(), 1)))


def _apart(y: Floats, low: float, high: float, gap: float) -> Floats:
    """Heights near these, but at least the share `gap` of the axis apart if there is room."""
    order = y.argsort(kind="stable")[: np.isfinite(y).sum()]
    room = np.arange(len(order)) * (high - low) * min(gap, 1 / max(len(order) - 1, 1))
    pushed_up = np.maximum.accumulate(y[order] - room)
    pushed_down = np.minimum.accumulate((y[order] - room)[::-1])[::-1]
    apart = y.copy()
    apart[order] = np.clip((pushed_up + pushed_down) / 2, low, high - room.max(initial=0)) + room
    return apart


def _band(x: Floats, line: Line) -> dict[str, Any]:
    if line.low is None:
        return {"x": x[:0], "y": x[:0], "y2": x[:0]}
    return {"x": x, "y": line.low, "y2": line.high}


def _stack(points: list[dict[str, Any]], **styles: Any) -> pa.Table:
    """Each line's points, one line under another, with its styles. Rows with no y are left out."""
    stacked = {key: np.concatenate([p[key] for p in points], dtype=float) for key in points[0]}
    drawn = np.isfinite(stacked["y"])
    if not drawn.any():
        return _NO_ROWS
    owners = np.repeat(np.arange(len(points)), [len(p["x"]) for p in points])[drawn]
    columns = {key: column[drawn] for key, column in stacked.items()}
    columns |= {key: pa.array(style).take(owners) for key, style in styles.items()}
    # The browser draws a new series on top of the old ones, so the numbers must have no gaps.
    series = np.unique(owners, return_inverse=True)[1].astype(np.int32)
    return pa.table({**columns, "series": series})


def _for_people(axes: Axes, x: Floats, lines: Sequence[Line]) -> pa.Table:
    """A row for each x, and a column for each line and each edge of a band."""
    columns: list[tuple[str, Any]] = [(axes.x, x.astype(np.int32) if axes.stepped else x)]
    for line in lines:
        columns.append((line.name, line.y))
        if line.low is not None and not np.array_equal(line.low, line.y, equal_nan=True):
            columns += [(f"{line.name}, low", line.low), (f"{line.name}, high", line.high)]
    arrays = [pa.array(column, from_pandas=True) for _, column in columns]
    return pa.table(arrays, names=[name for name, _ in columns])


def _strips(
    axes: Axes, x: Floats, edges: tuple[float, float], lines: Sequence[Line], short: Sequence[str]
) -> tuple[pa.Table, float]:
    """The stretch of the plot around each x with its values in words, and their width in ems.

    A `readout` has the lines' short names. If any name was cut, a `tip` has the whole ones.
    """
    headings = [f"After episode {at:,.0f}" if axes.stepped else f"γ = {at:g}" for at in x.tolist()]
    values = [_in_words(line) for line in lines]

    def words(names: Sequence[str]) -> list[str]:
        rows = [
            [f"\n{name}: {value}" if value else "" for value in column]
            for name, column in zip(names, values, strict=True)
        ]
        return list(map("".join, zip(headings, *rows, strict=True)))

    texts = {"readout": words(short)}
    if (whole := [line.name for line in lines]) != short:
        texts["tip"] = words(whole)
    between = (x[1:] + x[:-1]) / 2
    strips = table(
        x=x, start=np.append(edges[0], between), stop=np.append(between, edges[1]), **texts
    )
    return strips, ems(max("\n".join(texts["readout"]).split("\n"), key=len))


def _in_words(line: Line) -> list[str]:
    """Each of a line's values with its details, or nothing where a tooltip leaves it out."""
    if line.faded:
        return [""] * len(line.y)
    values = in_full(line.y)
    if not line.details:
        return values
    return [value + more if value else "" for value, more in zip(values, line.details, strict=True)]

"""The one line chart that the convergence and comparison views all use.

Its Altair template holds no data, not even the axes' ranges. So it is built once, and the browser
swaps the data in place without drawing the chart anew.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from mcfv.arithmetic import number
from mcfv.charts.palette import INK
from mcfv.episodes import Floats

HEIGHT = 300
_FONT = 13
_LONGEST_LABEL = 16


@dataclass(frozen=True)
class Figure:
    """A Vega-Lite template, the data that it names, and what it shows in words."""

    spec: dict[str, Any]
    data: Mapping[str, pd.DataFrame]
    alt: str
    """It holds no results, since the browser draws a chart anew when this changes."""


@dataclass(frozen=True)
class Axes:
    x: str
    y: str
    log: bool = False
    stepped: bool = True
    """x counts episodes, and a value holds until the next."""
    zoom: float = 1.0
    """The size of type and lines, where 1 is normal."""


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
) -> Figure:
    """Lines over shared x values, named at their ends, with a tooltip for each x.

    The y axis covers the lines, their dots, their true values and `cover`, but not the bands.
    """
    x = np.asarray(x, float)
    last_x = x[-1] if last_x is None else last_x
    heights = np.concatenate([cover, *(np.r_[line.y, line.true, line.dots[1]] for line in lines)])
    low, high = _padded(heights[np.isfinite(heights)])
    left, right = x[0], last_x
    if axes.stepped:
        left, right = (0.9, last_x * 1.05) if axes.log else (0.5, last_x + 0.5)
    frame = {"left": left, "right": right, "low": low, "high": high}
    edges = np.r_[left, (x[1:] + x[:-1]) / 2, right if x[-1] == last_x else x[-1] + 0.5]
    data = {
        "frame": pd.DataFrame([{**frame, "x": float(marker[0]), "text": marker[1]}]),
        "lines": _stack(lines, [{"x": x, "y": line.y} for line in lines]),
        "dots": _stack(lines, [{"x": line.dots[0], "y": line.dots[1]} for line in lines]),
        "bands": _stack(lines, [_band(x, line) for line in lines]),
        "ends": _ends(x[-1], lines, low, high),
        "strips": pd.DataFrame(
            {"x": x, "from": edges[:-1], "to": edges[1:], "tip": _tips(axes, x, lines)}
        ),
    }
    longest = max((len(line.name) for line in lines), default=0)
    names = ", ".join(line.name for line in lines)
    words = f"Line chart of {axes.y} by {axes.x}, for {names}. The text beside it has the numbers."
    return Figure(_template(axes, min(longest, _LONGEST_LABEL)), data, words)


def _padded(heights: Floats) -> tuple[float, float]:
    low, high = (heights.min(), heights.max()) if len(heights) else (0.0, 1.0)
    flat = high - low <= 1e-9 * abs(high)
    pad = (abs(high) / 10 or 1.0) if flat else (high - low) / 20
    return low - pad, high + pad


def _band(x: Floats, line: Line) -> dict[str, Any]:
    if line.low is None:
        return {"x": x[:0], "y": x[:0], "y2": x[:0]}
    return {"x": x, "y": line.low, "y2": line.high}


def _stack(lines: Sequence[Line], columns: list[dict[str, Any]]) -> pd.DataFrame:
    """Each line's columns, one under another, without the rows that have no y."""
    stacked = {key: np.concatenate([c[key] for c in columns], dtype=float) for key in columns[0]}
    series = np.repeat(np.arange(len(lines), dtype=np.int32), [len(c["x"]) for c in columns])
    stacked["series"] = series
    stacked["colour"] = np.array([line.colour for line in lines], object)[series]
    stacked["opacity"] = np.array([0.18 if line.faded else 1.0 for line in lines])[series]
    drawn = np.isfinite(stacked["y"])
    return pd.DataFrame({key: column[drawn] for key, column in stacked.items()})


def _ends(x: float, lines: Sequence[Line], low: float, high: float) -> pd.DataFrame:
    """Each line's last point, and a height for its name that keeps clear of the others."""
    ends = sorted((line for line in lines if np.isfinite(line.y[-1])), key=lambda line: line.y[-1])
    y = np.array([line.y[-1] for line in ends])
    room = np.arange(len(ends)) * (high - low) / max(16, len(ends))
    pushed_up = np.maximum.accumulate(y - room)
    pushed_down = np.minimum.accumulate((y - room)[::-1])[::-1]
    label_y = np.clip((pushed_up + pushed_down) / 2, low, high - room.max(initial=0)) + room
    return pd.DataFrame(
        {
            "x": np.full(len(ends), x),
            "y": y,
            "label_y": label_y,
            "true": np.array([line.true for line in ends], float),
            "name": np.array([line.name for line in ends], object),
            "colour": np.array([line.colour for line in ends], object),
            "opacity": np.array([0.35 if line.faded else 1.0 for line in ends]),
        }
    )


def _tips(axes: Axes, x: Floats, lines: Sequence[Line]) -> list[str]:
    tips = [f"After episode {at:,.0f}" if axes.stepped else f"γ = {at:g}" for at in x.tolist()]
    for line in lines:
        for i, y in enumerate(line.y.tolist()):
            if y == y and not line.faded:
                tips[i] += f"\n{line.name}: {number(y)}{line.details[i] if line.details else ''}"
    return tips


@lru_cache(maxsize=128)
def _template(axes: Axes, label_length: int) -> dict[str, Any]:
    font, zoom = _FONT * axes.zoom, axes.zoom
    label_width = font * (0.62 * label_length + 0.8)

    def scale(start: str, stop: str, **more: Any) -> alt.Scale:
        ends = alt.ExprRef(expr=f"[data('frame')[0].{start}, data('frame')[0].{stop}]")
        return alt.Scale(domain=ends, nice=False, **more)

    ticks: dict[str, Any] = {"tickMinStep": 1, "format": ",d"} if axes.stepped else {}
    if axes.log:
        ticks["values"] = [m * 10**e for e in range(7) for m in (1, 3)]
    x_axis = alt.Axis(
        title=axes.x, grid=False, labelOverlap="parity", labelSeparation=font, **ticks
    )
    short = "abs(datum.value) >= 1e5 ? format(datum.value, '.2~e') : datum.label"
    x = alt.X(
        "x:Q", axis=x_axis, scale=scale("left", "right", type="log" if axes.log else "linear")
    )
    y_axis = alt.Axis(title=axes.y, labelExpr=short, tickCount=6)
    y = alt.Y("y:Q", axis=y_axis, scale=scale("low", "high"))
    colour, opacity = alt.Color("colour:N", scale=None), alt.Opacity("opacity:Q", scale=None)
    shape: dict[str, Any] = {"interpolate": "step-after" if axes.stepped else "linear"}

    def layer(name: str, mark: str, **style: Any) -> alt.Chart:
        return alt.Chart(alt.NamedData(name), mark=alt.MarkDef(type=mark, aria=False, **style))  # type: ignore[arg-type]

    hover = alt.selection_point("hover", on="pointerover", clear="pointerout", empty=False)
    pick = alt.selection_point("pick", fields=["x"], toggle=False, clear="pointerout")
    label = x, alt.Y("label_y:Q"), opacity
    chart = alt.layer(
        layer("bands", "area", clip=True, opacity=0.2, **shape).encode(
            x, y, colour, y2="y2:Q", detail="series:N"
        ),
        layer("dots", "circle", size=28 * zoom**2, opacity=0.45).encode(x, y, colour),
        layer("ends", "rule", strokeDash=[6, 4], strokeWidth=1.5 * zoom).encode(
            x, colour, opacity, x2=alt.value(0), y="true:Q"
        ),
        layer("frame", "rule", color=INK, opacity=0.55, strokeWidth=1.5 * zoom).encode(x),
        layer("frame", "text", color=INK, y=-0.7 * font, fontSize=font).encode(x, text="text:N"),
        layer("lines", "line", strokeWidth=2.2 * zoom**1.5, **shape).encode(
            x, y, colour, opacity, detail="series:N"
        ),
        layer("ends", "circle", size=55 * zoom**2).encode(x, y, colour, opacity),
        layer("ends", "square", xOffset=1.15 * font, size=0.55 * font**2).encode(*label, colour),
        layer(
            "ends", "text", color=INK, align="left", dx=1.8 * font, limit=label_width, fontSize=font
        ).encode(*label, text="name:N"),
        layer("strips", "rect", color=INK, cursor="pointer")
        .encode(
            x="from:Q",
            x2="to:Q",
            tooltip="tip:N",
            fillOpacity=alt.when(hover).then(alt.value(0.12)).otherwise(alt.value(0)),
        )
        .add_params(hover, pick),
    )
    # Fixed margins keep the axes still when the labels change.
    margins = {"left": 4.4, "top": 1.6, "bottom": 3.5, "right": 1.8 + label_width / font}
    spec: dict[str, Any] = (
        chart.properties(
            height=round(HEIGHT * zoom),
            padding={side: round(size * font) for side, size in margins.items()},
            autosize={"type": "none", "contains": "padding"},
        )
        .configure_axis(**axis_style(zoom))
        .to_dict(validate=False)
    )
    return spec


def axis_style(zoom: float) -> dict[str, Any]:
    font = _FONT * zoom
    sizes = {"labelFontSize": font, "titleFontSize": font, "labelPadding": 4, "titlePadding": 6}
    return {**sizes, "labelColor": INK, "titleColor": INK}

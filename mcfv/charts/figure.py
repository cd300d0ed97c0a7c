"""What every chart is made of: a Vega-Lite template, and the tables that it names.

A template holds no results, not even the axes' ranges. So it is built once, and the browser swaps
the numbers in place without drawing the chart anew. The tables are Arrow's, which is what the
browser is sent: a DataFrame takes longer to build and convert than the numbers take to find.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import altair as alt
import pyarrow as pa

from mcfv.charts.palette import INK

HEIGHT = 300
FONT = 13
LIVE = "live"
"""How the names of layers begin that a still picture leaves out."""


@dataclass(frozen=True)
class Figure:
    """A template, the tables that it names, and what it shows in words."""

    spec: dict[str, Any]
    data: Mapping[str, pa.Table]
    """The first, "table", is for people: it is what a chart's "Show data" button shows."""
    alt: str
    """It holds no results, since the browser draws a chart anew when this changes."""
    caption: str = ""
    """What the marks mean that have no label."""
    aspect: float | None = None
    """A map's columns per row."""


def table(**columns: Any) -> pa.Table:
    """A table of lists and arrays. NaN is an empty cell."""
    return pa.table({name: pa.array(c, from_pandas=True) for name, c in columns.items()})


def expr(code: str) -> alt.ExprRef:
    """A value that the browser works out, from a row (`datum`) or the size of the chart."""
    return alt.ExprRef(expr=code)


def layer(data: str, mark: Any, name: Any = alt.Undefined, **style: Any) -> alt.Chart:
    """Marks for the rows of one table."""
    definition = alt.MarkDef(type=mark, aria=False, tooltip=None, **style)
    return alt.Chart(
        alt.NamedData(data), mark=definition, name=name, encoding=alt.FacetedEncoding()
    )


def tap_on(key: str) -> alt.Parameter:
    """The row under a finger, which can't hover for a tooltip. A touch elsewhere lets it go."""
    touch = "pointerup[event.pointerType !== 'mouse']"
    return alt.selection_point(
        "tap", fields=[key], on=touch, clear="window:pointerdown", toggle=False, empty=False
    )


def readout(data: str, tap: alt.Parameter, font: float, top: float = 0) -> list[alt.Chart]:
    """A box with the `readout` of the row that was tapped. `frame.readout` is its width in ems."""
    ems = "(data('frame')[0].readout + 1)"
    size = f"min({font}, (width + padding.left + padding.right - 4) / {ems})"
    left = f"(width + padding.right - padding.left - {size} * {ems}) / 2"
    box = layer(
        data,
        "rect",
        f"{LIVE}_box",
        x=expr(left),
        x2=expr(f"{left} + {size} * {ems}"),
        y=top,
        y2=expr(f"{top} + {size} * (1.25 * length(split(datum.readout, '\\n')) + 0.6)"),
        fill=expr("background"),
        fillOpacity=0.95,
        stroke=INK,
        strokeOpacity=0.4,
        cornerRadius=6,
    )
    text = layer(
        data,
        "text",
        f"{LIVE}_readout",
        x=expr(f"{left} + {size} / 2"),
        y=expr(f"{top} + {size} * 0.45"),
        text=expr("split(datum.readout, '\\n')"),
        fontSize=expr(size),
        lineHeight=expr(f"{size} * 1.25"),
        align="left",
        baseline="top",
        color=INK,
    )
    return [box.transform_filter(tap), text.transform_filter(tap)]


def template(
    layers: list[alt.Chart], font: float, height: int, margins: Mapping[str, float]
) -> dict[str, Any]:
    """The layers as one chart. Its margins, in ems, keep the axes still when the labels change."""
    # Vega-Lite drops a table that no layer draws, and then it can't be read or swapped.
    unseen = [layer(name, "point").transform_filter("false") for name in ("table", "frame")]
    labels: dict[str, Any] = {"labelFontSize": font, "labelColor": INK, "labelPadding": 4}
    titles: dict[str, Any] = {"titleFontSize": font, "titleColor": INK, "titlePadding": 6}
    spec: dict[str, Any] = (
        alt.layer(*unseen, *layers)
        .properties(
            height=height,
            padding={side: round(size * font) for side, size in margins.items()},
            autosize={"type": "none", "contains": "padding"},
        )
        .configure_axis(**labels, **titles, ticks=False, domain=False, grid=False)
        .configure_view(stroke=None)
        .to_dict(validate=False)
    )
    return spec

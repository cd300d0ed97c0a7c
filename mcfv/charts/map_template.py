"""How a map is drawn. `heatmap.py` fills the tables that are named here.

Marks are placed in pixels by the browser, which alone knows how much room the chart has.
"""

import json
from functools import lru_cache
from typing import Any, TypeAlias

import altair as alt

from mcfv.charts.figure import FONT, LIVE, expr, layer, readout, tap_on, template
from mcfv.charts.palette import INK
from mcfv.charts.text import ems, for_xml, short_names

Axis: TypeAlias = tuple[str, tuple[str, ...]]
"""A name, and the labels in order."""

MOST_STRETCH = 1.4
"""A square may be this much wider than it is high, or higher than wide."""
_BAR_SLICES = 40
_LONGEST_LABEL = 12
_SMALLEST_TYPE = 9


@lru_cache(maxsize=32)
def map_template(
    rows: Axis, columns: Axis, bar_ems: float, zoom: float, height: int
) -> dict[str, Any]:
    """The chart, with this much room for the numbers on its colour bar."""
    font = FONT * zoom
    row_labels, column_labels = (short_names(side[1], _LONGEST_LABEL) for side in (rows, columns))
    x_axis = _axis(columns[0], column_labels, offset=expr("map_height - room_y"), labelAngle=0)
    x = alt.X("column:O", axis=x_axis, scale=_scale(column_labels, "map_width"))
    y = alt.Y("row:O", axis=_axis(rows[0], row_labels), scale=_scale(row_labels, "map_height"))
    viridis = alt.Scale(scheme="viridis", domain=[0, 1])
    shade = alt.Color("shade:Q", scale=viridis, legend=None)
    size = f"min({1.15 * font}, cell_y * 0.6, cell_x * 0.8 / data('frame')[0].number)"
    tap = tap_on("code")
    shafts, tips = _path(zoom)
    layers = [
        layer(
            "frame", "rect", color="#888888", opacity=0.12, **_box(0, 0, "map_width", "map_height")
        ),
        layer(
            "cells",
            "rect",
            "squares",
            stroke=expr("background"),
            strokeWidth=expr("min(1, cell / 30)"),
        )
        .encode(x, y, shade, tooltip="readout:N")
        .add_params(tap),
        *shafts,
        _plates(size).encode(shade),
        *tips,
        layer(
            "cells",
            "text",
            fontSize=expr(size),
            text=expr(f"{size} < {_SMALLEST_TYPE} ? '' : datum.number"),
            color=expr("datum.shade > 0.5 ? 'black' : 'white'"),
        )
        .transform_filter("datum.number")
        .encode(x, y),
        *_colour_bar(shade, font),
        layer("cells", "rect", f"{LIVE}_tapped", filled=False, stroke=INK, strokeWidth=3)
        .transform_filter(tap)
        .encode(x, y),
        *readout("cells", tap, font, top=1 - 1.9 * font),
    ]
    left = max(map(ems, row_labels)) + 2.4
    margins = {"left": left, "top": 1.9, "bottom": 3.3, "right": bar_ems + 2}
    spec = template(layers, font, height, margins)
    return {**spec, "params": [*_sizes(len(row_labels), len(column_labels)), *spec["params"]]}


def _sizes(rows: int, columns: int) -> list[dict[str, str]]:
    """The lengths that the marks go by. The map is as large as fits without much stretching."""
    sizes = {
        "room_x": "width",
        "room_y": "height",
        "stretch": f"max({MOST_STRETCH}, 0.75 * data('frame')[0].number)",  # to fit a number
        "cell_x": f"min(room_x / {columns}, stretch * room_y / {rows})",
        "cell_y": f"min(room_y / {rows}, {MOST_STRETCH} * room_x / {columns})",
        "cell": "min(cell_x, cell_y)",
        "map_width": f"cell_x * {columns}",
        "map_height": f"cell_y * {rows}",
        "bar_height": "max(map_height, min(room_y, 120))",
    }
    return [{"name": name, "expr": code} for name, code in sizes.items()]


def _scale(labels: list[str], length: str) -> alt.Scale:
    return alt.Scale(domain=list(range(len(labels))), range=[0, expr(length)], padding=0)


def _axis(name: str, labels: list[str], **more: Any) -> alt.Axis:
    label = f"{json.dumps(list(map(_literal, labels)))}[datum.value]"
    title = _literal(short_names([name], 30)[0])
    spacing: dict[str, Any] = {"labelOverlap": True, "labelSeparation": 2, "labelFlush": False}
    return alt.Axis(title=title, labelExpr=label, **spacing, **more)


def _literal(text: str) -> str:
    """Vega takes "if" or "constructor" for a keyword even in quotes. It draws no outer space."""
    return for_xml(text) + " "


def _box(left: Any, top: Any, right: Any, bottom: Any) -> dict[str, Any]:
    edges = {"x": left, "y": top, "x2": right, "y2": bottom}
    return {edge: expr(str(code)) for edge, code in edges.items()}


def _path(zoom: float) -> tuple[list[alt.Chart], list[alt.Chart]]:
    """The arrows' shafts, and their heads with the outlines. White on black shows on any square."""
    steps = "max(abs(datum.right), abs(datum.down))"
    # An arrow keeps to the right, to leave room for the one that comes back.
    x = f"cell_x * (datum.column + 0.5 - 0.14 * datum.down / {steps} + datum.right * %s)"
    y = f"cell_y * (datum.row + 0.5 + 0.27 * datum.right / {steps} + datum.down * %s)"
    tail, head = f"0.3 / {steps}", f"(1 - 0.36 / {steps})"
    angle = "atan2(datum.right * cell_x, -datum.down * cell_y) * 180 / PI"
    width = f"clamp(cell / 16, 1.5, {2.5 * zoom})"
    square = _box(
        "cell_x * datum.column",
        "cell_y * datum.row",
        "cell_x * (datum.column + 1)",
        "cell_y * (datum.row + 1)",
    )
    ends = _box(x % tail, y % tail, x % head, y % head)
    shaft: dict[str, Any] = {edge: alt.value(place) for edge, place in ends.items()}
    shafts, tips = [], []
    for colour, edge in ("black", 2), ("white", 0):
        pen: dict[str, Any] = {"stroke": colour, "strokeWidth": expr(f"{width} + {edge}")}
        shafts.append(layer("moves", "rule", strokeCap="round", **pen).encode(**shaft))
        tips += [
            layer("entries", "rect", filled=False, **pen, **square),
            layer(
                "moves",
                "point",
                x=expr(x % head),
                y=expr(y % head),
                shape="triangle",
                angle=expr(angle),
                size=expr(f"pow({width} * 3.6, 2)"),
                fill=colour,
                stroke=colour,
                strokeWidth=edge,
                opacity=1,
            ),
        ]
    return shafts, tips


def _plates(size: str) -> alt.Chart:
    """Its square's colour behind each number, so that a long arrow passes under it."""
    x, y = "cell_x * (datum.column + 0.5)", "cell_y * (datum.row + 0.5)"
    across, down = f"{size} * (data('frame')[0].number / 2 + 0.1)", f"{size} * 0.5"
    edges = _box(f"{x} - {across}", f"{y} - {down}", f"{x} + {across}", f"{y} + {down}")
    opacity = expr(f"{size} < {_SMALLEST_TYPE} ? 0 : 1")
    return layer("cells", "rect", opacity=opacity, **edges).transform_filter("datum.number")


def _colour_bar(shade: alt.Color, font: float) -> list[alt.Chart]:
    """Plain marks, since Vega's own legend can lose its gradient when the data is swapped."""
    left, right = f"map_width + {0.7 * font}", f"map_width + {1.5 * font}"
    level, step = "bar_height * (1 - datum.shade)", 1 / _BAR_SLICES
    edges = _box(left, f"{level} - bar_height * {step}", right, f"min({level} + 1, bar_height)")
    slices = layer("frame", "rect", "bar_colours", **edges).encode(shade)
    slices.data = alt.sequence(0, 1 - step / 2, step, as_="shade")
    text: dict[str, Any] = {"align": "left", "color": INK, "fontSize": font}
    return [
        slices,
        layer("bar", "text", "bar_labels", x=expr(right), dx=4, y=expr(level), **text).encode(
            text="text:N"
        ),
        layer("frame", "text", x=expr(left), y=-font, text="V(s)", **text),
    ]

"""Values on a grid, for states that are tuples of two or three small fields."""

import re
from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from mcfv.arithmetic import number, value_of
from mcfv.charts.lines import HEIGHT, Figure, axis_style
from mcfv.charts.palette import INK
from mcfv.labels import state_order

_MOST_VALUES = 64
_MOST_PANELS = 6
_MOST_CELLS_WITH_NUMBERS = 64
_TUPLE = re.compile(r"\(([^,()]+), ([^,()]+)(?:, ([^,()]+))?\)")


def grid_of(labels: Sequence[str], names: Sequence[str] = ()) -> pd.DataFrame | None:
    """Each state's fields, in the order rows, columns and panels, or None if they make no grid."""
    if not 1 < len(labels) <= _MOST_VALUES**2 * _MOST_PANELS:
        return None
    fields = []
    for label in labels:
        if not (match := _TUPLE.fullmatch(label)):
            return None
        fields.append(match.groups()[: match.lastindex])
    if len(set(map(len, fields))) > 1:
        return None
    if len(names) != len(fields[0]):
        names = [f"field {i + 1}" for i in range(len(fields[0]))]
    grid = pd.DataFrame(fields, list(labels), list(names))
    sizes = grid.nunique()
    if len(names) == 3:  # the field with the fewest values makes the panels
        panel = str(sizes[::-1].idxmin())
        grid[panel] = grid.pop(panel)
    fits = sizes.max() <= _MOST_VALUES and (len(names) == 2 or sizes.min() <= _MOST_PANELS)
    return grid if fits else None


def heat_maps(grid: pd.DataFrame, table: pd.DataFrame, zoom: float) -> list[tuple[str, Figure]]:
    """A title and a chart for each panel, all on one colour scale."""
    rows, columns, *panel = grid.columns
    orders = {name: _in_order(grid[name]) for name in grid}
    cells = grid.set_axis(["row", "column", "panel"][: grid.shape[1]], axis=1)
    cells = cells.join(table[["value", "n"]], how="inner")
    cells["tip"] = [
        f"{value_of(state)} = {number(value)}  (N = {n:,})"
        for state, value, n in zip(cells.index, cells["value"], cells["n"], strict=True)
    ]
    low, high = (cells["value"].min(), cells["value"].max()) if len(cells) else (0.0, 1.0)
    cells["ink"] = (cells["value"] > (low + high) / 2).map({True: "black", False: "white"})
    cells = cells.assign(low=low, high=high).reset_index(drop=True)

    base = alt.Chart(alt.NamedData("cells")).encode(
        alt.X("column:O", title=columns, scale={"domain": orders[columns]}).axis(labelAngle=0),
        alt.Y("row:O", title=rows, scale={"domain": orders[rows]}),
        tooltip="tip:N",
    )
    domain = "length(data('cells')) ? [data('cells')[0].low, data('cells')[0].high] : [0, 1]"
    scale = alt.Scale(scheme="viridis", domain=alt.ExprRef(expr=domain))
    layers = [base.mark_rect(aria=False).encode(alt.Color("value:Q", title="V(s)", scale=scale))]
    if len(orders[rows]) * len(orders[columns]) * (1 + len(panel)) <= _MOST_CELLS_WITH_NUMBERS:
        text = base.mark_text(fontSize=14 * zoom, aria=False)
        layers.append(
            text.encode(alt.Text("value:Q", format=".3~r"), alt.Fill("ink:N", scale=None))
        )
    font = {"labelFontSize": 13 * zoom, "titleFontSize": 13 * zoom}
    spec: dict[str, Any] = (
        alt.layer(*layers, height=round((HEIGHT - 35 * len(panel)) * zoom))
        .configure_axis(**axis_style(zoom), labelOverlap=True)
        .configure_legend(**font, labelColor=INK, titleColor=INK, gradientThickness=10, offset=8)
        .to_dict(validate=False)
    )
    words = f"Heat map of V by {rows} and {columns}. The table beside it has the numbers."
    if not panel:
        return [("", Figure(spec, {"cells": cells}, words))]
    return [
        (f"{panel[0]}: {value}", Figure(spec, {"cells": cells[cells["panel"] == value]}, words))
        for value in orders[panel[0]]
    ]


def _in_order(field: "pd.Series[str]") -> list[str]:
    values = field.unique().tolist()
    return [values[i] for i in state_order(values)]

"""How the line chart is drawn. `lines.py` fills the tables that are named here."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import altair as alt

from mcfv.charts.figure import FONT, HEIGHT, LIVE, expr, layer, readout, tap_on, template
from mcfv.charts.palette import INK

_TOP, _BOTTOM = 1.6, 3.5
"""Margins, in ems."""
_NARROWEST_PLOT = 13
"""Where the names would leave fewer ems than this, as on a phone, they are shortened further."""


@dataclass(frozen=True)
class Axes:
    x: str
    y: str
    log: bool = False
    stepped: bool = True
    """x counts episodes, and a value holds until the next."""
    zoom: float = 1.0
    """The size of type and lines, where 1 is normal."""
    height: int | None = None
    """In pixels, with the margins. By default it grows with `zoom`."""
    longest_name: int = 16
    """A line's name is cut to this many letters, or to half as many on a narrow screen."""
    smooth: bool = False
    """Straight lines join the points, even where x counts episodes."""

    @property
    def pixels(self) -> int:
        return self.height or round(HEIGHT * self.zoom)

    @property
    def plot_ems(self) -> float:
        """The height between the margins."""
        return max(self.pixels / (FONT * self.zoom) - _TOP - _BOTTOM, 1)


@lru_cache(maxsize=128)
def line_template(axes: Axes, tick_ems: float, name_ems: float, brief_ems: float) -> dict[str, Any]:
    """The chart, with this much room for the numbers on its left and the names on its right.

    The margin fits the names' brief forms. The full ones take the rest from the plot, if it can
    spare it, which only the browser knows.
    """
    font, zoom = FONT * axes.zoom, axes.zoom
    rest = max(name_ems - brief_ems, 0) * font
    is_wide = f"width - {rest} >= {_NARROWEST_PLOT * font}"
    right = expr(f"{is_wide} ? width - {rest} : width")
    x = alt.X(
        "x:Q",
        axis=_x_axis(axes, font),
        scale=_scale("left", "right", type="log" if axes.log else "linear", range=[0, right]),
    )
    y_axis = alt.Axis(title=axes.y, labels=False, titlePadding=round((tick_ems + 0.6) * font))
    y = alt.Y("y:Q", axis=y_axis, scale=_scale("low", "high"))
    # As encodings, styles would also decide which points make a line, and which line is on top.
    colour = expr("datum.colour")
    style: dict[str, Any] = {"color": colour, "opacity": expr("datum.opacity")}
    in_steps = axes.stepped and not axes.smooth
    shape: dict[str, Any] = {"interpolate": "step-after" if in_steps else "linear"}
    text: dict[str, Any] = {"color": INK, "fontSize": font}
    width, dot = 2.2 * zoom**1.5, 7.4 * zoom

    hover = alt.selection_point("hover", on="pointerover", clear="pointerout", empty=False)
    pick = alt.selection_point("pick", fields=["x"], toggle=False, clear="pointerout")
    tap = tap_on("x")
    layers = [
        layer("ticks", "rule", color="#888888", opacity=0.22).encode(
            y, x=alt.value(0), x2=alt.value(right)
        ),
        layer("ticks", "text", x=-4, align="right", **text).encode(y, text="text:N"),
        layer("bands", "area", clip=True, color=colour, opacity=0.2, **shape).encode(
            x, y, y2="y2:Q", detail="series:N"
        ),
        layer("dots", "circle", color=colour, size=28 * zoom**2, opacity=0.45).encode(x, y),
        layer(
            "ends",
            "rule",
            strokeDash=[6, 4],
            strokeWidth=expr(f"{1.5 * zoom} * datum.true_thickness"),
            **style,
        ).encode(x, x2=alt.value(0), y="true:Q"),
        layer(
            "cursor", "rule", f"{LIVE}_cursor", color=INK, opacity=0.55, strokeWidth=1.5 * zoom
        ).encode(x),
        layer("cursor", "text", f"{LIVE}_place", y=-0.7 * font, **text).encode(x, text="text:N"),
        layer(
            "lines", "line", strokeWidth=expr(f"{width} * datum.thickness"), **shape, **style
        ).encode(x, y, detail="series:N"),
        layer(
            "ends", "circle", size=expr(f"pow({dot} + {width} * (datum.thickness - 1), 2)"), **style
        ).encode(x, y),
        layer("ends", "square", xOffset=1.4 * font, size=0.55 * font**2, **style).encode(
            x, y="label_y:Q"
        ),
        layer(
            "ends", "text", "names", align="left", dx=2 * font, opacity=style["opacity"], **text
        ).encode(x, y="label_y:Q", text=alt.value(expr(f"{is_wide} ? datum.name : datum.brief"))),
        layer("strips", "rect", f"{LIVE}_strips", color=INK, cursor="pointer")
        .encode(
            x="start:Q",
            x2="stop:Q",
            tooltip=alt.value(expr("datum.tip || datum.readout")),
            fillOpacity=alt.when(hover | tap).then(alt.value(0.12)).otherwise(alt.value(0)),
        )
        .add_params(hover, pick, tap),
        *readout("strips", tap, font),
    ]
    margins = {"left": tick_ems + 1.9, "top": _TOP, "bottom": _BOTTOM, "right": brief_ems + 2.1}
    return template(layers, font, axes.pixels, margins)


def _scale(start: str, stop: str, **more: Any) -> alt.Scale:
    ends = expr(f"[data('frame')[0].{start}, data('frame')[0].{stop}]")
    return alt.Scale(domain=ends, nice=False, **more)


def _x_axis(axes: Axes, font: float) -> alt.Axis:
    ticks: dict[str, Any] = {"tickMinStep": 1, "format": ",d"} if axes.stepped else {}
    if axes.log:
        ticks["values"] = [m * 10**e for e in range(7) for m in (1, 3)]
    return alt.Axis(title=axes.x, labelOverlap="parity", labelSeparation=font, **ticks)

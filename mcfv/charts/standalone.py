"""Figures as whole Vega-Lite charts, with their data inside, for use away from the page."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any, TypeAlias

from mcfv.charts.figure import LIVE, Figure
from mcfv.charts.map_template import MOST_STRETCH
from mcfv.charts.palette import INK, PAPER, PRINT_INK
from mcfv.charts.text import for_xml

Panels: TypeAlias = Sequence[tuple[str, Figure]]
"""Figures of one kind, each with its heading."""
Spec: TypeAlias = dict[str, Any]

_LINES_SIZE, _MAP_SIZE = (42, 18), (60, 23)
"""The width and height between the axes, in ems. Panels side by side share the width."""
_LONGEST_NOTE = 90


def standalone(panels: Panels, title: str, subtitle: str = "", *, still: bool = False) -> Spec:
    """Dark on white, whatever the theme. A still chart has no cursor."""
    figure = panels[0][1]
    config, params = figure.spec["config"], figure.spec["params"]
    font = config["axis"]["labelFontSize"]
    width, height = _plot_size(figure, font, min(len(panels), 2))
    several = len(panels) > 1
    fixed = still or several  # panels can't share the layers that follow a finger
    views, datasets = [], {}
    for i, (heading, panel) in enumerate(panels):
        suffix = f"_{i + 1}" if several else ""
        layers = _layers(panel, suffix, fixed)
        views.append({"layer": layers, "width": width, "height": height})
        if several:
            views[-1]["title"] = {"text": heading, "fontSize": font, "fontWeight": "normal"}
        for name, table in panel.data.items():
            datasets[_renamed(name, suffix)] = [] if name == "table" else table.to_pylist()
    whole = {"concat": views, "columns": 2} if several else views[0]
    notes = subtitle, "" if several else panels[0][0], figure.caption
    lines = [line for note in notes for line in wrap(note, _LONGEST_NOTE)]
    spec = {
        "$schema": figure.spec["$schema"],
        **whole,
        "title": {
            "text": title,
            "subtitle": lines,
            "anchor": "start",
            "fontSize": 1.3 * font,
            "subtitleFontSize": 0.9 * font,
            "offset": font,
        },
        "description": title,
        "params": _fixed(params, width, height) if fixed else params,
        "datasets": datasets,
        "background": PAPER,
        "padding": dict.fromkeys(("left", "top", "right", "bottom"), font),
        "config": {**config, "title": {"color": INK, "subtitleColor": INK}},
    }
    printed: Spec = _in_print(spec)
    return printed


def _plot_size(figure: Figure, font: float, across: int) -> tuple[int, int]:
    """The room between the axes."""
    width, height = (ems * font for ems in (_MAP_SIZE if figure.aspect else _LINES_SIZE))
    if figure.aspect:
        width = min(width / across, height * figure.aspect * MOST_STRETCH)
        return round(width), round(min(height, width / figure.aspect * MOST_STRETCH))
    margins = figure.spec["padding"]  # the lines' names were spaced for this height
    height = max(height, figure.spec["height"] - margins["top"] - margins["bottom"])
    return round(max(width, 1.7 * height)), round(height)


def _fixed(params: list[Spec], width: int, height: int) -> list[Spec]:
    """The parameters without the selections, and with a map's room as plain numbers."""
    room = {"room_x": width, "room_y": height}
    kept = []
    for param in params:
        if param["name"] in room:
            kept.append({"name": param["name"], "value": room[param["name"]]})
        elif "select" not in param:
            kept.append(param)
    return kept


def _layers(figure: Figure, suffix: str, still: bool) -> list[Spec]:
    layers = []
    for original in figure.spec["layer"]:
        layer = dict(original)
        if still and layer.pop("name", "").startswith(LIVE):
            continue
        if "name" in layer["data"]:
            layer["data"] = {"name": _renamed(layer["data"]["name"], suffix)}
        layers.append(layer)
    return layers


def _renamed(table: str, suffix: str) -> str:
    """All panels have the same frame, which expressions read by its plain name."""
    return table if table == "frame" else table + suffix


def _in_print(part: Any, key: str = "") -> Any:
    """A copy with a fixed ink in place of the page's, and text that a file can hold."""
    if isinstance(part, dict):
        return {name: _in_print(value, name) for name, value in part.items()}
    if isinstance(part, list):
        return [_in_print(value) for value in part]
    if part == INK and key.lower().endswith(("color", "colour", "stroke")):
        return PRINT_INK
    return for_xml(part) if isinstance(part, str) else part

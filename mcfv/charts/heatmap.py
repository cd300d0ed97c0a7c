"""Values on a map, with an episode's path across it: the numbers."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from mcfv.arithmetic import value_of
from mcfv.charts.figure import HEIGHT, Figure, table
from mcfv.charts.grid import Grid
from mcfv.charts.map_template import map_template
from mcfv.charts.text import ems, in_full, is_flat, largest, room_for, ticks, to_place
from mcfv.episodes import Episodes, Floats, Ints

_MOST_CELLS_WITH_NUMBERS = 400
_MOST_VALUES_WITH_THREE_DIGITS = 64
_MOST_PATH_STEPS = 500


@dataclass(frozen=True, eq=False)
class Path:
    """The states that an episode goes through, by code, and a sentence that says so."""

    codes: Ints
    caption: str


def path_of(episodes: Episodes, episode: int) -> Path:
    codes = episodes.codes[episodes.span(episode)]
    part = f"the first {_MOST_PATH_STEPS} steps of " if len(codes) > _MOST_PATH_STEPS else ""
    caption = f"Arrows follow {part}episode {episode:,}. An outline is where it enters the map."
    if len(codes) == 1:
        caption = f"The outline is the only state of episode {episode:,}."
    return Path(codes[:_MOST_PATH_STEPS], caption)


def heat_maps(
    grid: Grid,
    values: pd.DataFrame,
    zoom: float = 1.0,
    *,
    height: int | None = None,
    path: Path | None = None,
) -> list[tuple[str, Figure]]:
    """A title and a chart for each panel, all on one colour scale.

    `values` is a result's table. `height` is each panel's, in pixels.
    """
    rows, columns, panels = grid.rows, grid.columns, grid.panels
    codes = grid.states.get_indexer(values.index)
    states, value, n = values.index.tolist(), values["value"].to_numpy(), values["n"].to_numpy()
    shade, bar = _shades(value)
    tips = [
        f"{value_of(state)} = {text}  (N = {count:,})"
        for state, text, count in zip(states, in_full(value), n.tolist(), strict=True)
    ]
    numbers = [""] * len(value)
    if len(rows.labels) * len(columns.labels) <= _MOST_CELLS_WITH_NUMBERS:
        numbers = _in_brief(value)
    for_people = table(State=pa.array(states, pa.string()), V=value, N=n)
    cells = table(
        row=rows.places[codes].astype(np.int32),
        column=columns.places[codes].astype(np.int32),
        code=codes.astype(np.int32),
        shade=shade,
        number=numbers,
        readout=tips,
    )
    frame = table(
        readout=[ems(max(tips, key=len, default=""))],
        number=[ems(max(numbers, key=len, default=""))],
    )
    spec = map_template(
        (rows.name, rows.labels),
        (columns.name, columns.labels),
        room_for(bar["text"].to_pylist()),
        zoom,
        height or round((HEIGHT - 35 if panels.name else HEIGHT) * zoom),
    )
    words = f"Heat map of V by {rows.name} and {columns.name}. The table beside it has the numbers."
    route = path or Path(codes[:0], "")
    figures = []
    for panel, label in enumerate(panels.labels):
        here = panels.places[codes] == panel
        data = {
            "table": for_people.filter(here),
            "frame": frame,
            "cells": cells.filter(here),
            "bar": bar,
            **_path_tables(grid, route.codes, panel),
        }
        figure = Figure(spec, data, words, route.caption, len(columns.labels) / len(rows.labels))
        figures.append((f"{panels.name}: {label}" if panels.name else "", figure))
    return figures


def without_path(figure: Figure) -> Figure:
    no_path = {name: figure.data[name].slice(0, 0) for name in ("entries", "moves")}
    return replace(figure, data={**figure.data, **no_path}, caption="")


def _shades(value: Floats) -> tuple[Floats, pa.Table]:
    """Each value's place on the colour bar, from 0 to 1, and the bar's labels."""
    if not len(value) or is_flat(value.min(), value.max()):
        only = value[:1]
        return np.full(len(value), 0.5), table(shade=np.full(len(only), 0.5), text=_in_brief(only))
    low, high = value.min(), value.max()
    marks, labels = ticks(low, high, 8)
    return (value - low) / (high - low), table(shade=(marks - low) / (high - low), text=labels)


def _in_brief(value: Floats) -> list[str]:
    """A few digits of the largest value, or as many more as it takes to tell values apart."""
    if is_flat(0, size := largest(value)):
        return ["0"] * len(value)
    digits = 3 if len(value) <= _MOST_VALUES_WITH_THREE_DIGITS else 2
    place = math.ceil(math.log10(size) - 1e-9) - digits
    if not is_flat(value.min(), value.max()):
        place = min(place, math.floor(math.log10(np.ptp(value))) - 1)
    return to_place(value, place)


def _path_tables(grid: Grid, codes: Ints, panel: int) -> dict[str, pa.Table]:
    """The path's distinct moves within a panel, and the squares where it enters the panel."""
    inside = grid.panels.places[codes] == panel
    entries = np.unique(codes[inside & ~np.append(False, inside[:-1])])
    moving = inside[:-1] & inside[1:] & (codes[:-1] != codes[1:])
    size = len(grid.states)
    start, stop = np.divmod(np.unique(codes[:-1][moving] * size + codes[1:][moving]), size)
    row, column = grid.rows.places.astype(np.int32), grid.columns.places.astype(np.int32)
    return {
        "entries": table(row=row[entries], column=column[entries]),
        "moves": table(
            row=row[start],
            column=column[start],
            down=row[stop] - row[start],
            right=column[stop] - column[start],
        ),
    }

"""The page's charts as ordinary Altair charts, for notebooks and scripts."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import altair as alt
import pandas as pd

from mcfv.charts.convergence import convergence
from mcfv.charts.grid import MOST_PANELS, MOST_VALUES, grid_of, takes_width, usual_layout
from mcfv.charts.heatmap import heat_maps, path_of
from mcfv.charts.palette import first_states
from mcfv.charts.pictures import coverage, title_of
from mcfv.charts.standalone import Panels, standalone
from mcfv.episodes import EpisodeError
from mcfv.estimation import Estimate
from mcfv.labels import label_of


def plot(
    result: Estimate,
    states: Iterable[Hashable] | None = None,
    *,
    focus: Hashable | None = None,
    true: "pd.Series[float] | None" = None,
    log: bool = False,
) -> alt.LayerChart:
    """Each state's estimate, episode by episode. By default, the eight most visited states.

    `focus` adds one state's returns and interval, and `true` draws known values as dashed lines.
    """
    _check(result)
    data = result.episodes
    chosen = first_states(data) if states is None else [_label(result, s) for s in states]
    focused = None if focus is None else _label(result, focus)
    if focused is not None:
        chosen.append(focused)
    if not chosen:
        raise EpisodeError("There are no states to plot. Name some, or leave `states` out.")
    chosen = list(dict.fromkeys(chosen))
    if true is not None:
        true = pd.Series({label_of(state): value for state, value in true.items()}).reindex(chosen)
    figure = convergence(result, chosen, None, focus=focused, true=true, log=log)
    return alt.LayerChart.from_dict(_spec([("", figure)], result), validate=False)


def heat_map(
    result: Estimate,
    width: int | None = None,
    *,
    swap: bool | None = None,
    flip_rows: bool | None = None,
    flip_columns: bool = False,
    episode: int | None = None,
) -> alt.LayerChart | alt.ConcatChart:
    """V on a map, for states that are pairs or triples, or whole numbers in rows of `width`.

    States are (row, column) from the top left, unless their fields are named like (x, y).
    `episode` draws that episode's path.
    """
    _check(result)
    data = result.episodes
    if width is not None and width not in range(1, MOST_VALUES + 1):
        raise EpisodeError(f"The width must be a whole number from 1 to {MOST_VALUES}.")
    layout = replace(usual_layout(data.state_fields), flip_columns=flip_columns)
    if width is not None:
        layout = replace(layout, width=int(width))
    if swap is not None:
        layout = replace(layout, swap=swap)
    if flip_rows is not None:
        layout = replace(layout, flip_rows=flip_rows)
    grid = grid_of(data.labels, data.state_fields, layout)
    if grid is None and width is None and takes_width(data.labels):
        raise EpisodeError("These states are numbers: say how many go in a row, as in width=4.")
    if grid is None:
        raise EpisodeError(
            "These states make no map. It needs pairs, triples, or whole numbers and a width, in "
            f"at most {MOST_VALUES} rows, {MOST_VALUES} columns and {MOST_PANELS} panels."
        )
    path = None if episode is None else path_of(data, episode)
    panels = heat_maps(grid, result.table(), path=path)
    kind = alt.ConcatChart if len(panels) > 1 else alt.LayerChart
    return kind.from_dict(_spec(panels, result), validate=False)


def _check(result: object) -> None:
    if not isinstance(result, Estimate):
        raise TypeError(f"Expected the result of mcfv.estimate, not {type(result).__name__}.")
    if not result.seen:
        raise EpisodeError("There are no episodes to draw.")


def _label(result: Estimate, state: object) -> str:
    if (code := result.episodes.find(state)) is None:
        raise EpisodeError(f"These episodes have no state {state!r}.")
    return result.episodes.labels[code]


def _spec(panels: Panels, result: Estimate) -> dict[str, object]:
    return standalone(panels, title_of(result), coverage(result))

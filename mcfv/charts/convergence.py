"""Each state's estimate, episode by episode."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mcfv.arithmetic import number
from mcfv.charts.lines import Axes, Figure, Line, line_chart
from mcfv.charts.palette import colours_of
from mcfv.episodes import Ints
from mcfv.estimation import Estimate, thin

MOST_DOTS = 400


def convergence(
    result: Estimate,
    states: list[str],
    episode: int,
    *,
    focus: str | None = None,
    true: "pd.Series[float] | None" = None,
    seen: int | None = None,
    log: bool = False,
    zoom: float = 1.0,
) -> Figure:
    """A line per state, with this episode marked.

    With `seen`, the lines cover only that many steps and stop at the episode, on the same axes
    that the whole run needs.
    """
    data = result.episodes
    shown = result if seen is None else result.until(seen)
    firsts = data.episode_of([result.visits_to(state)[0] for state in states])
    after = np.union1d(thin(len(data)), [episode, *firsts])
    cover: list[float] = []
    if seen is not None:
        after = after[after <= episode]
        for heights in map(result.running_mean, states):
            cover += [heights.min(), heights.max()]
        cover += [] if true is None else true[states].tolist()

    values, counts = shown.curves(states, after)
    lines = []
    for i, (state, colour) in enumerate(colours_of(data, states).items()):
        details = [f"  (N = {n:,})" for n in counts[:, i].tolist()]
        line = Line(state, colour, values[:, i], focus not in (None, state), details=details)
        if true is not None:
            line = replace(line, true=true[state])
        if state == focus:
            steps = result.visits_to(state)
            steps = steps[thin(len(steps), MOST_DOTS // 2) - 1]
            cover += [result.returns[steps].min(), result.returns[steps].max()]
            line = _focused(line, shown, after, steps[steps < shown.seen])
        lines.append(line)

    return line_chart(
        Axes("Episode", "V(s)", log, zoom=zoom),
        after,
        lines,
        marker=(episode, f"episode {episode:,}"),
        last_x=len(data),
        cover=cover,
    )


def _focused(line: Line, result: Estimate, after: Ints, steps: Ints) -> Line:
    """The line with its interval band, and the returns from these steps as dots."""
    band = result.band(line.name, after)
    details = [
        f"{detail}\n95% interval: {number(low)} to {number(high)}{' (rough)' * rough}"
        if np.isfinite(low)
        else detail
        for detail, low, high, rough in zip(
            line.details, band["low"], band["high"], band["rough"], strict=True
        )
    ]
    dots = result.episodes.episode_of(steps), result.returns[steps]
    low, high = band["low"].to_numpy(), band["high"].to_numpy()
    return replace(line, low=low, high=high, details=details, dots=dots)

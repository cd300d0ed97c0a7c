"""Each state's estimate, episode by episode."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mcfv.charts.figure import Figure
from mcfv.charts.lines import Axes, Line, line_chart
from mcfv.charts.palette import colours_of
from mcfv.charts.text import in_full
from mcfv.episodes import Ints
from mcfv.estimation import Estimate
from mcfv.results.curves import band, curves, running_mean, thin

MOST_DOTS = 400


def convergence(
    result: Estimate,
    states: list[str],
    episode: int | None,
    *,
    focus: str | None = None,
    true: "pd.Series[float] | None" = None,
    seen: int | None = None,
    log: bool = False,
    zoom: float = 1.0,
    height: int | None = None,
    tooltips: bool = True,
) -> Figure:
    """A line per state, with this episode marked, if one is given.

    With `seen`, the lines cover only that many steps and stop at the episode, on the same axes
    that the whole run needs. Tooltips are half of the work, and no use during a drag.
    """
    data = result.episodes
    shown = result if seen is None else result.until(seen)
    firsts = data.episode_of([result.visits_to(state)[0] for state in states])
    marker = (np.nan, "") if episode is None else (episode, f"episode {episode:,}")
    episode = episode or len(data)
    after = np.union1d(thin(len(data)), [episode, *firsts])
    cover: list[float] = []
    if seen is not None:
        after = after[after <= episode]
        for state in states:
            heights = running_mean(result, state)
            cover += [heights.min(), heights.max()]
        cover += [] if true is None else true[states].tolist()

    values, counts = curves(shown, states, after)
    lines = []
    has_begun = bool(counts.any())  # a state's dashed line comes with its first estimate
    caption = ["Dashed lines are the true values."] if true is not None and has_begun else []
    for i, (state, colour) in enumerate(colours_of(data, states).items()):
        details = [f"  (N = {n:,})" for n in counts[:, i].tolist()]
        line = Line(state, colour, values[:, i], focus not in (None, state), details=details)
        if true is not None:
            line = replace(line, true=true[state])
        if state == focus:
            every = result.visits_to(state)
            steps = every[thin(len(every), MOST_DOTS // 2) - 1]
            cover += [result.returns[steps].min(), result.returns[steps].max()]
            line = _focused(line, shown, after, steps[steps < shown.seen])
            which = "some of the" if len(steps) < len(every) else "the"
            caption.append(f"Dots are {which} returns that the line averages.")
            if line.low is not None:
                caption.append("The band is the 95% interval.")
        lines.append(line)

    return line_chart(
        Axes("Episode", "V(s)", log, zoom=zoom, height=height),
        after,
        lines,
        marker=marker,
        last_x=len(data),
        cover=cover,
        caption=" ".join(caption),
        tooltips=tooltips,
    )


def _focused(line: Line, result: Estimate, after: Ints, steps: Ints) -> Line:
    """The line with the returns from these steps as dots, and its interval band if it has one."""
    line = replace(line, dots=(result.episodes.episode_of(steps), result.returns[steps]))
    interval = band(result, line.name, after)
    low, high, rough = (interval[column].to_numpy() for column in ("low", "high", "rough"))
    if np.isnan(low).all():
        return line
    details, lows, highs = list(line.details), in_full(low), in_full(high)
    for i in np.flatnonzero(np.isfinite(low)).tolist():
        details[i] += f"\n95% interval: {lows[i]} to {highs[i]}{' (rough)' if rough[i] else ''}"
    return replace(line, low=low, high=high, details=details)

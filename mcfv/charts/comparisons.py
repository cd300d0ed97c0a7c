"""The Compare page's charts, each with the sentence that answers its question."""

from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from mcfv.arithmetic import exact, value_of
from mcfv.basics.rounding import number
from mcfv.charts.figure import Figure
from mcfv.charts.line_template import Axes
from mcfv.charts.lines import Line, line_chart
from mcfv.charts.palette import INK, PALETTE, colours_of
from mcfv.episodes import count
from mcfv.estimation import Estimate
from mcfv.experiments import METHODS, MONTE_CARLO, Comparison, first_visit_ahead_from

Measure: TypeAlias = Literal["spread", "bias", "mse"]
MEASURES: dict[Measure, str] = {"spread": "Spread", "bias": "Bias", "mse": "Mean squared error"}

_COLOURS = dict(zip(METHODS, PALETTE, strict=False))
_FAMILIES = {  # a colour for each step size: cool for TD(0), and warm for its usual rival
    "TD(0)": ("#0072B2", "#009E73", "#56B4E9", "#2F8F9D"),
    "Every-visit": ("#D55E00", "#E69F00", "#CC79A7", "#A0522D"),
    "First-visit": ("#8C8C8C", "#999933", "#9467BD", "#D81B60"),
}
_CAPTIONS: dict[Measure, str] = {
    "spread": "Lines are the mean estimate, and bands hold the middle 90% of the runs.",
    "bias": "Bias is the mean estimate minus the true value. Bands are its 95% margin.",
    "mse": "The mean of (estimate − true value)².",
}


def with_own_gamma(sweep: pd.DataFrame, result: Estimate) -> pd.DataFrame:
    """The table of `values_by_gamma`, with a row for the result's own γ."""
    sweep = sweep.copy()
    sweep.loc[result.gamma] = result.v[list(map(result.episodes.code_of, sweep.columns))]
    return sweep.sort_index()


def gamma_chart(
    sweep: pd.DataFrame, result: Estimate, zoom: float, height: int | None = None
) -> tuple[str, Figure]:
    """V against γ, from the table of `with_own_gamma`."""
    states = list(sweep.columns)
    colours = colours_of(result.episodes, states)
    lines = [Line(state, colours[state], sweep[state].to_numpy()) for state in states]
    moved = max(lines, key=lambda line: abs(line.y[-1] - line.y[0]))
    later = "all that were recorded" if result.episodes.cut_off.any() else "all the rewards to come"
    summary = (
        f"At γ = 0 a state is worth only its own reward, and at γ = 1 {later}: "
        f"{value_of(moved.name)} goes from {number(moved.y[0])} to {number(moved.y[-1])}."
    )
    axes = Axes("Discount γ", "V(s)", stepped=False, zoom=zoom, height=height)
    marker = result.gamma, f"γ = {exact(result.gamma)}"
    return summary, line_chart(axes, sweep.index, lines, marker=marker)


def methods_chart(
    compared: Comparison,
    state: str,
    errors: bool,
    log: bool,
    zoom: float,
    height: int | None = None,
) -> tuple[str, Figure]:
    """One state's estimate by each method or, with a world, each method's error."""
    final = compared.goals
    curves, subject, title = compared.curves, value_of(state), "V(s)"
    if errors and compared.errors is not None:
        curves, subject, title = compared.errors, "the RMS error", "RMS error over visited states"
    lines = [Line(method, _COLOURS[method], curves[method].to_numpy()) for method in METHODS]
    first, every, td = (number(line.y[-1]) for line in lines)
    when = "With a constant α, after" if compared.constant else "After"
    summary = (
        f"{when} {count(int(curves.index[-1]), 'episode')}, {subject} is {first} by first visits, "
        f"{every} by every visit and {td} by TD(0)"
    )
    if curves is compared.curves:
        if np.isfinite(final["Batch TD(0)"]):
            summary += f", which would settle at {number(final['Batch TD(0)'])} if replayed"
        if "True" in final:
            lines.append(_reference("True value", final["True"], len(curves)))
        else:
            lines.append(_reference("Batch TD(0)", final["Batch TD(0)"], len(curves)))
    axes = Axes("Episode", title, log, zoom=zoom, height=height)
    return summary + ".", line_chart(axes, curves.index, lines, cover=[0.0] if errors else [])


def errors_chart(
    errors: pd.DataFrame, runs: int, log: bool, zoom: float, height: int | None = None
) -> tuple[str, Figure]:
    """The table of `average_errors`: a line for each method and step size."""
    lines, best = [], []
    methods = errors.columns.unique("method").tolist()
    short = {"First-visit": "MC", "Every-visit": "MC", "TD(0)": "TD"}
    if set(MONTE_CARLO) <= set(methods):
        short |= {"First-visit": "First MC", "Every-visit": "Every MC"}
    for method in methods:
        curves = errors.xs(method, axis=1)
        for alpha, colour in zip(curves.columns.tolist(), _FAMILIES[method], strict=False):
            lines.append(Line(f"{short[method]} α={alpha:g}", colour, curves[alpha].to_numpy()))
        last = curves.iloc[-1]
        title = f"{method.lower()} Monte Carlo" if method in MONTE_CARLO else method
        best.append(f"{_rough(last.min())} by {title} (α = {last.idxmin():g})")
    summary = (
        f"Averaged over {count(runs, 'run')}, the least RMS error after "
        f"{count(int(errors.index[-1]), 'episode')} is {' and '.join(best)}."
    )
    axes = Axes("Episode", "RMS error", log, zoom=zoom, height=height, longest_name=20, smooth=True)
    caption = f"The error over all states, averaged over {count(runs, 'run')}. Each α is constant."
    return summary, line_chart(axes, errors.index, lines, cover=[0.0], caption=caption)


def repeats_chart(
    runs: pd.DataFrame,
    state: str,
    true: float,
    measure: Measure,
    zoom: float,
    height: int | None = None,
) -> tuple[str, Figure]:
    """How the estimates of many runs lie around the true value, by episode count."""
    tables = {method: pd.DataFrame(runs.xs(method)) for method in MONTE_CARLO}
    lines = [_measured(method, rows, measure) for method, rows in tables.items()]
    episodes = tables["First-visit"].index
    summary, marker = _how_runs_went(tables, state, true), (np.nan, "")
    if measure == "mse":
        cover = [0.0]
        if ahead := first_visit_ahead_from(runs):
            marker = ahead, f"First-visit ahead from {ahead:,}"
            summary += f" First-visit is ahead from {count(ahead, 'episode')} on."
    else:
        cover = np.ravel([(line.low, line.high) for line in lines]).tolist()
        name, level = ("True value", true) if measure == "spread" else ("No bias", 0.0)
        lines.append(_reference(name, level, len(episodes)))
    title = "Estimate" if measure == "spread" else MEASURES[measure]
    axes = Axes("Episodes in a run", title, zoom=zoom, height=height, smooth=True)
    caption = _CAPTIONS[measure]
    return summary, line_chart(axes, episodes, lines, marker=marker, cover=cover, caption=caption)


def _measured(method: str, rows: pd.DataFrame, measure: Measure) -> Line:
    """One method's line, with any band, whose edges its tooltip gives."""
    column = "mean" if measure == "spread" else measure
    line = Line(method, _COLOURS[method], rows[column].to_numpy())
    if measure == "mse":
        return line
    low, high = rows["low"].to_numpy(), rows["high"].to_numpy()
    if measure == "bias":
        low, high = line.y - rows["margin"].to_numpy(), line.y + rows["margin"].to_numpy()
    details = [
        f" ({number(a)} to {number(b)})" if np.isfinite(a + b) else ""
        for a, b in zip(low, high, strict=True)
    ]
    return replace(line, low=low, high=high, details=details)


def _how_runs_went(tables: dict[str, pd.DataFrame], state: str, true: float) -> str:
    first, every = (rows.dropna(subset="mean") for rows in tables.values())
    if first.empty:
        return f"No run visited {state}. Give each run more episodes."

    def errors(row: int) -> str:
        return f"{_rough(first['mse'].iloc[row])} and {_rough(every['mse'].iloc[row])}"

    return (
        f"The true {value_of(state)} is {number(true)}. After {count(first.index[0], 'episode')}, "
        f"first-visit averages {_rough(first['mean'].iloc[0])} and every-visit "
        f"{_rough(every['mean'].iloc[0])}, with mean squared errors of {errors(0)}; "
        f"after {first.index[-1]:,}, the errors are {errors(-1)}."
    )


def _rough(x: float) -> str:
    """Three digits, which is all that a mean of random runs is good for."""
    return number(float(f"{x:.3g}"))


def _reference(name: str, height: float, points: int) -> Line:
    """A dashed level, named like a line."""
    return Line(name, INK, np.r_[np.full(points - 1, np.nan), height], true=height)

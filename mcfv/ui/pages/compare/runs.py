"""Which learns faster? The error averaged over runs, as in Sutton & Barto's Example 6.2."""

from functools import partial

import pandas as pd
import streamlit as st

from mcfv.arithmetic import exact
from mcfv.basics.rounding import number
from mcfv.charts.comparisons import errors_chart
from mcfv.charts.text import in_full, largest
from mcfv.episodes import count
from mcfv.experiments import (
    MONTE_CARLO,
    MOST_RUNS,
    MOST_STEP_SIZES,
    average_errors,
    longest_run,
    most_runs,
)
from mcfv.ui.pages.compare import frame
from mcfv.ui.panels import controls, exports, tables
from mcfv.ui.plumbing.binding import bound, controlled
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import fill_height, px, zoom
from mcfv.ui.state.compare import Compare
from mcfv.ui.state.data import Data
from mcfv.ui.state.view import View

_FIELDS = {"TD(0)": "td_alphas", "Every-visit": "every_alphas", "First-visit": "first_alphas"}
_STEP_SIZES = 0.001, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0


def show(view: View, loaded: Data) -> None:
    world, choices = loaded.world, view.compare
    if world is None:
        frame.ask_for_world(view, "random-walk")
        return
    row = controls.row()
    with row:
        controls.gamma(view, loaded.gamma)
        frame.starting_value(view)
        if not view.present:
            st.number_input("Runs", 1, MOST_RUNS, step=50, width=px(130), **bound(choices, "runs"))
        with st.popover("Step sizes", key="step-sizes"):
            sizes = {method: _step_sizes(choices, method) for method in _FIELDS}
        if not view.present:
            st.toggle("Log axis", **bound(view, "log"))
    if not any(sizes.values()):
        st.info("Under Step sizes, choose one for at least one method.")
        return

    n = min(view.n, longest_run(world))
    runs = min(choices.runs, most_runs(world, n))
    settings = view.start, n, runs, view.seed
    errors = cached(
        "Averaging over runs",
        (world.key, loaded.gamma, tuple(sizes.values()), settings),
        partial(average_errors, world, loaded.gamma, sizes, *settings),
        frame.size,
    )
    sentence, figure = errors_chart(errors, runs, view.log, zoom(), fill_height())
    job = f"{count(runs, 'run')} of {count(n, 'episode')}"
    is_capped = (n, runs) != (view.n, choices.runs)
    frame.answer(sentence, figure, f"One visitor may have at most {job}." if is_capped else "")
    if view.present:
        return

    with row:
        kinds = [visits for method, visits in MONTE_CARLO.items() if sizes[method]]
        methods = ", ".join(_title(method) for method in sizes if sizes[method])
        title = f"{methods}, γ = {exact(loaded.gamma)}"
        subtitle = f"{world.title}: mean of {job}, from a starting value of {number(view.start)}"
        visits = "-and-".join(kinds) or "every"  # TD(0) learns at every visit
        exports.figure_menu(figure, "errors", title, subtitle, loaded.gamma, visits)
    _table(errors, n)


def _table(errors: pd.DataFrame, n: int) -> None:
    after = errors.index[errors.index.searchsorted([1, n // 10, n // 4, n // 2, n])].unique()
    rows, size = [], largest(errors.to_numpy().ravel())
    for method in errors.columns.unique("method"):
        for alpha, column in errors.loc[after, method].items():
            rows.append([f"{method}, α = {alpha:g}", *in_full(column.to_numpy(), size)])
    header = ["RMS error after episode", *(f"{episode:,}" for episode in after)]
    tables.show(header, rows, "Each method's error, averaged over the runs")


def _step_sizes(choices: Compare, method: str) -> tuple[float, ...]:
    """A method's step sizes, with a control for choosing others."""
    field = _FIELDS[method]
    sizes: tuple[float, ...] = getattr(choices, field)
    st.multiselect(
        _title(method),
        sorted({*_STEP_SIZES, *sizes}),
        format_func="{:g}".format,
        max_selections=MOST_STEP_SIZES,
        select_all=False,
        placeholder="Left out",
        width=px(380),
        **controlled(field, list(sizes), lambda new: setattr(choices, field, tuple(new))),
    )
    return sizes


def _title(method: str) -> str:
    return f"{method} Monte Carlo" if method in MONTE_CARLO else method

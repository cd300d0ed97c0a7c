"""Is it unbiased? How the estimates of many runs lie around the true value."""

from functools import partial

import pandas as pd
import streamlit as st

from mcfv.arithmetic import exact
from mcfv.charts.comparisons import MEASURES, repeats_chart
from mcfv.charts.text import in_full, largest
from mcfv.episodes import count
from mcfv.experiments import MONTE_CARLO, longest_run, most_repeats, repeat_experiment
from mcfv.ui.pages.compare import frame
from mcfv.ui.panels import controls, exports, tables
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import fill_height, px, zoom
from mcfv.ui.state.compare import MOST_REPEATS, MOST_RUN_EPISODES
from mcfv.ui.state.data import Data
from mcfv.ui.state.view import View

_IN_THE_TABLE = 1, 2, 3, 5, 10, 20


def show(view: View, loaded: Data) -> None:
    world, choices = loaded.world, view.compare
    if world is None:
        frame.ask_for_world(view, "loop")
        return
    row = controls.row()
    with row:
        controls.gamma(view, loaded.gamma)
        state = frame.state(view, loaded)
        if not view.present:
            box = partial(st.number_input, width=px(140))
            length = bound(choices, "run_episodes")
            box("Episodes in a run", 2, MOST_RUN_EPISODES, step=10, **length)
            box("Runs", 10, MOST_REPEATS, step=1000, **bound(choices, "repeats"))
    with row if view.present else st.container():
        frame.tabs("Show", MEASURES, **bound(choices, "measure"))

    n = min(choices.run_episodes, longest_run(world))
    repeats = min(choices.repeats, most_repeats(world, n))
    settings = loaded.gamma, state, n, repeats, view.seed
    runs = cached(
        "Repeating the experiment",
        (world.key, settings),
        partial(repeat_experiment, world, *settings),
        frame.size,
    )
    true = world.true_values(loaded.gamma)[state]
    sentence, figure = repeats_chart(runs, state, true, choices.measure, zoom(), fill_height())
    job = f"{count(repeats, 'run')} of {count(n, 'episode')}"
    is_capped = (n, repeats) != (choices.run_episodes, choices.repeats)
    capped = ", the most that one visitor may run" if is_capped else ""
    frame.answer(sentence, figure, f"From {job}{capped}. A run counts once it has met the state.")
    if view.present:
        return

    with row:
        title = f"First-visit and every-visit Monte Carlo, γ = {exact(loaded.gamma)}"
        subtitle = f"{world.title}, state {state}: {job}"
        exports.figure_menu(
            figure, choices.measure, title, subtitle, loaded.gamma, "first-and-every"
        )
    _table(runs, n)


def _table(runs: pd.DataFrame, n: int) -> None:
    counted = runs.xs("First-visit")["runs"]
    after = [k for k in counted.index[counted > 0] if k in (*_IN_THE_TABLE, n)]
    columns = {"Episodes": [f"{k:,}" for k in after], "Runs": [f"{counted[k]:,}" for k in after]}
    for key, heading in ("mean", "Mean"), ("mse", "MSE"):
        for method, visits in MONTE_CARLO.items():
            values = runs.xs(method)[key][after].to_numpy()
            columns[f"{heading}, {visits} visit"] = in_full(values, largest(values))
    rows = list(zip(*columns.values(), strict=True))
    tables.show(list(columns), rows, "The runs' mean estimates and errors", text_columns=0)

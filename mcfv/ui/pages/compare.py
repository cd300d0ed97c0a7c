"""The Compare page. Each view answers one question, with a chart and a sentence."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mcfv import experiments
from mcfv.arithmetic import number
from mcfv.charts.comparisons import MEASURES, gamma_chart, methods_chart, repeats_chart
from mcfv.charts.lines import Figure
from mcfv.estimation import most_visited
from mcfv.ui.panels import controls
from mcfv.ui.panels.values import MOST_ROWS_SENT
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import chart, number_column, px, say, table, zoom
from mcfv.ui.state import data
from mcfv.ui.state.compare import MOST_REPEATS, MOST_RUN_EPISODES
from mcfv.ui.state.view import View, current

_QUESTIONS = {
    "gamma": "What does γ do?",
    "methods": "First-visit, every-visit or TD(0)?",
    "bias": "Is it unbiased, and how fast does it converge?",
}


def page() -> None:
    view = current()
    loaded = data.get(view)
    if loaded is None:
        return
    _tabs("Question", _QUESTIONS, **bound(view.compare, "question"))
    {"gamma": _gamma, "methods": _methods, "bias": _bias}[view.compare.question](view, loaded)


def _gamma(view: View, loaded: data.Data) -> None:
    with controls.row():
        controls.gamma(view, loaded.gamma)
        st.toggle("Every visit", **bound(view, "every"))
        states = controls.states(view, loaded.episodes)
    result = loaded.estimate(view)
    sweep = cached(
        "Trying each γ",
        (loaded.key, tuple(states), result.visits),
        partial(experiments.values_by_gamma, loaded.episodes, states, result.visits),
        _size,
    )
    _answer(*gamma_chart(sweep, result, zoom()))
    say("Point at the chart to read off the values.", "small")


def _methods(view: View, loaded: data.Data) -> None:
    with controls.row():
        controls.gamma(view, loaded.gamma)
        state = _state(view, loaded)
        st.number_input(
            "TD step size α",
            0.0,
            1.0,
            step=0.05,
            format="%g",
            width=px(140),
            **bound(view.compare, "alpha"),
        )
        st.toggle("Log axis", **bound(view, "log"))
        if loaded.world:
            st.toggle("RMS error", **bound(view.compare, "errors"))
    settings = loaded.gamma, view.compare.alpha, state
    compared = cached(
        "Running the three methods",
        (loaded.key, settings),
        partial(experiments.compare_methods, loaded.episodes, *settings, loaded.world),
        lambda compared: _size(compared.final),
    )
    errors = view.compare.errors and loaded.world is not None
    _answer(*methods_chart(compared, state, errors, view.log, zoom()))
    final = compared.final
    st.dataframe(
        final.rename_axis("State").reset_index(),
        hide_index=True,
        placeholder="not found",
        lazy=len(final) > MOST_ROWS_SENT,
        column_config={name: number_column(final[name]) for name in final.columns},
        alt="Each method's values after all the episodes",
    )
    say(
        "Values after all the episodes. TD(0) starts from 0 and updates at each step. Batch TD(0) "
        "is where it would settle, with a small α, if these episodes were replayed for ever.",
        "small",
    )


def _bias(view: View, loaded: data.Data) -> None:
    world = loaded.world
    if world is None:
        st.info("This repeats a simulation many times, so it needs a world with known values.")
        st.button("Try it on the loop world", type="primary", on_click=_use_loop, args=[view])
        return
    with controls.row():
        controls.gamma(view, loaded.gamma)
        state = _state(view, loaded)
        box = partial(st.number_input, width=px(140))
        box(
            "Episodes in a run",
            2,
            MOST_RUN_EPISODES,
            step=10,
            **bound(view.compare, "run_episodes"),
        )
        box("Runs", 10, MOST_REPEATS, step=1000, **bound(view.compare, "repeats"))
    repeats = min(view.compare.repeats, experiments.most_repeats(world, view.compare.run_episodes))
    settings = loaded.gamma, state, view.compare.run_episodes, repeats, view.seed
    runs = cached(
        "Repeating the experiment",
        (world.key, settings),
        partial(experiments.repeat_experiment, world, *settings),
        _size,
    )
    _tabs("Show", MEASURES, **bound(view.compare, "measure"))
    _answer(
        *repeats_chart(
            runs, state, world.true_values(loaded.gamma)[state], view.compare.measure, zoom()
        )
    )
    legend = {
        "spread": "Lines are the mean estimate, and bands hold the middle 90% of the runs.",
        "bias": "Bias is the mean estimate minus the true value. Bands are its 95% margin.",
        "mse": "The mean of (estimate − true value)².",
    }[view.compare.measure]
    is_capped = repeats < view.compare.repeats
    capped = ", the most that one visitor may run at this length" if is_capped else ""
    say(f"{legend} From {repeats:,} runs{capped}. A run counts once it has met the state.", "small")
    first, every = (runs.xs(method) for method in experiments.MONTE_CARLO)
    rows = [
        (
            f"{n:,}",
            f"{first['runs'][n]:,}",
            *(number(m[c][n]) for c in ("mean", "mse") for m in (first, every)),
        )
        for n in first.index[first["runs"] > 0]
        if n in (1, 2, 3, 5, 10, 20, first.index[-1])
    ]
    header = "Episodes", "Runs", "First-visit mean", "Every-visit mean"
    table((*header, "First-visit MSE", "Every-visit MSE"), rows)


def _tabs(label: str, titles: Mapping[Any, str], **binding: Any) -> None:
    st.segmented_control(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **binding,
    )


def _use_loop(view: View) -> None:
    view.switch_to("world")
    view.world = "loop"


def _state(view: View, loaded: data.Data) -> str:
    """The focused state, with a control for choosing another."""
    episodes = loaded.episodes
    state = view.place.focus or episodes.labels[most_visited(episodes)[0]]
    if not view.place.focus and loaded.world and episodes.has(loaded.world.featured):
        state = loaded.world.featured
    controls.one_state(
        episodes, "State", state, partial(setattr, view.place, "focus"), width=px(150)
    )
    return state


def _answer(sentence: str, figure: Figure) -> None:
    say(sentence, "strong")
    chart(figure)


def _size(frame: pd.DataFrame) -> int:
    return int(frame.memory_usage(deep=True).sum())

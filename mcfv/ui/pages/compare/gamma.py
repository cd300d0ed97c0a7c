"""What does γ do? Each state's value at every discount."""

from functools import partial

import streamlit as st

from mcfv.arithmetic import exact
from mcfv.charts.comparisons import gamma_chart, with_own_gamma
from mcfv.charts.palette import colours_of
from mcfv.charts.pictures import coverage
from mcfv.charts.text import in_full, largest
from mcfv.experiments import values_by_gamma
from mcfv.ui.pages.compare import frame
from mcfv.ui.panels import controls, exports, tables
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import fill_height, zoom
from mcfv.ui.state.data import Data
from mcfv.ui.state.view import View

_IN_THE_TABLE = 0.0, 0.5, 0.9, 0.99, 1.0


def show(view: View, loaded: Data) -> None:
    row = controls.row()
    with row:
        controls.gamma(view, loaded.gamma)
        st.toggle("Every visit", **bound(view, "every"))
        states = controls.states(view, loaded.episodes)
    result = loaded.estimate(view)
    sweep = cached(
        "Trying each γ",
        (loaded.key, tuple(states), result.visits),
        partial(values_by_gamma, loaded.episodes, states, result.visits),
        frame.size,
    )
    sweep = with_own_gamma(sweep, result)
    sentence, figure = gamma_chart(sweep, result, zoom(), fill_height())
    frame.answer(sentence, figure)
    frame.cut_off_note(loaded, result.visits)
    if view.present:
        return

    with row:
        title = f"{result.visits.title()}-visit Monte Carlo, γ from 0 to 1"
        exports.figure_menu(
            figure, "discount", title, coverage(result), result.gamma, result.visits
        )
    values = sweep.loc[sorted({*_IN_THE_TABLE, result.gamma})]
    size = largest(values.to_numpy().ravel())
    header = ["State", *(f"γ\u00a0=\u00a0{exact(gamma)}" for gamma in values.index)]
    rows = [[state, *in_full(values[state].to_numpy(), size)] for state in states]
    colours = colours_of(loaded.episodes, states)
    st.html(tables.html(header, rows, "Each state's value at several γ", colours=colours))

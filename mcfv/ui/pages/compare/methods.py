"""First-visit, every-visit or TD(0)? The three methods on the same episodes."""

from collections import Counter
from functools import partial

import streamlit as st

from mcfv.arithmetic import exact
from mcfv.basics.rounding import number
from mcfv.charts.comparisons import methods_chart
from mcfv.charts.text import largest
from mcfv.episodes import Episodes, count
from mcfv.experiments import compare_methods
from mcfv.ui.pages.compare import frame
from mcfv.ui.panels import by_state, controls, exports
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import fill_height, px, say, zoom
from mcfv.ui.state.data import Data
from mcfv.ui.state.view import View

_MOST_STEPS_LISTED = 12


def show(view: View, loaded: Data) -> None:
    choices, row = view.compare, controls.row()
    with row:
        controls.gamma(view, loaded.gamma)
        state = frame.state(view, loaded)
        with st.popover("Step size and start", key="learning"):
            alpha = bound(choices, "alpha")
            st.number_input(
                "TD step size α", 0.0, 1.0, step=0.05, format="%g", width=px(160), **alpha
            )
            frame.starting_value(view)
            st.toggle("Constant-α Monte Carlo", **bound(choices, "constant"))
        if not view.present:
            st.toggle("Log axis", **bound(view, "log"))
        if loaded.world:
            st.toggle("RMS error", **bound(choices, "errors"))
    settings = loaded.gamma, choices.alpha, state, loaded.world
    compared = cached(
        "Running the three methods",
        (loaded.key, loaded.gamma, choices.alpha, state, view.start, choices.constant),
        partial(
            compare_methods,
            loaded.episodes,
            *settings,
            initial=view.start,
            constant=choices.constant,
        ),
        lambda compared: frame.size(compared.final),
    )
    errors = choices.errors and loaded.world is not None
    sentence, figure = methods_chart(compared, state, errors, view.log, zoom(), fill_height())
    learners = "Each method" if choices.constant else "TD(0)"
    how = f"{learners} starts from {number(view.start)} and takes steps of α = {choices.alpha:g}."
    luck = " This is one run: “Which learns faster?” averages many." if errors else ""
    _list_if_few(loaded.episodes, ";   " if view.present else "\n")
    frame.answer(sentence, figure, how + luck)
    frame.cut_off_note(loaded, "first")
    if view.present:
        return

    with row:
        title = f"Monte Carlo and TD(0), γ = {exact(loaded.gamma)}"
        subject = "" if errors else f"State {state}. "
        subtitle = f"{subject}From {count(len(loaded.episodes), 'episode')}. {how}"
        exports.figure_menu(figure, "methods", title, subtitle, loaded.gamma, "first-and-every")
    final = compared.final
    size = largest(final.to_numpy().ravel())
    columns = [by_state.numbers(c, final[c], size=size, missing="not found") for c in final.columns]
    by_state.show(final.index, columns, view.place.browse, "Each method's final values")
    say(
        "Values after all the episodes. Batch TD(0) is where TD(0) would settle, with a small α, "
        "if these episodes were replayed for ever.",
        "small",
    )


def _list_if_few(episodes: Episodes, between: str) -> None:
    if episodes.n_steps <= _MOST_STEPS_LISTED:
        chains = Counter(episodes.chain(i + 1, _MOST_STEPS_LISTED) for i in range(len(episodes)))
        listed = (f"{count(n, 'episode')} of {chain}" for chain, n in chains.items())
        say(between.join(listed), "episodes")

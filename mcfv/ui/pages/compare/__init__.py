"""The Compare page. Each view answers one question, with a chart and a sentence."""

import streamlit as st

from mcfv.ui.pages.compare import bias, frame, gamma, methods, runs
from mcfv.ui.panels import controls
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.state import data
from mcfv.ui.state.compare import QUESTIONS
from mcfv.ui.state.view import current

_VIEWS = {"gamma": gamma.show, "methods": methods.show, "runs": runs.show, "bias": bias.show}


def page() -> None:
    view = current()
    loaded = data.get(view)
    if loaded is None:
        return
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        frame.tabs("Question", QUESTIONS, **bound(view.compare, "question"))
        if view.present and loaded.world and view.compare.question != "bias":
            controls.more_episodes(view, loaded.world)
    _VIEWS[view.compare.question](view, loaded)

"""The menu that downloads a question sheet and a solution sheet."""

import streamlit as st

from mcfv.episodes import EpisodeError
from mcfv.practice import LEVELS, MAX_PROBLEMS, Handout, Problem, level_handout, own_handout
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.display import say
from mcfv.ui.state.view import View
from mcfv.worlds import MAX_SEED

_CONTENTS = {0: "The problem in view"} | {n: f"Level {n}: {LEVELS[n].title}" for n in LEVELS}


def menu(view: View, problem: Problem, app: str) -> None:
    """`app` is where the sheets' links lead."""
    popover = st.popover("Handout", key="handout", on_change="rerun")
    if not popover.open:
        return
    with popover:
        _choose(view)
        try:
            with st.spinner("Drawing problems…"):
                handout = _handout(view, problem, app)
        except EpisodeError as error:
            say(str(error), "notice")
            return
        with st.container(horizontal=True):
            for label, sheet in ("Questions", handout.questions), ("Solutions", handout.solutions):
                st.download_button(
                    label,
                    sheet.html,
                    sheet.file_name,
                    "text/html",
                    on_click="ignore",
                    icon=":material/download:",
                )
        st.caption("Open each file in a browser to print it.")


def _choose(view: View) -> None:
    practice = view.practice
    st.selectbox(
        "On the sheet",
        list(_CONTENTS),
        format_func=_CONTENTS.__getitem__,
        **bound(practice, "handout_level"),
    )
    if practice.handout_level:
        # A typed number would not yet be in the sheet that the next click downloads.
        st.slider("How many problems", 1, MAX_PROBLEMS, **bound(practice, "handout_count"))
        st.caption(f"They are numbered from {_first_number(view)}. New problem gives others.")


def _first_number(view: View) -> int:
    return min(view.practice.problem or 1, MAX_SEED - MAX_PROBLEMS)


def _handout(view: View, problem: Problem, app: str) -> Handout:
    practice = view.practice
    if level := practice.handout_level:
        return level_handout(level, practice.handout_count, _first_number(view), app, view.notation)
    if problem.level is None or problem.number is None:
        return own_handout(problem, app, view.notation)
    return level_handout(problem.level, 1, problem.number, app, view.notation)

"""The Learn page: the method from nothing, in a few short steps on one story."""

from functools import partial

import streamlit as st

from mcfv.ui.lessons import steps
from mcfv.ui.plumbing.display import asset
from mcfv.ui.state.learn import LESSONS, all_answers, start_again
from mcfv.ui.state.view import View, current, page_named


def page() -> None:
    view = current()
    lesson = view.lesson
    title, teach = list(steps.STEPS.items())[lesson - 1]
    st.html(f"<style>{asset('lessons/learn.css')}</style>")
    with st.container(key="learn"):
        _contents(view)
        st.subheader(f"{lesson}. {title}", anchor=False)
        with st.container(key="lesson"):
            is_done = teach(view)
        with st.container(key="learn-onward", horizontal=True, gap="xsmall"):
            if lesson < LESSONS:
                _next(view, is_done)
            else:
                _leave(view, is_done)
        if lesson > 1:  # the first has them in its text
            steps.rules()
        if all_answers():
            st.button("Clear my answers and start again", type="tertiary", on_click=start_again)
    scroll = st.components.v2.component("mcfv_scroll", js=asset("lessons/scroll.js"))
    scroll(key="learn-scroll", data={"lesson": lesson, "progress": repr(all_answers())})


def _contents(view: View) -> None:
    with st.container(key="learn-steps", horizontal=True, gap="xsmall", wrap=False):
        for lesson in range(1, LESSONS + 1):
            st.button(
                str(lesson),
                type="primary" if lesson == view.lesson else "secondary",
                width="stretch",
                on_click=partial(setattr, view, "lesson", lesson),
            )


def _next(view: View, is_done: bool) -> None:
    lesson = view.lesson
    following = list(steps.STEPS)[lesson].lower()
    st.button(
        f"Next: {following}" if is_done else "Skip ahead ›",
        type="primary" if is_done else "tertiary",
        width="stretch" if is_done else "content",
        on_click=partial(setattr, view, "lesson", lesson + 1),
    )


def _leave(view: View, is_done: bool) -> None:
    if st.button("Solve a problem", type="primary" if is_done else "secondary", width="stretch"):
        view.practice.level, view.practice.problem = 3, 1
        st.switch_page(page_named("practice"))
    if st.button("Use my own episodes", "to-sidebar", width="stretch"):  # tab.js opens the sidebar
        view.switch_to("paste")
        st.switch_page(page_named("explore"))

"""The ways in which a lesson asks, and replies."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from html import escape

import streamlit as st

from mcfv.practice import Task
from mcfv.ui.lessons import story
from mcfv.ui.state.learn import Learn, Reply


def options(question: str, labels: Iterable[str], choose: Callable[[str], None]) -> None:
    """A question with a button for each answer."""
    st.markdown(f"**{question}**")
    with st.container(horizontal=True, gap="xsmall"):
        for label in labels:
            st.button(label, on_click=choose, args=[label], width="stretch")


def choice(learn: Learn, name: str, question: str, replies: Mapping[str, Reply]) -> bool:
    """Ask until an answer's reply settles the question. Returns whether one has."""
    options(question, replies, lambda label: learn.replies.update({name: replies[label]}))
    reply(learn.replies.get(name))
    return learn.is_settled(name)


def number(learn: Learn, task: Task, name: str, question: str, working: str, hint: str) -> None:
    """Ask for a return or a value. After a wrong try, the learner may ask to be shown."""
    store = partial(learn.replies.__setitem__, name)
    box = f"learn-{task}"  # one box for a run of questions, so that a phone's keyboard stays up

    def check() -> None:
        if text := st.session_state[box].strip():
            store(story.check(task, name, text, working, hint))

    st.markdown(f"**{question}**")
    with (
        st.form(f"{box}-form", clear_on_submit=True, border=False),
        st.container(horizontal=True, gap="xsmall"),
    ):
        st.text_input(
            "Your answer",
            key=box,
            max_chars=40,
            placeholder="Type a number",
            autocomplete="off",
            label_visibility="collapsed",
        )
        st.form_submit_button("Check", type="primary", on_click=check)
    if name in learn.replies:
        reply(learn.replies[name])
        st.button("Show me", on_click=store, args=[Reply(working, settled=True)])


def reply(said: Reply | None) -> None:
    """Show a reply, if there is one. Either way it takes one place, so nothing is drawn anew."""
    if said is None:
        st.empty()
        return
    style = "settled" if said.settled else "again"
    st.html(f'<div class="mcfv-reply {style}" role="status">{escape(said.text)}</div>')

"""The ways in which a lesson asks, and replies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape

import streamlit as st

from mcfv.practice import Task
from mcfv.ui.lessons import story
from mcfv.ui.lessons.story import Reply
from mcfv.ui.state.learn import answer_to, keep

_SHOW_ME = "Show me"


def options(name: str, question: str, labels: Iterable[str]) -> None:
    """A question with a button for each answer."""
    st.markdown(f"**{question}**")
    with st.container(horizontal=True, gap="xsmall"):
        for label in labels:
            st.button(label, on_click=keep, args=[name, label], width="stretch")


def choice(name: str, question: str, replies: Mapping[str, Reply]) -> bool:
    """Ask, and reply to the latest answer. Returns whether it settles the question."""
    options(name, question, replies)
    said = replies.get(answer_to(name))
    reply(said)
    return said is not None and said.settled


@dataclass(frozen=True)
class Calculation:
    """A return or a value to be typed. After a wrong try, the learner may ask to be shown."""

    task: Task
    name: str
    question: str
    working: str
    hint: str

    def marked(self) -> Reply | None:
        answer = answer_to(self.name)
        if answer == _SHOW_ME:
            return Reply(self.working, settled=True)
        if answer:
            return story.check(self.task, self.name, answer, self.working, self.hint)
        return None

    def is_settled(self) -> bool:
        said = self.marked()
        return said is not None and said.settled

    def ask(self) -> None:
        box = f"learn-{self.task}"  # one for a run of questions, so a phone's keyboard stays up

        def check() -> None:
            if text := st.session_state[box].strip():
                keep(self.name, text)

        st.markdown(f"**{self.question}**")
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
        if said := self.marked():
            reply(said)
            st.button(_SHOW_ME, on_click=keep, args=[self.name, _SHOW_ME])


def reply(said: Reply | None) -> None:
    """Show a reply, if there is one. Either way it takes one place, so nothing is drawn anew."""
    if said is None:
        st.empty()
        return
    style = "settled" if said.settled else "again"
    st.html(f'<div class="mcfv-reply {style}" role="status">{escape(said.text)}</div>')

"""The verdict on an answer: each number as it was understood, and the mistake behind it."""

from collections.abc import Hashable
from functools import partial
from html import escape

import streamlit as st

from mcfv.arithmetic import exact
from mcfv.episodes import Progress, count
from mcfv.practice import AnswerError, Finding, Problem, Verdict
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import say
from mcfv.ui.state.view import View

_MOST_MARKS = 60
_BYTES_A_CHARACTER = 30  # of an answer, once it has become marks
_SIGNS = {"right": "✓", "close": "≈", "wrong": "✗"}
_BOXES = {"right": st.success, "partial": st.info, "close": st.warning, "wrong": st.warning}
_SCROLL_TO_VERDICT = """export default ({ parentElement }) => {
  const verdict = parentElement.closest(".st-key-verdict");
  requestAnimationFrame(() => verdict.scrollIntoView({ block: "nearest" }));
}"""


def show(view: View, problem: Problem, key: Hashable, answer: str) -> Verdict | None:
    """Mark an answer to the problem that the key stands for. None if it can't be read."""
    check = partial(_check, problem, answer)
    verdict = cached("Checking", (key, answer), check, lambda _: _BYTES_A_CHARACTER * len(answer))
    with st.container(key="verdict", gap="xsmall"):
        if isinstance(verdict, str):
            say(verdict, "notice")
        else:
            _BOXES[verdict.status](verdict.headline)
            _marks(verdict)
            _explain(verdict, hash((key, answer)))
            _offer(view, problem, verdict)
        # The script runs for each new answer. On a phone, the verdict may be below the screen.
        scroll = st.components.v2.component(
            "mcfv_verdict", js=_SCROLL_TO_VERDICT, isolate_styles=False
        )
        scroll(key=f"scroll-{hash(answer)}")
    return None if isinstance(verdict, str) else verdict


def _check(problem: Problem, answer: str, progress: Progress) -> Verdict | str:
    try:
        return problem.check(answer, progress)
    except AnswerError as error:
        return str(error)


def _marks(verdict: Verdict) -> None:
    marks = verdict.marks_shown(_MOST_MARKS)
    items = "".join(
        f'<li class="{mark.status}">{escape(mark.name)} = {escape(mark.typed)} '
        f"<b>{_SIGNS[mark.status]} {mark.status}</b></li>"
        for mark in marks
    )
    st.html(f'<ul class="mcfv-marks" aria-label="Your answer, as it was read">{items}</ul>')
    if len(marks) < len(verdict.marks):
        say(f"These are {len(marks)}, with any wrong ones first. In all: {verdict.tally}.", "small")


def _explain(verdict: Verdict, key: int) -> None:
    if verdict.mistakes:
        first, *others = verdict.mistakes
        _finding(first)
        with st.container(horizontal=True):  # the keys make another answer switch these off
            wants_right = st.toggle("What should happen", key=f"right-{key}")
            label = f"{count(len(others), 'other mistake')} would fit"
            wants_others = others and st.toggle(label, key=f"others-{key}")
        if wants_right:
            say(f"{first.place}: {first.right}.")
        if wants_others:
            for finding in others:
                _finding(finding)
    elif verdict.status == "wrong" and verdict.other_gamma is None:
        say("Take a hint, or compare the worked solution with yours, a line at a time.")
    for note in verdict.notes:
        say(note, "small")


def _finding(finding: Finding) -> None:
    say(finding.title, "strong")
    say(f"{finding.explanation}\n{finding.in_action}")


def _offer(view: View, problem: Problem, verdict: Verdict) -> None:
    if verdict.other_gamma is not None and problem.level is None:
        use = partial(setattr, view.place, "gamma", verdict.other_gamma)
        st.button(f"Use γ = {exact(verdict.other_gamma)}", on_click=use)
    if verdict.untested:
        harder = partial(view.practice.new_problem, 4 if problem.task == "every" else 3)
        st.button("Try a problem that tells them apart", on_click=harder)

"""The Practice page: check an answer, on the current episodes or on a new problem."""

import secrets
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from mcfv import practice
from mcfv.arithmetic import exact
from mcfv.episodes import Episodes, count
from mcfv.practice import LEVELS, TASKS, Finding, Task, Verdict
from mcfv.ui.panels import controls
from mcfv.ui.plumbing import tab
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.display import px, say, table
from mcfv.ui.state import data
from mcfv.ui.state.view import View, current

_MOST_EPISODES_LISTED = 8
_MOST_STEPS_LISTED = 25
_MOST_MARKS = 200
_MARKS = {"right": "✓ right", "close": "≈ close, but not right", "wrong": "✗ wrong"}


@dataclass(frozen=True)
class _Question:
    episodes: Episodes
    key: Hashable
    gamma: float
    task: Task
    episode: int = 1

    @property
    def asked_about(self) -> Episodes:
        return self.episodes.only(self.episode) if self.task == "returns" else self.episodes


def page() -> None:
    view = current()
    _heading(view)
    seed = view.practice.problem
    with st.container():
        question = _own_question(view) if seed is None else _problem(view, seed)
    if question is None:
        return
    left, right = st.container(key="results").columns(2, gap="medium")
    with left:
        _list_episodes(question)
    with right.container(gap="xsmall"):
        example = "G0 = 4.45, G1 = 1.61" if question.task == "returns" else "A = 1.25, B = 2/3"
        answer = tab.text_area(
            view.texts,
            view.practice.answer_name,
            "Your answer, to two decimals or more",
            placeholder=f"Such as {example}. Or paste your program's output.",
            height=px(96),
        )
        st.button("Check my answer", type="primary")  # leaving the box is what sends its text
        if answer.strip():
            _check(view, question, answer)
    _solution(question)


def _heading(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title = (
            "Check my answer"
            if view.practice.problem is None
            else f"Problem {view.practice.problem}"
        )
        st.subheader(title, anchor=False)
        if view.practice.problem is not None:
            st.button("Back to my episodes", type="tertiary", on_click=view.practice.leave_problem)
            st.selectbox(
                "Problem level",
                list(LEVELS),
                format_func=lambda level: f"Level {level}: {LEVELS[level].title}",
                label_visibility="collapsed",
                width=px(220),
                **bound(view.practice, "level", then=partial(_new_problem, view)),
            )
        st.button("New problem", on_click=_new_problem, args=[view])


def _new_problem(view: View, level: int | None = None) -> None:
    view.practice.problem = secrets.randbelow(100_000)
    view.practice.level = level or view.practice.level


def _problem(view: View, seed: int) -> _Question:
    level = LEVELS[view.practice.level]
    say(f"With γ = {exact(level.gamma)}, {level.question}", "strong")
    say("This page's link gives anyone the same problem.", "small")
    episodes = practice.make_problem(view.practice.level, seed)
    return _Question(episodes, (view.practice.level, seed), level.gamma, level.task)


def _own_question(view: View) -> _Question | None:
    loaded = data.get(view)
    if loaded is None:
        return None
    with controls.row():
        st.selectbox(
            "I am computing",
            list(TASKS),
            format_func=TASKS.__getitem__,
            width=px(220),
            **bound(view.practice, "task"),
        )
        if view.practice.task == "returns":
            controls.episode(view, loaded.episodes)
        controls.gamma(view, loaded.gamma)
    episode = view.place.episode if view.practice.task == "returns" else 1
    return _Question(loaded.episodes, loaded.key, loaded.gamma, view.practice.task, episode)


def _list_episodes(question: _Question) -> None:
    episodes = question.episodes
    numbers = range(1, min(len(episodes), _MOST_EPISODES_LISTED) + 1)
    lines = [
        f"{number}.  {practice.chain(episodes, number, _MOST_STEPS_LISTED)}"
        for number in ([question.episode] if question.task == "returns" else numbers)
    ]
    if question.task != "returns" and len(episodes) > len(numbers):
        lines.append(f"… and {count(len(episodes) - len(numbers), 'more episode')}")
    say("\n".join(lines), "episodes")
    say("The number after a state is the reward for leaving it. Steps count from 0.", "small")


def _check(view: View, question: _Question, answer: str) -> None:
    try:
        with st.spinner("Checking…"):
            verdict = practice.diagnose(
                question.episodes, question.gamma, answer, question.task, question.episode
            )
    except practice.AnswerError as error:
        say(str(error), "notice")
        return
    (st.success if verdict.correct else st.warning)(verdict.headline)
    if verdict.other_gamma is not None and view.practice.problem is None:
        use = partial(setattr, view.place, "gamma", verdict.other_gamma)
        st.button(f"Use γ = {exact(verdict.other_gamma)}", on_click=use)
    marks = verdict.marks
    if len(marks) > _MOST_MARKS:
        say(f"{_MOST_MARKS} of your {len(marks):,} values, starting with any wrong ones:", "small")
        marks = tuple(sorted(marks, key=lambda mark: mark.status == "right"))[:_MOST_MARKS]
    name = "Return" if question.task == "returns" else "State"
    table((name, "You gave", "Mark"), [(m.name, m.typed, _MARKS[m.status]) for m in marks])
    _explain(view, verdict)


def _explain(view: View, verdict: Verdict) -> None:
    if verdict.mistakes:
        _finding(verdict.mistakes[0])
    elif not verdict.correct and verdict.other_gamma is None:
        say("Open the worked solution below and compare it with yours, a line at a time.")
    if others := verdict.mistakes[1:]:
        with st.expander(f"{count(len(others), 'other mistake')} would give the same numbers"):
            for finding in others:
                _finding(finding)
    for note in verdict.notes:
        say(note)
    if verdict.untested:
        st.button("Try a problem that tells them apart", on_click=_new_problem, args=[view, 3])


def _finding(finding: Finding) -> None:
    say(finding.title, "strong")
    say(f"{finding.explanation}\nIt first shows here: {finding.place}.")
    table(("The right way", "With this mistake"), [(finding.right, finding.mistaken)])


def _solution(question: _Question) -> None:
    # Each question has its own key, so the next one's solution starts hidden.
    key = f"solution-{hash((question.key, question.task, question.episode))}"
    expander = st.expander("Show the worked solution", key=key, on_change="rerun")
    if not expander.open:
        return
    episodes, gamma, task = question.asked_about, question.gamma, question.task
    with expander:
        if episodes.n_steps > practice.MAX_SOLUTION_STEPS:
            say(
                f"Solutions are written out for up to {practice.MAX_SOLUTION_STEPS} steps. "
                "Here are the right numbers, and the Explore page shows the arithmetic of any step."
            )
            result = practice.estimate_for(episodes, gamma, task)
            answer = result.steps()[["state", "return"]] if task == "returns" else result.values
            st.dataframe(answer, alt="The right answer")
            return
        handout = practice.solution_markdown(episodes, gamma, task)
        st.download_button(
            "Download as Markdown", handout, "solution.md", "text/markdown", on_click="ignore"
        )
        for section in practice.worked_solution(episodes, gamma, task):
            say(section.title, "strong")
            if section.text:
                say(section.text)
            table(section.header, section.rows)

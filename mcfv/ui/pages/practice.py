"""The Practice page: a numbered problem, or a question about the sidebar's episodes."""

from collections.abc import Hashable
from contextlib import AbstractContextManager
from functools import partial

import streamlit as st

from mcfv.episodes import count
from mcfv.practice import HOW_TO_CHECK, LEVELS, TASKS, Problem, Verdict, hints_for
from mcfv.practice.links import LOCAL_APP
from mcfv.ui.panels import about, controls, handouts, marking, solution
from mcfv.ui.plumbing import tab
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.display import asset, px, say
from mcfv.ui.state import data
from mcfv.ui.state.parameters import checksum
from mcfv.ui.state.samples import SAMPLES
from mcfv.ui.state.view import View, current

_MOST_EPISODES_LISTED = 8
_MOST_STEPS_LISTED = 25
_MOST_CHARACTERS_BY_HAND = 1_000
_ASKS_ABOUT_EPISODES = {"source", "sample", "episodes", "moves", "world", "task", "gamma"}
"""The parameters that make a link a question about the sidebar's episodes."""


def page() -> None:
    view = current()
    if _should_open_on_a_problem(view):
        view.practice.problem, view.link_is_new = 1, False
        st.rerun()  # the sidebar has been drawn for its own episodes
    st.html(f"<style>{asset('pages/practice.css')}</style>")
    heading = st.container(horizontal=True, vertical_alignment="center", key="practice-heading")
    with heading:
        _heading(view)
    with st.container():
        asked = _question(view, heading)
    if asked is None:
        return
    problem, key = asked
    if not view.present:
        with heading:
            handouts.menu(view, problem, _app_address())

    is_large = view.present and problem.level is not None
    left, right = st.container(key="practice").columns([6, 5] if is_large else 2, gap="medium")
    with left.container(gap="xsmall", key="large" if is_large else None):
        _show_problem(problem)
        hint_place = st.container()
    with right.container(gap="xsmall"):
        answer = _answer_box(view, problem)
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Check my answer", type="primary", on_click=_hand_in, args=[view])
            wants_hint = st.button("Hint")
        is_handed_in = answer.strip() and view.texts[_receipt(view)] == checksum(answer)
        verdict = marking.show(view, problem, key, answer) if is_handed_in else None
    with hint_place:
        _hint(view, problem, key, verdict, wants_hint)
    with heading:
        _count_solved(view, problem, verdict)

    below = left if view.present else st.container()  # a slide has no room under the verdict
    with below.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="more"):
        wants_solution = solution.switch(key)
        if problem.level and (link := problem.explore_link(_app_address(), view.notation)):
            link += "&present=1" if view.present else ""
            st.link_button("Open in Explore", link, icon=":material/open_in_new:")
        if not view.present:
            _how_to_check_a_function()
            with st.popover("Notation"):
                about.choose_notation(view, "For hints, solutions and handouts")
    if wants_solution:
        solution.show(problem, view.notation)


def _should_open_on_a_problem(view: View) -> bool:
    """Whether nothing has been asked for, and the sidebar has nothing to do by hand or check."""
    if view.practice.problem is not None or view.practice.prefers_episodes:
        return False
    if _ASKS_ABOUT_EPISODES.intersection(st.query_params):
        return False
    if view.texts["answer"].strip() and not view.link_is_new:
        return False
    if view.source == "sample":
        return len(SAMPLES[view.sample].text) > _MOST_CHARACTERS_BY_HAND
    return view.source == "world"


def _app_address() -> str:
    """The app's address as the browser has it, which is the public one behind a proxy."""
    return (st.context.url or LOCAL_APP).rstrip("/").removesuffix("/practice")


def _heading(view: View) -> None:
    practice = view.practice
    title = "Check my answer" if practice.problem is None else f"Problem {practice.problem}"
    st.subheader(title, anchor=False, width="content")
    if practice.problem is not None:
        st.selectbox(
            "Problem level",
            list(LEVELS),
            format_func=lambda level: f"Level {level}: {LEVELS[level].title}",
            label_visibility="collapsed",
            width=px(210),
            **bound(practice, "level", then=practice.new_problem),
        )
    st.button("New problem", on_click=practice.new_problem)
    if practice.problem is not None and not view.present:
        st.button("Use my episodes", type="tertiary", on_click=practice.leave_problem)


def _question(view: View, heading: AbstractContextManager[None]) -> tuple[Problem, Hashable] | None:
    """The problem, and a key that is equal for equal problems."""
    practice = view.practice
    if practice.problem is not None:
        key = practice.level, practice.problem
        return Problem.numbered(*key), key
    loaded = data.get(view)
    if loaded is None:
        return None
    place = st.container()
    if view.present:
        with heading:
            place = st.popover("Change the question")
    with place, controls.row():
        st.selectbox(
            "I am computing",
            list(TASKS),
            format_func=TASKS.__getitem__,
            width=px(220),
            **bound(practice, "task"),
        )
        if practice.task == "returns":
            controls.episode(view, loaded.episodes)
        controls.gamma(view, loaded.gamma)
    problem = Problem.own(loaded.episodes, loaded.gamma, practice.task, view.place.episode)
    return problem, (loaded.key, problem.gamma, problem.task, problem.episode)


def _show_problem(problem: Problem) -> None:
    episodes = problem.episodes
    lines = [
        f"{problem.episode + i}.  {episodes.chain(i + 1, _MOST_STEPS_LISTED)}"
        for i in range(min(len(episodes), _MOST_EPISODES_LISTED))
    ]
    if hidden := len(episodes) - len(lines):
        lines.append(f"… and {count(hidden, 'more episode')}")
    say(problem.question, "strong")
    say("\n".join(lines), "episodes")
    say("The number after a state is the reward for leaving it. Steps count from 0.", "small")


def _answer_box(view: View, problem: Problem) -> str:
    example = "G0 = 4.45, G1 = 1.61" if problem.task == "returns" else "A = 1.25, B = 2/3"
    return tab.text_area(
        view.texts,
        view.practice.answer_name,
        "Your answer, to two decimals or more",
        then=partial(_hand_in, view),
        placeholder=f"Such as {example}. Or paste your program's output.",
        height=px(72 if view.present else 96),
    )


def _hand_in(view: View) -> None:
    """Only an answer that was sent is marked, and not one that a reload caught half typed."""
    view.texts[_receipt(view)] = checksum(view.texts[view.practice.answer_name])


def _receipt(view: View) -> str:
    return f"checked-{view.practice.answer_name}"


def _hint(
    view: View, problem: Problem, key: Hashable, verdict: Verdict | None, wants_next: bool
) -> None:
    """One more hint a click. They start again when the steps left to do change."""
    practice = view.practice
    if not (wants_next or practice.hints):
        return
    hints = hints_for(problem, verdict, view.notation)
    if practice.hints_about != (subject := (key, tuple(hints))):
        practice.hints, practice.hints_about = 0, subject
    if wants_next:
        practice.hints += 1
    lines = [f"Hint {i}: {hint}" for i, hint in enumerate(hints[: practice.hints], 1)]
    if view.present:
        lines = lines[-1:]  # a slide has no room for more
    if practice.hints > len(hints):
        lines.append("There are no more hints." if hints else "There is nothing left to do.")
    if lines:
        with st.container(key="hint"):
            say("\n".join(lines))


def _count_solved(view: View, problem: Problem, verdict: Verdict | None) -> None:
    """Each numbered problem counts once. The list is a kept text, so it outlasts a reload."""
    solved = view.texts["solved"].split()
    name = f"{problem.level}-{problem.number}"
    if problem.level and verdict and verdict.correct and name not in solved:
        view.texts["solved"] = " ".join([*solved, name])
        st.rerun()  # the tab is sent its texts at the start of a run
    if solved:
        st.badge(f"{count(len(solved), 'problem')} solved", color="green")


def _how_to_check_a_function() -> None:
    with st.popover("Test my function"):
        st.write(
            "This tests a function for **first-visit** values, in your own Python. Install mcfv "
            "there with `pip install` and the folder or git URL of its source.\n\n"
            "`my_function(episodes, gamma)` gets lists of (state, reward) pairs, and returns a "
            "dict of values. You are shown the smallest case that fails."
        )
        st.code(HOW_TO_CHECK, wrap_lines=True)

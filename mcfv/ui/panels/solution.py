"""The worked solution of a problem."""

from collections.abc import Hashable

import streamlit as st

from mcfv.arithmetic import Notation, symbol
from mcfv.basics.rounding import number
from mcfv.practice import MAX_SOLUTION_STEPS, Problem, estimate_for, worked_solution
from mcfv.ui.panels import tables
from mcfv.ui.plumbing.display import say

_MOST_ROWS = 200


def switch(key: Hashable) -> bool:
    """Each problem has its own, so the next one's solution starts hidden."""
    return st.toggle("Show the worked solution", key=f"solution-{hash(key)}")


def show(problem: Problem, notation: Notation) -> None:
    if problem.episodes.n_steps > MAX_SOLUTION_STEPS:
        _numbers_only(problem)
        return
    sections = worked_solution(problem.episodes, problem.gamma, problem.task, notation)
    say(" ".join(section.text for section in sections if section.text))
    with st.container(horizontal=True, gap="medium", key="worked"):
        for section in sections:
            with st.container(gap="xxsmall", width="content"):
                say(section.title, "strong")
                tables.show(
                    section.header, section.rows, section.title, text_columns=len(section.header)
                )


def _numbers_only(problem: Problem) -> None:
    result = estimate_for(problem.episodes, problem.gamma, problem.task)
    if problem.task == "returns":
        header, values = ("Step", "Return"), result.returns.tolist()
        names = [symbol("G", k) for k in range(min(len(values), _MOST_ROWS))]
    else:
        header, values = ("State", "Value"), result.values.tolist()
        names = list(problem.episodes.labels[:_MOST_ROWS])
    which = "right numbers" if len(values) == len(names) else f"first {len(names)} right numbers"
    say(
        f"Solutions are written out for up to {MAX_SOLUTION_STEPS} steps. Here are the {which}. "
        "The Explore page has them all, with the arithmetic of any step."
    )
    tables.show(header, list(zip(names, map(number, values), strict=False)), "The right numbers")

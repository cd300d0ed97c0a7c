"""Hints. Each sets up the next calculation, and none gives its result."""

from collections.abc import Iterator
from itertools import islice

from mcfv.arithmetic import DEFAULT_NOTATION, Notation, exact, symbol, value_of
from mcfv.basics.rounding import number
from mcfv.episodes import count
from mcfv.practice.problems import Problem
from mcfv.practice.verdict import Verdict, listed

_MOST_HINTS = 50
_MOST_RETURNS = 4


def hints_for(
    problem: Problem, verdict: Verdict | None = None, notation: Notation = DEFAULT_NOTATION
) -> list[str]:
    """The steps still to do, in order, to be given one at a time. They hold the states' names."""
    done = {mark.name for mark in verdict.marks if mark.status == "right"} if verdict else set()
    steps = _for_returns if problem.task == "returns" else _for_values
    return list(islice(steps(problem, done, notation), _MOST_HINTS))


def _for_returns(problem: Problem, done: set[str], notation: Notation) -> Iterator[str]:
    last = problem.episodes.n_steps - 1
    for k in reversed(range(last + 1)):
        name, later = symbol("G", k), symbol("G", k + 1)
        if name in done:
            continue
        if k == last:
            yield f"Start at the end. Nothing follows step {k}, so {name} = {notation.reward(k)}."
        else:
            numbers = f"{number(problem.episodes.rewards[k])} + {exact(problem.gamma)} × {later}"
            yield f"Now step {k}: {notation.one_step(k)} = {numbers}."


def _for_values(problem: Problem, done: set[str], notation: Notation) -> Iterator[str]:
    data = problem.episodes
    visits = data.first_visits if problem.task == "first" else data.every_visit
    which = "the first visit in each episode" if problem.task == "first" else "every visit"
    for code, state in enumerate(data.labels):
        if state in done:
            continue
        steps = visits.of(code)
        numbers = data.episode_of(steps[:_MOST_RETURNS]).tolist()
        places = [
            (e, int(step) - data.span(e).start) for e, step in zip(numbers, steps, strict=False)
        ]
        shown = [f"step {k} of episode {e}" for e, k in places]
        if len(steps) > len(places):
            shown.append("and so on")
        yield f"For {state}, count {which}: {listed(shown)}."
        for episode, k in places:
            yield _return_from(problem, episode, k, notation)
        yield f"{value_of(state)} is the mean of its {count(len(steps), 'return')}."


def _return_from(problem: Problem, episode: int, k: int, notation: Notation) -> str:
    last, name = int(problem.episodes.lengths[episode - 1]) - 1, symbol("G", k)
    if k == last:
        return f"In episode {episode}, nothing follows step {k}, so {name} is its reward."
    return f"In episode {episode}, work back from step {last} to {name}, with {notation.rule}."

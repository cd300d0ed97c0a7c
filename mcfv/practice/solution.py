"""A worked solution: every return, first visit and average, written out."""

import re
from dataclasses import dataclass

from mcfv.arithmetic import DEFAULT_NOTATION, Notation, mean, one_step, symbol
from mcfv.basics.rounding import number
from mcfv.episodes import Episodes
from mcfv.practice.work import Task, estimate_for

MAX_SOLUTION_STEPS = 200


@dataclass(frozen=True)
class Section:
    """A heading, a sentence and a table. Only the table's cells hold the user's text."""

    title: str
    text: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def worked_solution(
    episodes: Episodes, gamma: float, task: Task, notation: Notation = DEFAULT_NOTATION
) -> list[Section]:
    """A section for each episode's returns and, unless they are the task, one for the averages."""
    result = estimate_for(episodes, gamma, task)
    rule = f"Work from the last step back: {_unbroken(notation.rule)}, with G = 0 after the end."
    columns = 3 if task == "first" else 2
    sections = []
    for episode in range(1, len(episodes) + 1):
        rows = [
            (
                state,
                _unbroken(f"{symbol('G', k)} = {one_step(result, episode, k)} = {number(value)}"),
                "first" if first else "repeat",
            )[:columns]
            for _, k, state, _, value, first in result.steps(episode).itertuples(index=False)
        ]
        title = "Returns" if task == "returns" else f"Episode {episode}"
        header = ("State", "Return", "Visit")[:columns]
        sections.append(Section(title, rule if episode == 1 else "", header, rows))
    if task != "returns":
        which = "its first visit in each episode" if task == "first" else "all its visits"
        rows = [
            (state, _unbroken(f"{mean(result, state, MAX_SOLUTION_STEPS)} = {number(value)}"))
            for state, value in zip(episodes.labels, result.values, strict=True)
        ]
        text = f"A state's value is the mean of the returns from {which}."
        sections.append(Section("Averages", text, ("State", "Value"), rows))
    return sections


def _unbroken(equation: str) -> str:
    """The equation with no-break spaces, so that a line can end only before a term or a result."""
    return re.sub(r" (?![+−] |= [^=]*$)", "\N{NO-BREAK SPACE}", equation)

"""A worked solution: every return, first visit and average, written out."""

import re
from dataclasses import dataclass

from mcfv.arithmetic import (
    DEFAULT_NOTATION,
    Notation,
    exact,
    mean,
    number,
    one_step,
    signed,
    symbol,
)
from mcfv.episodes import Episodes
from mcfv.practice.work import TASKS, Task, estimate_for

MAX_SOLUTION_STEPS = 200


@dataclass(frozen=True)
class Section:
    """A heading, a sentence and a table. Only the table's cells hold the user's text."""

    title: str
    text: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def chain(episodes: Episodes, episode: int, most_steps: int = MAX_SOLUTION_STEPS) -> str:
    """An episode on one line: A +3 → B −4 → end."""
    span = episodes.span(episode)
    steps = range(span.start, span.stop)
    links = (
        f"{episodes.labels[episodes.codes[i]]} {signed(episodes.rewards[i])}"
        for i in steps[:most_steps]
    )
    ending = "cut off" if episodes.cut_off[episode - 1] else "end"
    return " → ".join([*links, ending if len(steps) <= most_steps else "…"])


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


def solution_markdown(episodes: Episodes, gamma: float, task: Task) -> str:
    """The question and its worked solution, as a handout."""
    lines = [
        f"# {TASKS[task]} at γ = {exact(gamma)}",
        "",
        "The number after a state is the reward received on leaving it.",
        "",
        *(f"{i}. {_code(chain(episodes, i))}" for i in range(1, len(episodes) + 1)),
    ]
    for section in worked_solution(episodes, gamma, task):
        lines += ["", f"## {section.title}", "", *([section.text, ""] if section.text else [])]
        lines += [_row(section.header), "|" + "---|" * len(section.header)]
        for row in section.rows:
            cells = zip(section.header, row, strict=True)
            lines.append(_row(tuple(_code(c) if name == "State" else c for name, c in cells)))
    return "\n".join(lines) + "\n"


def _row(cells: tuple[str, ...]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _code(text: str) -> str:
    """A code span, inside which Markdown, HTML and LaTeX stay text."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " * ("`" in text)
    return f"{fence}{pad}{' '.join(text.splitlines())}{pad}{fence}"

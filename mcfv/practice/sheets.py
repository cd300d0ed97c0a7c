"""Handouts: a sheet of questions and a sheet of solutions, as self-contained pages to print."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files

from mcfv.arithmetic import DEFAULT_NOTATION, Notation, exact, symbol, value_of
from mcfv.episodes import EpisodeError
from mcfv.practice.links import LOCAL_APP
from mcfv.practice.problems import LEVELS, Problem
from mcfv.practice.solution import MAX_SOLUTION_STEPS, Section, worked_solution

MAX_PROBLEMS = 30
_LONGEST_LINK_PRINTED = 400


@dataclass(frozen=True)
class Sheet:
    file_name: str
    html: str


@dataclass(frozen=True)
class Handout:
    questions: Sheet
    solutions: Sheet


def level_handout(
    level: int,
    count: int,
    first: int = 1,
    app: str = LOCAL_APP,
    notation: Notation = DEFAULT_NOTATION,
) -> Handout:
    """`count` problems of a level, numbered from `first`. `app` is where their links lead."""
    if not 1 <= count <= MAX_PROBLEMS:
        raise EpisodeError(f"A handout holds 1 to {MAX_PROBLEMS} problems, not {count}.")
    numbers = range(first, first + count)
    problems = [Problem.numbered(level, number) for number in numbers]
    which = f"problem-{first}" if count == 1 else f"problems-{first}-{numbers[-1]}"
    title = f"Level {level}: {LEVELS[level].title}"
    return _handout(problems, title, f"level-{level}-{which}", app, notation)


def own_handout(
    problem: Problem, app: str = LOCAL_APP, notation: Notation = DEFAULT_NOTATION
) -> Handout:
    """One problem, on an instructor's own episodes."""
    if problem.episodes.n_steps > MAX_SOLUTION_STEPS:
        raise EpisodeError(
            f"A handout holds up to {MAX_SOLUTION_STEPS} steps, and these episodes have "
            f"{problem.episodes.n_steps:,}. Use fewer or shorter episodes."
        )
    task = "returns" if problem.task == "returns" else f"{problem.task}-visit"
    name = f"own-episodes-{task}-gamma-{exact(problem.gamma)}"
    return _handout([problem], "Monte Carlo prediction", name, app, notation)


def _handout(
    problems: Sequence[Problem], title: str, name: str, app: str, notation: Notation
) -> Handout:
    def sheet(kind: str, opening: str, endings: Sequence[str]) -> Sheet:
        parts = zip(problems, endings, strict=True)
        body = "".join(_article(p, ending, p.link(app, notation)) for p, ending in parts)
        return Sheet(f"mcfv-{name}-{kind}.html", _page(f"{title} · {kind}", opening + body))

    rules = (
        "<p>The number after a state is the reward for leaving it. Steps count from 0, and "
        f'<span class="rule">{notation.rule}.</span> Give two decimals or more.</p>\n'
    )
    name_line = '<p class="name">Name <span class="blank"></span></p>\n'
    return Handout(
        sheet("questions", name_line + rules, [_blanks(problem) for problem in problems]),
        sheet("solutions", "", [_solution(problem, notation) for problem in problems]),
    )


def _page(title: str, body: str) -> str:
    style = files(__package__).joinpath("sheet.css").read_text("utf-8")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n"
        f"<h1>{escape(title)}</h1>\n{body}</html>\n"
    )


def _article(problem: Problem, ending: str, link: str | None) -> str:
    numbers = range(1, len(problem.episodes) + 1)
    chains = (problem.episodes.chain(e, MAX_SOLUTION_STEPS) for e in numbers)
    episodes = "".join(f"<li>{escape(chain)}</li>" for chain in chains)
    address = ""
    if link is not None:
        shown = link if len(link) <= _LONGEST_LINK_PRINTED else "Open this problem in the app"
        address = f'<a href="{escape(link)}">{escape(shown)}</a>'
    return (
        f"<article>\n<header><h2>{escape(problem.title)}</h2>{address}</header>\n"
        f'<p>{problem.question}</p>\n<ol start="{problem.episode}">{episodes}</ol>\n'
        f"{ending}\n</article>\n"
    )


def _blanks(problem: Problem) -> str:
    names = [value_of(state) for state in problem.episodes.labels]
    if problem.task == "returns":
        names = [symbol("G", k) for k in range(problem.episodes.n_steps)]
    blanks = "".join(f'<span>{escape(name)} = <span class="blank"></span></span>' for name in names)
    return f'<p class="answers">{blanks}</p>'


def _solution(problem: Problem, notation: Notation) -> str:
    sections = worked_solution(problem.episodes, problem.gamma, problem.task, notation)
    texts = " ".join(section.text for section in sections if section.text)
    return f'<p>{texts}</p>\n<div class="solution">{"".join(map(_table, sections))}</div>'


def _table(section: Section) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>\n"

    rows = "".join(row(cells, "td") for cells in section.rows)
    head = f"<thead>{row(section.header, 'th')}</thead>"
    return f"<table><caption>{section.title}</caption>{head}\n{rows}</table>\n"

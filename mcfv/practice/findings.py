"""Putting a fitted mistake into words, and finding the first step where it shows."""

import numpy as np

from mcfv.arithmetic import exact, value_of
from mcfv.basics.rounding import number
from mcfv.episodes import Flags, count
from mcfv.practice.search import Fit
from mcfv.practice.verdict import Finding
from mcfv.practice.work import Work


def finding(fit: Fit, right: Work, wrong: list[int]) -> Finding:
    """`wrong` holds the places of the values to account for."""
    work, data = fit.work, right.episodes
    partings = _partings(right, work, wrong)
    if partings.any():
        step = int(partings.argmax())
        sides = _at_step(work, step, right), _at_step(right, step, right)
    else:  # they have the same returns, and part over the average
        code = min(wrong)
        step = int(right.samples(code).steps[-1])
        sides = _average(work, code), _average(right, code)

    title = ", and ".join([fit.program[0].title, *(in_sentence(m.title) for m in fit.program[1:])])
    explanation = " ".join(mistake.explanation for mistake in fit.program)
    if work.step_size:
        explanation += f" Here α = {exact(work.step_size)} fits."
    names = tuple(mistake.name for mistake in fit.program)
    place = int(data.episode_of(step)), int(right.k[step])
    return Finding(names, title, explanation, *place, data.labels[data.codes[step]], *sides)


def in_sentence(title: str) -> str:
    """A title without its capital, unless it starts with a symbol such as G."""
    return title if title[:2] in ("G ", "V ") else title[0].lower() + title[1:]


def _partings(right: Work, work: Work, wrong: list[int]) -> Flags:
    """The steps at which two computations differ in a way that reaches a wrong value."""
    other_return = ~np.isclose(right.returns, work.returns, 1e-12, 0)
    if right.task == "returns":
        return other_return & np.isin(np.arange(len(other_return)), wrong)
    ours, theirs = (w.counted & np.isin(w.episodes.codes, wrong) for w in (right, work))
    other_state = right.episodes.codes != work.episodes.codes
    return np.where(ours & theirs, other_return | other_state, ours | theirs)


def _at_step(work: Work, step: int, right: Work) -> str:
    if not work.counted[step]:
        return "Not counted"
    gain, code = f"G = {number(work.returns[step])}", work.episodes.codes[step]
    if work.task == "returns":
        return gain
    if code != right.episodes.codes[step]:
        return f"{gain} joins the average of {work.episodes.labels[code]}"
    return f"{gain} joins the average"


def _average(work: Work, code: int) -> str:
    name, returns = value_of(work.episodes.labels[code]), count(work.samples(code).n, "return")
    return f"{name} = {number(work.value(code) or 0)} from {returns}"

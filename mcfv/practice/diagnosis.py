"""Marking an answer, and finding the mistakes that would have produced it."""

import math
import re
import reprlib
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mcfv.arithmetic import exact, number, symbol
from mcfv.episodes import Episodes, Floats, Pairs, as_episodes
from mcfv.practice.answers import Answer, AnswerError, Typed, read_returns, read_values
from mcfv.practice.mistakes import MISTAKES, TASKS, Mistake, Task, Work
from mcfv.reading import clean_label
from mcfv.returns import find_visits

USUAL_GAMMAS = (1.0, 0.99, 0.95, 0.9, 0.5)
_COMMON = ("last-visit", "every-visit", "first-visit", "no-discount", "discount-from-start")


@dataclass(frozen=True)
class Mark:
    name: str
    """The state, or a return's name such as G₀."""
    typed: str
    status: Literal["right", "close", "wrong"]


@dataclass(frozen=True)
class Finding:
    """A mistake that gives the answer, and the first place where it leaves the right path."""

    name: str
    title: str
    explanation: str
    episode: int
    step: int
    state: str
    right: str
    mistaken: str

    @property
    def place(self) -> str:
        return f"Episode {self.episode:,}, step {self.step:,}, in state {self.state}"


@dataclass(frozen=True)
class Verdict:
    marks: tuple[Mark, ...]
    mistakes: tuple[Finding, ...]
    """For a wrong answer, each mistake that gives all its values, commonest first."""
    other_gamma: float | None
    """For a wrong answer, a usual γ at which it would be right."""
    untested: tuple[Mistake, ...]
    """For a right answer, the common mistakes that would have given it too."""
    notes: tuple[str, ...]

    @property
    def correct(self) -> bool:
        return all(mark.status == "right" for mark in self.marks)

    @property
    def headline(self) -> str:
        """The verdict in a sentence or two, with none of the user's own text."""
        if self.correct:
            return "Right."
        if self.other_gamma is not None:
            return f"Not right at this γ, but right for γ = {exact(self.other_gamma)}."
        if self.mistakes:
            return "Not right, but a known mistake gives these numbers."
        if all(mark.status != "wrong" for mark in self.marks):
            return "Close. Keep more decimals as you work, and give at least two."
        return "Not right, and no known mistake gives these numbers."


def diagnose(
    episodes: Episodes | Pairs,
    gamma: float,
    answer: Answer,
    task: Task = "first",
    episode: int = 1,
) -> Verdict:
    """Check first-visit values, every-visit values or, with task="returns", an episode's returns.

    The answer is a dict or text such as "V[A]=6.91, V[B]=1.6", for some or all of the states.
    """
    if task not in TASKS:
        raise AnswerError(f"task must be one of {', '.join(TASKS)}, not {task!r}.")
    data = as_episodes(episodes)
    if task == "returns":
        data = data.only(episode)
        names = [symbol("G", k) for k in range(data.n_steps)]
        typed = read_returns(answer, data.n_steps)
        given, notes = _locate(typed, {str(k): k for k in range(data.n_steps)}, "step")
    else:
        names = list(data.labels)
        given, notes = _locate(read_values(answer), {s: i for i, s in enumerate(names)}, "state")

    right = Work.right(data, gamma, task)
    values = right.answer(task)
    # A value's rounding error is in proportion to the terms that it sums, which may cancel.
    noise = 1e-13 * replace(right, returns=right.returns_of(abs(data.rewards))).answer(task)

    def fits(numbers: Floats, units: float = 1) -> bool:
        # A program prints 0 for a state that it never updated, but zeros alone show nothing.
        return not np.isnan(numbers[list(given)]).all() and all(
            typed.matches(0.0 if math.isnan(numbers[i]) else numbers[i], noise[i], units)
            for i, typed in given.items()
        )

    wrong = [i for i, typed in given.items() if not typed.matches(values[i], noise[i])]
    status: dict[int, Literal["close", "wrong"]] = {
        i: "close" if given[i].is_close(values[i]) else "wrong" for i in wrong
    }
    marks = tuple(Mark(names[i], given[i].text, status.get(i, "right")) for i in sorted(given))
    possible = [mistake for mistake in MISTAKES if task in mistake.tasks]

    if wrong:
        findings = tuple(
            _finding(mistake, right, work, wrong, task, episode)
            for mistake in possible
            if fits((work := mistake.make(right)).answer(task))
        )
        gammas = (g for g in USUAL_GAMMAS if fits(Work.right(data, g, task).answer(task)))
        return Verdict(marks, findings, next(gammas, None), (), tuple(notes))

    rounded = 0.5 + 1e-6  # a correctly rounded number is within half a unit
    if not fits(values, rounded):
        notes += [
            f"It only just matches, and it is exactly what this mistake gives: {mistake.title}. "
            f"{mistake.explanation} Give more decimals to be sure."
            for mistake in possible
            if fits(mistake.make(right).answer(task), rounded)
        ][:1]
    untested = tuple(m for m in possible if m.name in _COMMON and fits(m.make(right).answer(task)))
    if untested:
        notes.append(_why_untested(right, task, untested))
    if len(given) < len(names):
        notes.append(f"You gave {len(given):,} of the {len(names):,} values.")
    return Verdict(marks, (), None, untested, tuple(notes))


def _locate(
    typed: dict[str, Typed], places: dict[str, int], noun: str
) -> tuple[dict[int, Typed], list[str]]:
    """The numbers by place in the right answer, and a note on any zeros for other names."""
    given, zeros = {}, []
    known = ", ".join(list(places)[:8]) + ", …" * (len(places) > 8)
    for name, value in typed.items():
        label = name if name in places else clean_label(re.sub(f"(?i)^{noun} ", "", name))
        place = places.get(label)
        if place is not None:
            given[place] = value
        elif value.value == 0:
            zeros.append(name)
        else:
            raise AnswerError(f"There is no {noun} {reprlib.repr(name)}. The {noun}s are {known}.")
    if not given:
        raise AnswerError(f"The answer has no value to check. The {noun}s are {known}.")
    note = (
        f"The 0 for {', '.join(zeros[:8])}{', …' * (len(zeros) > 8)} is accepted: many courses "
        f"write 0 for a terminal or unvisited {noun}, which has no estimate here."
    )
    return given, [note] if zeros else []


def _finding(
    mistake: Mistake, right: Work, work: Work, wrong: list[int], task: Task, episode: int
) -> Finding:
    """The first step at which the two computations differ in a way that reaches a wrong value."""
    data = right.episodes
    if work.divisor is not None:  # they part after the state's last return
        step = data.n_steps - 1 - int((right.counted & (data.codes == wrong[0]))[::-1].argmax())
        sides = [f"The sum is divided by {n[wrong[0]]:,}" for n in (right.n, work.divisor)]
    else:
        matters = np.isin(np.arange(data.n_steps) if task == "returns" else data.codes, wrong)
        other_return = right.counted & ~np.isclose(right.returns, work.returns, 1e-12, 0)
        step = int((matters & (other_return | (right.counted != work.counted))).argmax())
        ending = "" if task == "returns" else " joins the average"
        sides = [
            f"G = {number(w.returns[step])}{ending}" if w.counted[step] else "Not counted"
            for w in (right, work)
        ]
    where = episode if task == "returns" else int(data.episode_of(step))
    place = where, int(right.k[step]), data.labels[data.codes[step]]
    return Finding(mistake.name, mistake.title, mistake.explanation, *place, *sides)


def _why_untested(right: Work, task: Task, untested: tuple[Mistake, ...]) -> str:
    reasons = ["γ is 1"] * (right.gamma == 1)
    if task != "returns" and find_visits(right.episodes, "first").counted.all():
        reasons.append("no state is revisited within an episode")
    titles = "; ".join(mistake.title.lower() for mistake in untested)
    start = f"Because {' and '.join(reasons)}, some" if reasons else "On this data, some"
    return f"{start} common mistakes give the same answer: {titles}."

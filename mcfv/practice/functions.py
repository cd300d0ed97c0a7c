"""Testing a learner's own function. It runs in their Python, and never on the server."""

import contextlib
import io
import random
import reprlib
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from mcfv.arithmetic import exact
from mcfv.basics.rounding import number
from mcfv.episodes import Episodes
from mcfv.practice.answers import understand
from mcfv.practice.diagnosis import marks_of
from mcfv.practice.findings import finding
from mcfv.practice.links import LOCAL_APP
from mcfv.practice.problems import Problem
from mcfv.practice.search import Evidence, search
from mcfv.practice.typed import AnswerError, Typed
from mcfv.practice.verdict import Finding, Status, Verdict
from mcfv.practice.work import Work
from mcfv.reading.text.numbers import number_of

HOW_TO_CHECK = "import mcfv\nverdict = mcfv.check_function(my_function)\nprint(verdict)"
"""The lines for a learner to copy."""

Steps: TypeAlias = list[list[tuple[int, float]]]
Function: TypeAlias = Callable[[Any, float], Any]

_REWARDS = (-7, -4, -2.5, -1, 0, 1, 2, 3, 4.5, 6, 9)


@dataclass(frozen=True)
class FunctionVerdict(Verdict):
    """Whether a function passed every case and, if not, the smallest case that it fails."""

    cases: int = 0
    episodes: Steps | None = None
    gamma: float | None = None
    expected: dict[str, float] = field(default_factory=dict)
    got: dict[str, str] = field(default_factory=dict)
    error: str = ""
    """The exception that the function raised, or why its result could not be read."""
    link: str | None = None
    """Opens the case in the app."""

    @property
    def status(self) -> Status:
        return "right" if self.episodes is None else "wrong"

    @property
    def headline(self) -> str:
        return f"Right on all {self.cases} cases." if self.correct else "Not right."

    def __str__(self) -> str:
        if self.gamma is None:
            return self.headline
        lines = [f"{self.headline} The smallest case that fails:"]
        lines += [f"  episodes = {self.episodes}", f"  gamma = {exact(self.gamma)}"]
        lines += [self.error] if self.error else self._comparison()
        lines += [*self._causes(), *self.notes, f"See it worked out in the app: {self.link}"]
        return "\n".join(lines)

    __repr__ = __str__

    def _comparison(self) -> list[str]:
        right = {mark.name for mark in self.marks if mark.status == "right"}
        rows = [("state", "expected", "got", "")]
        for state in self.expected | self.got:
            expected = number(self.expected[state]) if state in self.expected else "nothing"
            mark = "" if state in right else "wrong"
            rows.append((state, expected, self.got.get(state, "nothing"), mark))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


@dataclass(frozen=True)
class _Trial:
    """A case, and what the function made of it."""

    episodes: Steps
    evidence: Evidence
    strays: dict[str, str] = field(default_factory=dict)
    """Values other than 0 for states that were never visited."""
    error: str = ""

    @property
    def gamma(self) -> float:
        return self.evidence.right.gamma

    @property
    def missing(self) -> list[int]:
        return sorted(set(range(len(self.evidence.values))) - self.evidence.given.keys())

    @property
    def failed(self) -> bool:
        return bool(self.strays or self.missing or self.evidence.wrong)


def check_function(f: Function, app: str = LOCAL_APP) -> FunctionVerdict:
    """Test `f(episodes, gamma)`, which should give first-visit values, on small seeded cases.

    Episodes are lists of (state, reward) pairs, and states are whole numbers from 0. `f` may return
    a dict, an array indexed by state, or text such as "V[0]=3.0, V[1]=2.0". `app` is where the
    verdict's link leads.
    """
    if not callable(f):
        raise AnswerError(f"Pass the function itself, without calling it, not {reprlib.repr(f)}.")
    trials = [_try(f, *case) for case in _cases()]
    failures = [trial for trial in trials if trial.failed]
    if not failures:
        return FunctionVerdict((), cases=len(trials))

    trial = _shrunk(f, failures[0])
    evidence, data = trial.evidence, trial.evidence.right.episodes
    marks = marks_of(evidence, data.labels)
    notes: tuple[str, ...] = ()
    if _try(f, trial.episodes, trial.gamma).evidence.given != evidence.given:
        notes = ("It gives other values when called again, so it keeps something between calls.",)
    return FunctionVerdict(
        marks,
        missing=tuple(data.labels[code] for code in trial.missing),
        mistakes=_causes(trial, trials),
        notes=notes,
        cases=len(trials),
        episodes=trial.episodes,
        gamma=trial.gamma,
        expected=dict(zip(data.labels, evidence.values.tolist(), strict=True)),
        got={mark.name: mark.typed for mark in marks} | trial.strays,
        error=trial.error,
        link=Problem.own(data, trial.gamma).explore_link(app),
    )


def _cases() -> Iterator[tuple[Steps, float]]:
    """Cases from small to large. The last ones have enough states to tell mistakes apart."""
    for gamma in (0.5, 1.0, 0.0):
        yield [[(0, 3)]], gamma
        yield [[(0, 1), (1, 4)]], gamma
        yield [[(0, 1), (1, -2), (0, 6)]], gamma
        yield [[(0, 2), (1, 6)], [(1, 1)]], gamma
        yield [[(0, 1), (2, 4)], [(2, 2)]], gamma  # state 1 is absent
    draw = random.Random(0)
    small = [(3, 3, gamma) for gamma in (0.5, 0.9, 1.0, 0.0, 0.99) for _ in range(4)]
    for states, count, gamma in [*small, (4, 6, 0.7), (12, 15, 0.8)]:
        lengths = [draw.randint(1, 2 * states) for _ in range(count)]
        yield (
            [[(draw.randrange(states), draw.choice(_REWARDS)) for _ in range(n)] for n in lengths],
            gamma,
        )


def _try(f: Function, episodes: Steps, gamma: float) -> _Trial:
    right = Work.right(Episodes.from_pairs(episodes), gamma, "first")
    nothing = _Trial(episodes, Evidence(right, {}))
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # or its prints would bury the verdict
            result = f([list(episode) for episode in episodes], gamma)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        where = "".join(f", in {frame.name} at line {frame.lineno}" for frame in frames[-1:])
        return replace(nothing, error=f"It raised {type(error).__name__}{where}: {error}")
    if result is None:
        return replace(nothing, error="It returned None. Is a `return` missing?")
    try:
        understood = understand(result, right)
    except AnswerError as error:
        return replace(nothing, error=f"It returned {reprlib.repr(result)}. {error}")
    strays = {e.name: e.number for e in understood.strays if number_of(e.number) != 0}
    return _Trial(episodes, Evidence(right, understood.given), strays)


def _shrunk(f: Function, trial: _Trial) -> _Trial:
    """The failure, with steps taken out one at a time for as long as it fails in the same way."""
    for e, episode in enumerate(trial.episodes):
        for k in range(len(episode)):
            fewer = [*trial.episodes[:e], episode[:k] + episode[k + 1 :], *trial.episodes[e + 1 :]]
            if not any(fewer):
                continue
            smaller = _try(f, [steps for steps in fewer if steps], trial.gamma)
            if smaller.failed and bool(smaller.error) == bool(trial.error):
                return _shrunk(f, smaller)
    return trial


def _causes(smallest: _Trial, trials: list[_Trial]) -> tuple[Finding, ...]:
    """The mistakes that give the largest case's values, each shown on the smallest case."""
    largest, right = trials[-1], smallest.evidence.right
    wrong = smallest.evidence.wrong + smallest.missing
    if smallest.error or largest.error or not wrong:
        return ()
    # A state that was left out is evidence too: it is like a 0 for one that was never updated.
    zeros = dict.fromkeys(largest.missing, Typed.read("0"))
    evidence = Evidence(largest.evidence.right, zeros | largest.evidence.given)
    if not evidence.wrong:
        return ()
    return tuple(finding(fit.on(right), right, wrong) for fit in search(evidence))

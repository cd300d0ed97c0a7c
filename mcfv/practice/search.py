"""Finding the mistakes that give an answer: one at a time, then in pairs, likeliest first.

The more programs are tried, the likelier it is that one fits by luck. So each round of the search
is made only if the answer has enough digits for a fit in it to mean something.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self, TypeAlias

import numpy as np

from mcfv.basics.progress import Progress, unwatched
from mcfv.episodes import Floats
from mcfv.practice.mistakes import CHOICES
from mcfv.practice.mistakes.averages import AVERAGE
from mcfv.practice.mistakes.mistake import Curve, Mistake
from mcfv.practice.mistakes.visits import VISITS
from mcfv.practice.typed import Typed
from mcfv.practice.work import Task, Work

Program: TypeAlias = tuple[Mistake, ...]

_FEW_STEPS = 1_000
_MOST_WORK = 500_000_000
"""Programs times steps, in one round."""
_FIRST_SIZES = np.append(np.arange(1, 10) / 1000, np.arange(1, 100) / 100)


@dataclass(frozen=True)
class Fit:
    """Mistakes that give an answer, and the work with them in it."""

    program: Program
    work: Work

    def on(self, right: Work) -> Self:
        """The same program, run on other episodes."""
        work = replace(right, step_size=self.work.step_size, forwards=self.work.forwards)
        with np.errstate(all="ignore"):
            for mistake in self.program:
                work = mistake.make(work)
        return replace(self, work=work)


@dataclass(frozen=True)
class Evidence:
    """An answer's numbers, by their place in the right work."""

    right: Work
    given: dict[int, Typed]

    @cached_property
    def values(self) -> Floats:
        return self.right.answer()

    @cached_property
    def sizes(self) -> Floats:
        """The size of the terms in each value, which its rounding error is in proportion to."""
        return self.right.taking(abs(self.right.rewards)).answer()

    @cached_property
    def wrong(self) -> list[int]:
        """The places of the wrong numbers, the most telling first."""
        wrong = [place for place in self.given if not self._matches(place, self.values[place])]
        return sorted(wrong, key=self._luck_of)

    def luck(self, fitted: bool = False) -> float:
        """The chance that an unrelated program gives these numbers. A fit uses up the best one."""
        # Many mistakes leave a value alone, so right values say little.
        right = min(len(self.given) - len(self.wrong), 2)
        telling = self.wrong[1:50] if fitted else self.wrong[:50]
        return math.prod(map(self._luck_of, telling)) * 0.3**right

    def fits(self, work: Work) -> bool:
        """Whether the work gives every number of the answer."""
        has_value = False
        for place in itertools.chain(self.wrong, self.given):
            value = work.value(place)
            if value is None:  # a program prints 0 for a state that it never updated
                if self.given[place].value != 0:
                    return False
            elif self._matches(place, value):
                has_value = True
            else:
                return False
        return has_value

    def _matches(self, place: int, value: float) -> bool:
        size = max(self.sizes[place], abs(value))
        return self.given[place].matches(value, size, self.right.episodes.n_steps)

    def _luck_of(self, place: int) -> float:
        """Programs' values spread out from the right one, and thin out with distance from it."""
        typed = self.given[place]
        return min(typed.grain / (3 * abs(typed.value - float(self.values[place]))), 0.5)


def search(evidence: Evidence, progress: Progress = unwatched) -> list[Fit]:
    """The programs that give a wrong answer, from the first round that has any."""
    common, *others = _rounds(evidence.right.task)
    rounds = [common, *(_worth_trying(programs, evidence) for programs in others)]
    if evidence.right.episodes.n_steps <= _FEW_STEPS:  # a rare mistake may equal a common one
        rounds[:2] = [rounds[0] + rounds[1]]
    total, done = sum(map(len, rounds)), 0
    for programs in rounds:
        fits: list[Fit] = []
        with np.errstate(all="ignore"):  # some mistakes make returns overflow
            for program, work in _works(evidence.right, programs):
                if fitting := next(filter(evidence.fits, _ways(program, work, evidence)), None):
                    fits.append(Fit(program, fitting))
                done += 1
                progress(done / total)
        if fits:
            return fits
    return []


def common_mistakes(task: Task) -> list[Mistake]:
    return [mistake for (mistake,) in _rounds(task)[0]]


def _worth_trying(programs: list[Program], evidence: Evidence) -> list[Program]:
    if len(programs) * evidence.right.episodes.n_steps > _MOST_WORK:
        return []
    # The limits are far above the real chance of a fit by luck, as most programs land nowhere near.
    is_bold = len(programs[0]) == 2 or len(evidence.given) == 1
    if evidence.luck() * len(programs) > (0.2 if is_bold else 1):
        return []
    if evidence.luck(fitted=True) * len(programs) > 1:
        return [program for program in programs if program[-1].curve is None]
    return programs


@cache
def _rounds(task: Task) -> tuple[list[Program], ...]:
    """Common mistakes, rare ones, and then pairs with two common ones, with one and with none."""
    choices = [[mistake for mistake in options if task in mistake.tasks] for options in CHOICES]
    programs: list[Program] = [(mistake,) for options in choices for mistake in options]
    for i, options in enumerate(choices):
        programs += itertools.product(options, itertools.chain(*choices[i + 1 :]))

    def having(common: int, rare: int) -> list[Program]:
        kinds = [False] * rare + [True] * common
        return [p for p in programs if sorted(mistake.common for mistake in p) == kinds]

    return having(1, 0), having(0, 1), having(2, 0), having(1, 1), having(0, 2)


def _works(right: Work, programs: Sequence[Program]) -> Iterator[tuple[Program, Work]]:
    """Each program's work. Neighbours with the same first mistake share what it makes."""
    for first, group in itertools.groupby(programs, key=lambda program: program[0]):
        work = first.make(right)
        for program in group:
            yield program, program[1].make(work) if len(program) == 2 else work


def _ways(program: Program, work: Work, evidence: Evidence) -> Iterator[Work]:
    """The ways to run a program: in either direction if that can matter, and with any step size."""
    directions = [work]
    may_repeat = work.task == "every" or (len(program) == 2 and program[0] in VISITS)
    if may_repeat and program[-1] in AVERAGE:
        directions.append(replace(work, forwards=True))
    for directed in directions:
        if curve := program[-1].curve:
            yield from _with_step_sizes(directed, curve, evidence)
        else:
            yield directed


def _with_step_sizes(work: Work, curve: Curve, evidence: Evidence) -> Iterator[Work]:
    """The work with the best step size of two decimals, then of three, and so on."""
    samples = {place: work.samples(place) for place in evidence.wrong[:3]}
    targets = [(s.returns, evidence.given[place].value) for place, s in samples.items() if s.n]
    if not targets:
        return
    sizes = _FIRST_SIZES
    for decimals in range(3, 10):
        errors = np.max([abs(curve(returns, sizes) - value) for returns, value in targets], axis=0)
        best = float(sizes[errors.argmin()])
        yield replace(work, step_size=best)
        # Near a true step size, the least error is small beside those of its neighbours.
        if not errors.min() < errors.max() / 2:
            return
        sizes = (best + np.arange(-9, 10) / 10**decimals).round(decimals)
        sizes = sizes[sizes >= _FIRST_SIZES[0]]

"""What a learner is told about an answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

from mcfv.arithmetic import exact
from mcfv.practice.mistakes.mistake import Mistake

Status: TypeAlias = Literal["right", "partial", "close", "wrong"]

_MOST_NAMES = 8
_MOST_MARKS_PRINTED = 40


@dataclass(frozen=True)
class Mark:
    """One number of the answer, as it was understood."""

    name: str
    """The state, or a return's name such as G₀."""
    typed: str
    status: Literal["right", "close", "wrong"]


@dataclass(frozen=True)
class Finding:
    """A mistake or a pair that gives the answer, and where it first leaves the right path."""

    names: tuple[str, ...]
    title: str
    explanation: str
    episode: int
    step: int
    state: str
    mistaken: str
    """What the mistake does there."""
    right: str
    """What should happen there. Only this part can give the answer away, so show it on request."""

    @property
    def name(self) -> str:
        return "+".join(self.names)

    @property
    def place(self) -> str:
        return f"Episode {self.episode:,}, step {self.step:,}, in state {self.state}"

    @property
    def in_action(self) -> str:
        return f"{self.place}, with this mistake: {self.mistaken}."

    def __str__(self) -> str:
        return f"{self.title} ({self.name}). {self.explanation}\n{self.in_action}"


@dataclass(frozen=True)
class Verdict:
    """It prints as plain text, which holds none of the right numbers that the learner lacks."""

    marks: tuple[Mark, ...]
    missing: tuple[str, ...] = ()
    """The states, or returns, that the answer has no number for."""
    mistakes: tuple[Finding, ...] = ()
    """For a wrong answer, each mistake or pair that gives all its values, likeliest first."""
    other_gamma: float | None = None
    """For a wrong answer, a usual γ at which it would be right."""
    untested: tuple[Mistake, ...] = ()
    """For a right answer, the common mistakes that would have given it too."""
    notes: tuple[str, ...] = ()

    @property
    def status(self) -> Status:
        statuses = {mark.status for mark in self.marks}
        if statuses == {"right"}:
            return "partial" if self.missing else "right"
        if "wrong" in statuses or self.mistakes or self.other_gamma is not None:
            return "wrong"
        return "close"

    @property
    def correct(self) -> bool:
        """Whether every value is given, and right."""
        return self.status == "right"

    @property
    def headline(self) -> str:
        """The verdict in a sentence or two, with none of the user's own text."""
        if self.correct:
            return "Right."
        if self.status == "partial":
            return f"Right so far, with {len(self.missing):,} to go."
        if self.status == "close":
            return "Close. Keep more decimals as you work, and give at least two."
        if self.other_gamma is not None:
            return f"Not right at this γ, but right for γ = {exact(self.other_gamma)}."
        if not self.mistakes:
            return "Not right, and no known mistake gives these numbers."
        if len(self.mistakes[0].names) == 2:
            return "Not right, but two known mistakes together give these numbers."
        return "Not right, but a known mistake gives these numbers."

    @property
    def tally(self) -> str:
        """Such as "5 right, 2 wrong, 1 missing"."""
        counts = Counter[str](mark.status for mark in self.marks)
        counts["missing"] = len(self.missing)
        kinds = "right", "close", "wrong", "missing"
        return ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds if counts[kind])

    def marks_shown(self, most: int) -> tuple[Mark, ...]:
        """All the marks in order or, if there are too many, those that are not right first."""
        if len(self.marks) <= most:
            return self.marks
        return tuple(sorted(self.marks, key=lambda mark: mark.status == "right"))[:most]

    def about_episode(self, number: int) -> Self:
        """The same, for episodes whose first goes by this number."""
        moved = (replace(found, episode=found.episode + number - 1) for found in self.mistakes)
        return replace(self, mistakes=tuple(moved))

    def __str__(self) -> str:
        marks = self.marks_shown(_MOST_MARKS_PRINTED)
        lines = [self.headline, *(f"  {mark.name} = {mark.typed}: {mark.status}" for mark in marks)]
        if len(marks) < len(self.marks):
            lines.append(f"  … in all, {self.tally}")
        return "\n".join([*lines, *self._causes(), *self.notes])

    def _causes(self) -> list[str]:
        lines = [str(finding) for finding in self.mistakes[:1]]
        if others := [finding.name for finding in self.mistakes[1:]]:
            lines.append(f"These fit too: {listed(others)}.")
        return lines


def listed(names: Sequence[str]) -> str:
    """The first few names, with commas."""
    shown = ", ".join(names[:_MOST_NAMES])
    return shown if len(names) <= _MOST_NAMES else f"{shown} and {len(names) - _MOST_NAMES:,} more"

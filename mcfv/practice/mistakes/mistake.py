"""What a mistake is: its words, and the change that it makes to the right work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from mcfv.episodes import Floats
from mcfv.practice.work import Task, Work

Curve: TypeAlias = Callable[[Floats, Floats], Floats]
"""From a state's returns and some step sizes, to its value under each."""

VALUES: tuple[Task, ...] = ("first", "every")
FIRST: tuple[Task, ...] = ("first",)


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str
    title: str
    explanation: str
    make: Callable[[Work], Work] = field(repr=False)
    """The work, with this mistake in it."""
    tasks: tuple[Task, ...] = field(default=("first", "every", "returns"), repr=False)
    common: bool = field(default=False, repr=False)
    """Whether it is likely enough to be named on the evidence of a few digits."""
    curve: Curve | None = field(default=None, repr=False)
    """For a mistake whose step size must be fitted."""

"""How a long job says how far it has got."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]
"""Told now and then what share of a long job is done, from 0 to 1."""


def unwatched(done: float, /) -> None:
    """The progress of a job that nobody is watching."""


def part_of(progress: Progress, i: int, parts: int) -> Progress:
    """The progress of one of a job's equal parts, counted from 0."""
    return lambda done: progress((i + done) / parts)

"""A number as a learner wrote it, and whether it matches a value."""

import math
import reprlib
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from mcfv.episodes import EpisodeError
from mcfv.reading.text.numbers import number_of
from mcfv.spelling import keyboard

_LEAST_PLACES = 0.01


class AnswerError(EpisodeError):
    """The answer can't be checked. The message says why."""


@dataclass(frozen=True)
class Typed:
    """A number as it was written, with the precision that implies."""

    text: str
    value: float
    unit: float
    """One unit of its last decimal place, or 0 for a fraction."""

    @classmethod
    def read(cls, text: str) -> Self:
        value = number_of(text)
        if not math.isfinite(value):
            raise AnswerError(
                f"{reprlib.repr(text)} is not a number. Write it like 8.03, -2, 8,03 or 1/3."
            )
        if "/" in text:
            return cls(text, value, 0.0)
        digits, _, exponent = keyboard(text).lower().strip("% \t\n").partition("e")
        places = len(digits.replace(",", ".").partition(".")[2]) - float(exponent or 0)
        if "%" in text:
            places += 2
        return cls(text, value, 10.0 ** -max(places, 0))

    @property
    def tolerance(self) -> float:
        """One unit of its last place, counting at least two places."""
        return min(self.unit, _LEAST_PLACES)

    @property
    def grain(self) -> float:
        """How far apart numbers as round as this one are: 1 for 3.00, and 0.25 for 2.75."""
        simplest = Fraction(self.value).limit_denominator(1000)
        spacing = 1 / simplest.denominator if math.isclose(simplest, self.value) else 0
        return max(spacing, 2 * self.tolerance, 4e-6 * abs(self.value))

    def matches(self, value: float, size: float, steps: int) -> bool:
        """Whether it is the value, which was summed over `steps` from terms of about this size."""
        if not math.isfinite(value):
            return False
        gap, noise = abs(self.value - value), 1e-13 * size
        if gap <= max(1e-9 * abs(value), noise):
            return True
        # Taking the noise off makes the comparison decimal: 8.02 is a whole unit from 8.03, though
        # floats say a little less.
        if gap < self.tolerance * (1 - 1e-9) - noise:
            return True
        return 0 < self.unit < 1 and gap <= _single_precision_error(value, size, steps)

    def is_rounding_of(self, value: float) -> bool:
        return abs(self.value - value) <= self.tolerance * (0.5 + 1e-6) + 1e-9 * abs(value)

    def is_close(self, value: float) -> bool:
        """Whether it is the value rounded too far, or within 1% of it."""
        gap = abs(self.value - value)
        return gap <= max(self.unit / 2, 0.01 * abs(value)) and gap <= 0.25 * abs(value)


def _single_precision_error(value: float, size: float, steps: int) -> float:
    """What float32 may lose, short of what would show in two decimals of a modest value."""
    error = 1e-6 * size * (1 + math.sqrt(steps) / 20)
    return min(error, max(_LEAST_PLACES / 2, 1e-6 * abs(value)))

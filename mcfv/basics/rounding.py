"""How a number is shown. Text, tables and charts all round it here, so that they agree."""

import math
from typing import TypeVar

import numpy as np

from mcfv.basics.arrays import Floats

Numbers = TypeVar("Numbers", float, Floats)


def rounded(x: Numbers, places: int = 4) -> Numbers:
    """A number, or an array, rounded as by hand: a half goes away from zero."""
    half = 0.5 + 1e-6  # 0.00015 is a half too, though its float is a little less
    size = np.floor(abs(x) * 10.0**places + half) / 10.0**places
    signed_size: Numbers = np.copysign(size, x) + 0.0
    return signed_size


def decimals(size: float) -> int | None:
    """The decimals to show: four, or four digits below 0.001. None calls for an exponent."""
    if size == 0 or 1e-3 <= abs(size) < 1e9:
        return 4
    if 1e-6 <= abs(size) < 1e-3:
        return 3 - math.floor(math.log10(abs(size)))
    return None


def number(x: float, beside: float = 0.0) -> str:
    """A number for reading. An error or margin gets the decimals of the value it is `beside`."""
    places = decimals(max(abs(x), abs(beside)))
    if places is None:
        return f"{x:.4g}".replace("-", "−")
    return f"{rounded(x, places):.{places}f}".rstrip("0").rstrip(".").replace("-", "−")


def signed(x: float) -> str:
    """A reward as it stands on an arrow: +3, −1 or 0."""
    return f"+{number(x)}" if x > 0 else number(x)

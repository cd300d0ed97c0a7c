"""Numbers and names, written so that they fit on a chart and can still be told apart."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mcfv.basics.rounding import decimals, number, rounded
from mcfv.episodes import Floats

_MOST_DECIMALS = 8
_LARGEST_PLAIN = 1e12
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def ems(text: str) -> float:
    """About how wide text is in the page's typeface, in multiples of the type size."""
    return sum(map(_ems, text))


def _ems(letter: str) -> float:
    if letter in "MW@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in " .,:;()iljtf'":
        return 0.29
    if letter in "mw":
        return 0.83
    return 0.64 if letter.isupper() else 0.53


def is_flat(low: float, high: float) -> bool:
    """Whether two numbers differ by no more than rounding error, which a chart must not enlarge."""
    return math.isclose(low, high, rel_tol=1e-11, abs_tol=1e-280)


def ticks(low: float, high: float, most: int) -> tuple[Floats, list[str]]:
    """Round numbers from low to high, in at most `most` steps, and their labels."""
    place = math.floor(math.log10((high - low) / most))
    times = next(times for times in (1, 2, 5, 10) if times * 10.0**place * most >= high - low)
    step = times * 10.0**place
    values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=np.float64)
    return values, to_place(values, place + 1 if times == 10 else place)


def to_place(values: Floats, place: int) -> list[str]:
    """The numbers down to their digit for 10**place, with an exponent only if tiny or huge."""
    size = largest(values)
    if size >= _LARGEST_PLAIN or (0 < size < 1e-4 and -place > _MOST_DECIMALS):
        digits = max(math.floor(math.log10(size)) - place, 0)
        texts = [f"{value:.{digits}e}" if value else "0" for value in values.tolist()]
    else:
        places = max(-place, 0)
        texts = [f"{value:,.{places}f}" for value in rounded(values, places).tolist()]
    return [text.replace("-", "−") for text in texts]


def largest(values: Floats) -> float:
    """The greatest size among these numbers, leaving out NaN."""
    return float(np.fmax.reduce(abs(values), initial=0))


def in_full(values: Floats, size: float | None = None, missing: str = "") -> list[str]:
    """The numbers as a table's column has them: with the decimals for the largest, or `size`."""
    places = decimals(largest(values) if size is None else size)
    if places is None:
        return [missing if math.isnan(x) else number(x) for x in values.tolist()]
    cells = f"%.{places}f\n" * len(values) % tuple(rounded(values, places).tolist())  # all at once
    return cells.replace("-", "−").replace("nan", missing).splitlines()


def room_for(labels: Sequence[str]) -> float:
    """The ems that these numbers need. It grows in steps, so that a margin seldom moves."""
    return 1.25 * math.ceil(max([2.5, *map(ems, labels)]) / 1.25)


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Distinct names, cut to `most` letters so that they are still distinct."""
    short = [_shortened(name, names, most) for name in names]
    uses = Counter(short)
    for i, name in enumerate(names):
        if uses[short[i]] > 1 and short[i] != name:
            mark = f" #{i + 1}"
            short[i] = short[i][: most - len(mark)] + mark
    return short


def _shortened(name: str, names: Sequence[str], most: int) -> str:
    """A name's start and, if another starts alike, the part where the two differ."""
    if len(name) <= most:
        return name
    shared = max((_shared_start(name, other) for other in names if other != name), default=0)
    if shared < most - 3:
        return name[: most - 1] + "…"
    head = name[: most // 4] + "…"
    room = most - len(head)
    if len(name) - shared <= room:
        return head + name[-room:]
    start = shared - room // 3
    return head + name[start : start + room - 1] + "…"


def _shared_start(one: str, other: str) -> int:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def for_xml(text: str) -> str:
    """The text with a mark in place of each control character, which no SVG file may hold."""
    return _NOT_XML.sub("\ufffd", text)

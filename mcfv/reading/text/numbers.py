"""Numbers as people write them: one at a time, or a column at once."""

import math
import re

from mcfv.spelling import NUMBER, UNSIGNED, keyboard

_QUOTIENT = rf"^({NUMBER})(?: ?/ ?({UNSIGNED}))?$"


def number_of(text: str) -> float:
    """The value of a text such as `−2`, `1e-3`, `1/2`, `0,5` or `90%`, or NaN if it has none."""
    text = keyboard(text).strip()
    if text.endswith("%"):
        return number_of(text.rstrip("%")) / 100
    match = re.match(_QUOTIENT, text.replace(",", "."))
    if not match or float(match[2] or 1) == 0:
        return math.nan
    return float(match[1]) / float(match[2] or 1)


def is_number(text: str) -> bool:
    return not math.isnan(number_of(text))

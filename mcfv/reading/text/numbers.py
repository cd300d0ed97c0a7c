"""Numbers as people write them: one at a time, or a column at once."""

import math
import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Flags, Floats
from mcfv.reading.limits import FIRST_CELLS
from mcfv.reading.text.arrays import Text, distinct, filled, map_some, matches, rewrite, trim
from mcfv.spelling import NUMBER, UNSIGNED, WRAPPER, keyboard

THOUSANDS = r"^[-+]?[1-9]\d{0,2}(,\d\d\d)+(\.\d*)?$"
_QUOTIENT = rf"^({NUMBER})(?: ?/ ?({UNSIGNED}))?$"
_RESPELLINGS = (
    (WRAPPER, r"\1"),
    (r"^\[([^,]*)\]$|^\$(.*)\$$|^'(.*)$", r"\1\2\3"),  # in brackets, in LaTeX, or kept as text
    (r"^([-+]) ", r"\1"),
    (r"(\d)[ _'](\d\d\d)(?:[ _'](\d\d\d))?(?:[ _'](\d\d\d))?", r"\1\2\3\4"),
)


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


def numbers(text: Text) -> Floats:
    """Each cell's number, or NaN where it has none."""
    if pa.types.is_floating(text.type) or pa.types.is_integer(text.type):
        return np.asarray(text, np.float64)
    if pa.types.is_string(text.type) and matches(text[:FIRST_CELLS], f"^{NUMBER}$").all():
        with suppress(pa.ArrowInvalid):
            return np.asarray(text.cast(pa.float64()))
    codes, values = distinct(text)
    values = trim(values)
    if not matches(values, f"^{NUMBER}$").all():
        values = _respelled(values)
    is_quotient = matches(values, _QUOTIENT)
    top = pc.if_else(is_quotient, rewrite(values, _QUOTIENT, r"\1"), "nan")
    bottom = pc.if_else(is_quotient, rewrite(values, _QUOTIENT, r"\2"), "")
    bottom = pc.if_else(filled(bottom), bottom, "1")
    with np.errstate(all="ignore"):
        quotients = np.asarray(top.cast(pa.float64())) / np.asarray(bottom.cast(pa.float64()))
    return np.asarray(quotients[codes])


def are_whole(values: Floats) -> bool:
    return bool((values == values.round()).all())


def are_numbers(text: Text) -> Flags:
    """Which cells are meant as numbers, even if a comma leaves their value in doubt."""
    codes, values = distinct(text)
    return (~np.isnan(numbers(values)) | matches(trim(values), THOUSANDS))[codes]


def _respelled(values: Text) -> Text:
    """Numbers as a computer writes them. `1,000` is left alone unless the others settle it."""
    values = map_some(values, ~np.asarray(pc.string_is_ascii(values)), keyboard)
    for pattern, replacement in _RESPELLINGS:
        values = rewrite(values, pattern, replacement)
    comma_groups = matches(values, THOUSANDS)
    dot_groups = matches(values, r"^[-+]?[1-9]\d{0,2}(\.\d\d\d)+(,\d*)?$")
    has_comma = matches(values, r"^[-+]?[\d.]+,\d+([eE][-+]?\d+)?$") & ~comma_groups
    has_point = matches(values, r"^[-+]?[\d,]*\.\d+$|,\d\d\d,") & ~dot_groups
    if has_comma.any() and not has_point.any():
        return rewrite(pc.if_else(dot_groups, rewrite(values, r"\.", ""), values), ",", ".")
    if has_point.any() and not has_comma.any():
        return pc.if_else(comma_groups, rewrite(values, ",", ""), values)
    return pc.if_else(has_comma, rewrite(values, ",", "."), values)

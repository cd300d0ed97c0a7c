"""The states of all files together: which labels are one state, and which only look so."""

import math

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Episodes, Floats
from mcfv.reading.limits import SAMPLE
from mcfv.reading.meaning.steps import Steps
from mcfv.reading.model import ReadError, quote
from mcfv.reading.text.arrays import (
    Text,
    as_text,
    distinct,
    join,
    matches,
    rewrite,
    strings,
)
from mcfv.reading.text.labels import NUMERIC, identities
from mcfv.reading.text.numbers import numbers


def joined(parts: list[Steps], bins: int | None) -> Episodes:
    """The episodes of all parts. Of labels that are one state, the first met is kept."""
    firsts = np.cumsum([0, *(len(part.names) for part in parts)])
    names = pa.concat_arrays([part.names for part in parts])
    codes = parts[0].codes
    if len(parts) > 1:
        codes = np.concatenate([p.codes + first for p, first in zip(parts, firsts, strict=False)])
    if bins:
        used, codes = np.unique(codes, return_inverse=True)
        merged, names = distinct(_binned(names.take(used), bins))
        codes = merged[codes]
    elif not any(part.is_exact for part in parts) and (same := identities(names)) is not names:
        identity = distinct(same)[0]
        first_step = np.unique(identity[codes], return_index=True)
        spelling = np.zeros(len(names), np.intp)
        spelling[first_step[0]] = codes[first_step[1]]
        codes = spelling[identity[codes]]
    rewards, lengths, cut_off = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("rewards", "lengths", "cut_off")
    )
    fields = parts[0].state_fields
    return Episodes.from_arrays(codes, rewards, lengths, strings(names), cut_off, fields)


def near_twins(episodes: Episodes) -> str | None:
    """A notice for two states that differ only in letter case, a hyphen or a last full stop."""
    names = as_text(episodes.labels)
    plainest = pc.utf8_trim(pc.utf8_lower(names), ".")
    codes = distinct(rewrite(plainest, r"(\pL)[-_ ](\pL)", r"\1\2"))[0]
    if not len(twins := np.flatnonzero(np.bincount(codes) > 1)):
        return None
    one, other = (quote(names[k]) for k in np.flatnonzero(codes == twins[0])[:2])
    more = ", and so are others like them" if len(twins) > 1 else ""
    return f"{one} and {other} are read as two states{more}."


def are_numeric(episodes: Episodes) -> bool:
    return bool(matches(as_text(episodes.labels[:SAMPLE]), NUMERIC).all())


def _binned(names: Text, bins: int) -> Text:
    """The labels with each numeric field as the middle of its bin.

    A field that has no more values than bins, or that is not a number, stays as it is.
    """
    parts = pc.split_pattern(rewrite(names, r"^\((.*?),?\)$", r"\1"), ", ")
    if len(widths := pc.list_value_length(parts).unique()) > 1:
        raise ReadError("The option bins needs states that all have the same number of fields.")
    fields = [pc.list_element(parts, k) for k in range(widths[0].as_py())]
    values = [numbers(field) for field in fields]
    if not any(np.isfinite(each).all() for each in values):
        raise ReadError(f"The option bins needs states that are numbers, not {quote(names[0])}.")
    for k, each in enumerate(values):
        if np.isfinite(each).all() and len(np.unique(each)) > bins:
            fields[k] = _middles(each, bins)
    if len(fields) == 1:
        return fields[0]
    return pc.binary_join_element_wise("(", join(fields, ", "), ")", "")


def _middles(values: Floats, bins: int) -> Text:
    edges = np.linspace(values.min(), values.max(), bins + 1)
    places = max(0, 1 - math.floor(math.log10(edges[1] - edges[0])))
    middles = [
        f"{round(middle, places) + 0.0:.{places}f}" for middle in (edges[:-1] + edges[1:]) / 2
    ]
    return as_text(middles).take(edges[1:-1].searchsorted(values, "right"))

"""Columns of text as states' labels."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Flags, Ints
from mcfv.labels import MAX_LABEL, clean_label
from mcfv.reading.text.arrays import Text, distinct, map_some, matches, rewrite, trim
from mcfv.spelling import NUMBER, STRING, visible

NUMERIC = rf"^{NUMBER}$|^\((?:(?:{NUMBER}|True|False),? ?)+\)$"
"""A label that is a number, or a tuple of numbers and flags."""
_LONGEST_ESCAPED = 100 * MAX_LABEL  # anything longer is refused as a label anyway
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"} | {c: c for c in "\\/'\""}


def labels(text: Text) -> tuple[Ints, Text]:
    """A code for each cell, and each code's label. Equal labels have equal codes."""
    codes, values = distinct(text)
    values = trim(values)
    # There may be millions of tuples of numbers, so those are respelled all at once.
    if (is_simple := matches(values, rf"^[(\[]{NUMBER}(?:, ?{NUMBER})+[)\]]$")).any():
        respelled = rewrite(rewrite(values, r"^.(.*).$", r"(\1)"), ", ?", ", ")
        values = pc.if_else(is_simple, respelled, values)
    merged, names = distinct(map_some(values, matches(values, r"^\[|\(") & ~is_simple, clean_label))
    return merged[codes], names


def in_turn(column: Text) -> Ints:
    """For each cell, 0 if it has the first value met, 1 if the second, and so on."""
    return pd.factorize(labels(column)[0])[0]


def identities(names: Text) -> Text:
    """What labels have in common when they are one state, as `3` and `3.0` or `0` and `-0` are."""
    is_open = matches(names, r"\.0*(?:$|[,)])|-0")
    if not is_open.any():
        return names
    whole = rewrite(names, r"(\d)\.0*($|[,)])", r"\1\2")
    return pc.if_else(matches(names, NUMERIC), rewrite(whole, r"-0($|[,)])", r"0\1"), names)


def unquote(text: Text) -> Text:
    """Cells of Python or JSON, with each string replaced by what it holds.

    What is in JSON's quotes is kept exactly, since downloaded episodes must read back.
    """
    codes, values = distinct(text)
    values = trim(values)
    values = map_some(values, matches(values, r'^(?:[^"].*)?[^"[:ascii:]]'), visible)
    values = map_some(values, matches(values, rf"^(?:{STRING})$"), string_value)
    return pa.DictionaryArray.from_arrays(codes, values)


def string_value(source: str) -> str:
    """What a quoted string holds."""

    def unescape(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, match[0])

    if "\\" not in source or len(source) > _LONGEST_ESCAPED:
        return source[1:-1]
    text = re.sub(r"(?a)\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)", unescape, source)
    # JSON writes an emoji as two escapes, which UTF-16 joins.
    return text[1:-1].encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def follows(states: Text, next_states: Text) -> Flags:
    """For each row but the first, whether its state is the one that the row before led to."""
    (codes, names), (next_codes, next_names) = labels(states), labels(next_states)
    same = distinct(identities(pa.concat_arrays([names, next_names])))[0]
    return np.asarray(same[codes[1:]] == same[len(names) + next_codes[:-1]])

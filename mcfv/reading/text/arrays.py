"""A small vocabulary for arrays of text.

Arrow does the work. It lets other threads run, and its regular expressions take linear time.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mcfv.episodes import Flags, Ints
from mcfv.reading.limits import BATCH

Text: TypeAlias = Any
"""An Arrow array of strings with no nulls, possibly dictionary-encoded.

A column of data in memory may hold numbers instead. `distinct` and `plain` give their text.
"""


def as_text(strings: Iterable[str | bytes]) -> Text:
    return pa.array(strings, pa.string())


def as_cell(data: bytes) -> Text:
    """A whole text as an array of one cell, without a copy."""
    offsets = pa.py_buffer(np.array([0, len(data)], np.int32))
    return pa.StringArray.from_buffers(1, offsets, pa.py_buffer(data))


def distinct(text: Text) -> tuple[Ints, Text]:
    """A code for each cell and the text of each code, so that work is done once per value."""
    encoded = pc.dictionary_encode(text)
    return np.asarray(encoded.indices), plain(encoded.dictionary)


def plain(text: Text) -> Text:
    if pa.types.is_floating(text.type):  # Arrow would write 3.0 as 3
        values = text.to_numpy(zero_copy_only=False)
        return pc.if_else(np.isnan(values), "", as_text(list(map(str, values))))
    if pa.types.is_boolean(text.type):
        return pc.if_else(text, "True", "False")
    return text.cast(pa.string())


def trim(text: Text) -> Text:
    return pc.utf8_trim_whitespace(text)


def matches(text: Text, pattern: str) -> Flags:
    return np.asarray(pc.match_substring_regex(text, pattern))


def rewrite(text: Text, pattern: str, replacement: str) -> Text:
    return pc.replace_substring_regex(text, pattern, replacement)


def stems_of(text: Text) -> Text:
    """What `s1` and `s25` have in common, or `Episode 1` and `Episode 2`."""
    return rewrite(text, "[0-9]+", "0")


def each_matches(text: Text, pattern: str) -> Flags:
    """The same as `matches`, but quick where few cells differ. Outer spaces don't count."""
    codes, values = distinct(text)
    return matches(trim(values), pattern)[codes]


def strings(text: Text) -> list[str]:
    """The cells as a list, converted in parts so that other threads get their turn."""
    parts = (text[start : start + BATCH].to_pylist() for start in range(0, len(text), BATCH))
    return [cell for part in parts for cell in part]


def map_some(text: Text, chosen: Flags, function: Callable[[str], str]) -> Text:
    """The cells, with a function applied to the chosen ones."""
    changed = as_text([function(cell) for cell in strings(text.filter(chosen))])
    return pc.replace_with_mask(text, chosen, changed)


def split_lines(text: Text) -> Text:
    return pc.split_pattern(text, "\n").flatten()


def filled(text: Text) -> Flags:
    return np.asarray(pc.binary_length(text)) > 0


def first_bytes(text: Text) -> NDArray[np.uint8]:
    """The first byte of each cell of a plain array. An empty cell has that of a neighbour."""
    _, offsets, data = text.buffers()
    starts = np.frombuffer(offsets, np.int32)[text.offset :][: len(text)]
    return np.frombuffer(data or b" ", np.uint8).take(starts, mode="clip")


def join(columns: Iterable[Text], separator: str) -> Text:
    return pc.binary_join_element_wise(*map(plain, columns), separator)


def pick(text: Text, index: Ints) -> Text:
    """The cells at the indices, and an empty one for each -1."""
    codes, values = distinct(text)
    picked = np.append(codes, np.int32(len(values)))[index]
    return pa.DictionaryArray.from_arrays(picked, pa.concat_arrays([values, as_text([""])]))


def slices(data: bytes | bytearray, starts: Ints, ends: Ints) -> Text:
    """The text of `data[start:end]` for spans that are in order and do not overlap."""
    offsets = np.zeros(2 * len(starts) + 1, np.int32)
    offsets[1::2], offsets[2::2] = starts, ends
    spans = pa.StringArray.from_buffers(2 * len(starts), pa.py_buffer(offsets), pa.py_buffer(data))
    return spans.take(np.arange(1, len(spans), 2, dtype=np.int32))


def among(data: NDArray[np.uint8], chars: str) -> Flags:
    """Which bytes are one of these ASCII characters."""
    found = np.zeros(len(data), bool)
    for char in chars.encode():
        found |= data == char
    return found


def changes(values: NDArray[Any]) -> Flags:
    """True at the first value, and wherever a value differs from the one before."""
    return np.append(True, values[1:] != values[:-1])[: len(values)]


def run_lengths(starts: Flags) -> Ints:
    return np.diff(np.flatnonzero(starts), append=len(starts))


def run_starts(lengths: Ints) -> Flags:
    """True at the first item of each run, for runs of these lengths laid end to end."""
    starts = np.zeros(lengths.sum() + 1, bool)
    starts[0] = starts[lengths.cumsum()] = True
    return starts[:-1]


def run_ends(starts: Flags) -> Flags:
    return np.roll(starts, -1)


def positions(lengths: Ints) -> Ints:
    """Each item's place within its run: 0, 1, 2, 0, 1 for lengths 3 and 2."""
    firsts: Ints = np.repeat(lengths.cumsum() - lengths, lengths)
    return np.arange(len(firsts)) - firsts

"""A small vocabulary for arrays of text.

Arrow does the work. It lets other threads run, and its regular expressions take linear time.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mcfv.episodes import Flags, Ints

Text: TypeAlias = Any
"""An Arrow array of strings, possibly dictionary-encoded, with no nulls."""


def as_text(strings: Iterable[str | bytes]) -> Text:
    return pa.array(strings, pa.string())


def as_cell(data: bytes) -> Text:
    """A whole text as an array of one cell, without a copy."""
    offsets = pa.py_buffer(np.array([0, len(data)], np.int32))
    return pa.StringArray.from_buffers(1, offsets, pa.py_buffer(data))


def distinct(text: Text) -> tuple[Ints, Text]:
    """A code for each cell and the text of each code, so that work is done once per value."""
    encoded = pc.dictionary_encode(text)
    return np.asarray(encoded.indices), encoded.dictionary


def plain(text: Text) -> Text:
    return text.cast(pa.string())


def trim(text: Text) -> Text:
    return pc.utf8_trim_whitespace(text)


def matches(text: Text, pattern: str) -> Flags:
    return np.asarray(pc.match_substring_regex(text, pattern))


def rewrite(text: Text, pattern: str, replacement: str) -> Text:
    return pc.replace_substring_regex(text, pattern, replacement)


def split_lines(text: Text) -> Text:
    return pc.split_pattern(text, "\n").flatten()


def filled(text: Text) -> Flags:
    return np.asarray(pc.binary_length(text)) > 0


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


def cut(text: Text, separators: str) -> tuple[Text, Ints]:
    """The trimmed pieces between separators that are outside brackets, and each one's cell."""
    lengths = np.asarray(pc.binary_length(text))
    data = pc.binary_join(pa.ListArray.from_arrays([0, len(text)], text), "\n")[0].as_buffer()
    ends = np.cumsum(lengths + 1) - 1
    marks = np.flatnonzero(among(np.frombuffer(data, np.uint8), f"()[]{separators}"))
    chars = np.frombuffer(data, np.uint8)[marks]
    change = among(chars, "([").view(np.int8) - among(chars, ")]").view(np.int8)
    is_end = np.zeros(len(data) + 1, bool)
    is_end[ends] = is_end[marks[(change == 0) & (change.cumsum(dtype=np.int32) == 0)]] = True
    stops = np.flatnonzero(is_end)
    return trim(slices(data, np.append(0, stops + 1)[:-1], stops)), ends.searchsorted(stops)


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

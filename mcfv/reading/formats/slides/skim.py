"""A long text as arrays of its words and the gaps between them. Nothing here knows a notation."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Flags, Ints, Progress
from mcfv.reading.limits import TOKENS_A_STEP, check_steps
from mcfv.reading.text.arrays import (
    Text,
    as_text,
    distinct,
    join,
    map_some,
    matches,
    positions,
    run_lengths,
    stems_of,
    strings,
)
from mcfv.reading.text.words import HEADING
from mcfv.spelling import NUMBER, UNSIGNED, keyboard

_LABEL = rf"(?<=\n)(?:[^\w\n]*+{HEADING}|[0-9]+[.)] )|[Ss]tep [0-9]+"
"""A heading, a row number or `Step 3` is one word, since its digits are no field."""
_TUPLE = r"\(-?[0-9]+(?:, ?(?:-?[0-9]+|True|False))+\)"
_NUMBER = rf"{NUMBER}(?:/{UNSIGNED})?"
_NAME = r"[^\W\d]\w*+"
_STATES = (f"{_NAME}|{_TUPLE}", _NAME, rf"{_NAME}(?: \w++)*+|{_TUPLE}")
WORDS = [re.compile(rf"({_LABEL}|{state}|{_NUMBER}|\n)") for state in _STATES]
"""The ways to find words: `(0, 1)` may be a state or a step, and `Room 3` one word or two."""
_BATCH = 20_000
"""The characters that are split at once. Other visitors wait while a pattern runs."""
_PERIOD = 840
"""Any step of up to 8 words fits a whole number of times into this many."""


@dataclass
class Words:
    """A line break is a word too. It begins each line, and one more ends the text."""

    codes: Ints
    spellings: Text
    """The word for each code."""
    gaps: Text
    """What stands before each word."""
    pattern: re.Pattern[str]

    @classmethod
    def of(cls, text: str, pattern: re.Pattern[str], progress: Progress = lambda _: None) -> Self:
        text = f"\n{text.rstrip()}\n"
        words, gaps, gap, start, size = [], [], "", 0, 0
        while start < len(text):
            end = text.find("\n", start + _BATCH)
            end = len(text) if end < 0 else end
            parts = pattern.split(gap + text[start:end])
            gap, start = parts.pop(), end
            gaps.append(as_text(parts[0::2]))
            words.append(as_text(parts[1::2]))
            check_steps(size := size + len(words[-1]), TOKENS_A_STEP)
            progress(end / len(text))
        codes, spellings = distinct(pa.concat_arrays(words))
        spellings = map_some(spellings, ~np.asarray(pc.string_is_ascii(spellings)), keyboard)
        return cls(codes, spellings, pa.concat_arrays(gaps).dictionary_encode(), pattern)

    @cached_property
    def is_break(self) -> Flags:
        return matches(self.spellings, r"^\n")[self.codes]

    @cached_property
    def lines(self) -> Ints:
        """The number of each word's line."""
        return self.is_break.cumsum(dtype=np.int32)

    @cached_property
    def stems(self) -> Text:
        return stems_of(self.spellings)

    @cached_property
    def is_number(self) -> Flags:
        """For each spelling."""
        return matches(self.spellings, f"^{_NUMBER}$")

    def shortened(self, last_line: int) -> Ints:
        """The places of the words up to this line's end, without the middle of any long line."""
        sizes = run_lengths(self.is_break[: self.lines.searchsorted(last_line + 1) + 1])
        middle = np.maximum(sizes // _PERIOD - 1, 0) * _PERIOD
        place = positions(sizes) - _PERIOD // 2
        return np.flatnonzero((place < 0) | (place >= middle.repeat(sizes)))

    def text(self, places: Ints) -> str:
        words = self.spellings.take(self.codes[places])
        return "".join(strings(join([self.gaps.take(places), words], "")))[1:].rpartition("\n")[0]

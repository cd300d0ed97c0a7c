"""The nesting of Python or JSON text, found for the whole text at once and never evaluated.

The *marks* of a text are its brackets, commas, colons and equals signs, outside strings and
comments. A *node* is the text between two marks. A list's items lie between its own marks.
"""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mcfv.episodes import Flags, Ints
from mcfv.reading.limits import (
    FIELDS_A_STEP,
    LINES_A_STEP,
    MARKS_A_STEP,
    MAX_DEPTH,
    ROWS_A_STEP,
    check_steps,
)
from mcfv.reading.model import Job, ReadError, quote
from mcfv.reading.text.arrays import Text, among, filled, matches, slices, trim
from mcfv.spelling import CLOSING, OPENING

EXAMPLE = "Episodes look like [[('A', 1), ('B', 0)], [('B', 2)]]."
_NO_COMMA = "a comma is missing between two brackets. To print an array, use its .tolist()"
_BLOCK = 2**18
_STRING_OR_COMMENT = re.compile(
    rb"""(?<!\w)(?:"(?:[^"\\\n]|\\.?)*+"?|'(?:[^'\\\n]|\\.?)*+'?)|(?:#(?!\d)|//).*"""
)
_DEPTH_CHANGE = bytes(
    1 if chr(b) in OPENING else 255 if chr(b) in CLOSING else 0 for b in range(256)
)
"""By byte, where 255 stands for −1."""


@dataclass(frozen=True)
class Nodes:
    """Nodes of one depth, in order. Node i lies between the marks `before[i]` and `after[i]`."""

    before: Ints
    after: Ints

    def __len__(self) -> int:
        return len(self.before)

    def __getitem__(self, which: Any) -> Self:
        return type(self)(self.before[which], self.after[which])


class Tree:
    """A text and its marks: their positions, characters and depths."""

    def __init__(self, data: bytes, job: Job) -> None:
        self.data = bytearray().join([b",", data, b"\n,"])  # so that all text lies between marks
        check_steps(self.data.count(b"\n"), LINES_A_STEP)
        self.bytes = np.frombuffer(self.data, np.uint8)
        self.comments: dict[int, bytes] = {}
        """The comments and line ends of each block that has any, by where it starts."""
        blocks, start, depth, marks = [], 0, 0, 0
        while start < len(self.data):
            job.progress(0.5 * start / len(self.data))
            at, start = self._find_marks(start)
            chars = self.bytes[at]
            change = np.frombuffer(chars.tobytes().translate(_DEPTH_CHANGE), np.int8)
            # A bracket has the depth of what it holds. A bad depth shows long before int8 wraps.
            depths = change.cumsum(dtype=np.int8) + np.int8(depth) + (change < 0)
            if (wrong := (depths > MAX_DEPTH) | (depths < (change < 0))).any():
                first = wrong.argmax()
                too_deep = f"brackets are nested more than {MAX_DEPTH} deep"
                problem = too_deep if depths[first] > 0 else "a bracket closes that was not opened"
                raise self._error_at(at[first], problem)
            depth += int(change.sum())
            marks += len(at) + 2 * int(np.count_nonzero(change > 0))
            check_steps(marks, MARKS_A_STEP)
            blocks.append((at, chars, change, depths))
        self.at, self.chars, change, self.depths = map(np.concatenate, zip(*blocks, strict=True))
        self.opens, self.closes = change > 0, change < 0
        self.is_key = among(self.chars, ":=")
        self._check_pairs()

    def roots(self) -> Nodes:
        """The outermost brackets."""
        ends = np.flatnonzero((self.depths == 1) & (self.opens | self.closes))
        check_steps(len(ends) // 2, ROWS_A_STEP)
        return Nodes(ends[::2] - 1, ends[1::2] + 1)

    def items(self, nodes: Nodes) -> tuple[Nodes, Ints]:
        """The items of these lists or objects, end to end, and how many each has."""
        if not (is_list := self.is_list(nodes)).all():
            odd = nodes[~is_list][:1]
            raise self.error(odd, f"expected a list, not {quote(self.text(odd)[0])}")
        check_steps(len(nodes), ROWS_A_STEP)
        if not len(nodes):
            return nodes, np.zeros(0, np.intp)
        span = slice(nodes.before[0] + 1, nodes.after[-1])
        own = np.flatnonzero((self.depths[span] == self.depths[span.start]) & ~self.is_key[span])
        check_steps(len(own), FIELDS_A_STEP)
        own += span.start
        lasts = np.flatnonzero(self.closes[own])
        if len(lasts) > len(nodes):  # other lists lie between these
            wanted = np.isin(own[lasts], nodes.after - 1, kind="table")
            own = own[np.repeat(wanted, np.diff(lasts, prepend=-1))]
            lasts = np.flatnonzero(self.closes[own])
            if (is_two := own[np.append(0, lasts[:-1] + 1)] != nodes.before + 1).any():
                raise self.error(nodes[is_two], _NO_COMMA)
        # Nothing follows the bracket of an empty list, or a trailing comma.
        is_void = self._is_blank(own[lasts - 1], own[lasts])
        is_item = np.ones(len(own), bool)
        is_item[lasts] = is_item[lasts[is_void] - 1] = False
        items = Nodes(own[is_item], own[1:][is_item[:-1]])
        return items, np.diff(lasts, prepend=-1) - 1 - is_void

    def entries(self, items: Nodes) -> tuple[Text, Nodes]:
        """The keys and the values of objects' items."""
        if not (has_key := self.is_key[items.before + 1]).all():
            raise self.error(items[~has_key], 'expected a name and a value, such as "reward": 1')
        colons = items.before + 1
        return self.text(Nodes(items.before, colons)), Nodes(colons, items.after)

    def is_list(self, nodes: Nodes) -> Flags:
        """Which nodes are in brackets of any kind."""
        return self.opens[nodes.before + 1] & self.closes[nodes.after - 1]

    def is_object(self, nodes: Nodes) -> Flags:
        """Which nodes are like `{"state": 0}` or `Step(state=0)`."""
        return self.is_list(nodes) & self.is_key.take(nodes.before + 2, mode="clip")

    def text(self, nodes: Nodes) -> Text:
        return slices(self.data, self.at[nodes.before] + 1, self.at[nodes.after])

    def line(self, nodes: Nodes, index: int = 0) -> int:
        """The line on which a node begins."""
        mark = nodes.before[index]
        return self.line_at(self.at[mark + 1])

    def error(self, nodes: Nodes, problem: str) -> ReadError:
        return ReadError(f"Line {self.line(nodes)}: {problem}. {EXAMPLE}")

    def check_only_data(self, roots: Nodes) -> None:
        """Refuse calls, arithmetic and missing commas: nothing may touch an inner bracket."""
        beside = (self.opens[1:] & (self.depths[1:] > 1)) | (self.closes & (self.depths > 1))[:-1]
        widths = np.diff(self.at)
        has_text = (widths > 2) | ((widths == 2) & (self.bytes[self.at[1:] - 1] > ord(" ")))
        beside &= has_text | (self.closes[:-1] & self.opens[1:])
        marks = np.flatnonzero(beside)
        root = roots.before.searchsorted(marks) - 1
        marks = marks[(root >= 0) & (marks < roots.after[root])]
        gaps = Nodes(marks, marks + 1)
        text = trim(self.text(gaps))
        is_call = matches(text, r"^[\w.]+$") & self.opens[marks + 1] & ~self.closes[marks]
        is_record = is_call & (self.chars[marks + 2] == ord("="))
        lacks_comma = self.closes[marks] & self.opens[marks + 1]
        for index in np.flatnonzero((filled(text) & ~is_record) | lacks_comma)[:1]:
            problem = f"{quote(text[index])} is not data, and nothing is computed"
            if is_call[index]:
                problem = f"a call to {quote(text[index])} is not data. Nothing is run"
            elif not text[index].as_py():
                problem = _NO_COMMA
            start, end = self.at[marks[index]] + 1, self.at[marks[index] + 1]
            raise self._error_at(end - len(self.data[start:end].lstrip()), problem)

    def _find_marks(self, start: int) -> tuple[NDArray[np.int32], int]:
        """The marks in one block, and where the next block starts. Comments are blanked out."""
        block = self.bytes[start : start + _BLOCK]
        spans = _quoted_spans(block)
        end = len(block)
        if len(spans) and spans[-1] >= end:  # the block ends inside a string or a comment
            end, spans = spans[-2], spans[:-2]
            if end == 0:
                raise self._error_at(start, "a string or a comment is far too long")
        lengths = np.diff(spans, prepend=0, append=end)
        outside = np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
        if (is_comment := among(block[spans[::2]], "#/")).any():
            kinds = np.zeros(len(lengths), bool)
            kinds[1::2] = is_comment
            in_comment = np.repeat(kinds, lengths)
            self.comments[start] = block[:end][in_comment | (block[:end] == ord("\n"))].tobytes()
            block[:end][in_comment] = ord(" ")
        marks = np.flatnonzero(among(block[:end], f"{OPENING}{CLOSING},:=") & outside)
        return (marks + start).astype(np.int32), start + int(end)

    def _check_pairs(self) -> None:
        """At each depth, brackets take turns to open and close, so neighbours must be a pair."""
        unclosed = []
        for depth in range(1, self.depths.max() + 1):
            is_bracket = (self.depths == depth) & (self.opens | self.closes)
            chars = np.append(np.compress(is_bracket, self.chars), np.uint8(0))
            # In ASCII, a closing bracket comes one or two places after its opening one.
            if (wrong := chars[1::2] - chars[:-1:2] - np.uint8(1) > 1).any():
                at = np.append(self.at[is_bracket], [len(self.data)])[2 * wrong.argmax() :]
                unclosed.append((at[1], -at[0]))
        if unclosed:
            raise self._error_at(-min(unclosed)[1], "a bracket is not closed")

    def _is_blank(self, before: Ints, after: Ints) -> Flags:
        last = self.at[after] - 1
        is_blank: Flags = (after == before + 1) & (
            (self.bytes[last] <= 32) | (last == self.at[before])
        )
        is_blank[is_blank] = ~filled(trim(self.text(Nodes(before, after)[is_blank])))
        return is_blank

    def line_at(self, position: int) -> int:
        return self.data.count(b"\n", 0, position) + 1

    def _error_at(self, position: int, problem: str) -> ReadError:
        return ReadError(f"Line {self.line_at(position)}: {problem}. {EXAMPLE}")


def _quoted_spans(block: NDArray[np.uint8]) -> Ints:
    """Where strings and comments start and end, in turn."""
    at = np.flatnonzero(among(block, "\"'#/\\\n"))
    is_quote = block[at] != ord("\n")
    quotes = at[is_quote]
    chars = block[quotes]
    # Nearly always there is one kind of quote and nothing else, so the quotes simply pair up.
    if (
        among(chars[:1], "\"'").all()
        and (chars == chars[:1]).all()
        and not (np.logical_xor.accumulate(is_quote) & ~is_quote).any()
        and among(block[quotes[::2][quotes[::2] > 0] - 1], f"{OPENING},:= \t\n").all()
    ):
        quotes[1::2] += 1
        return np.append(quotes, [len(block)]) if len(quotes) % 2 else quotes
    found = _STRING_OR_COMMENT.finditer(block.tobytes())
    return np.array([end for match in found for end in match.span()], np.intp)

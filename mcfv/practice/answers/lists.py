"""Answers that are numbers with no names: a list, an array or a grid, under at most a title."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from mcfv.labels import label_of
from mcfv.practice.answers.names import Names
from mcfv.practice.answers.scanning import Entry, scan
from mcfv.practice.typed import AnswerError
from mcfv.practice.verdict import listed
from mcfv.practice.work import Work
from mcfv.reading.text.numbers import is_number, number_of
from mcfv.reading.text.tokens import Token, split, text_of
from mcfv.spelling import CLOSING, OPENING

Cells: TypeAlias = dict[tuple[int, ...], str]
"""Numbers by their indices."""

NO_VALUE = ("nan", "None")
_MOST_DEPTH = 8


def bare_list(tokens: Sequence[Token], names: Names) -> Cells:
    """The numbers, or none if the answer is anything but a bare list."""
    body = tokens[_title_length(tokens) :]
    cells = _cells(_with_decimal_commas(body, len(names.places)))
    if not cells or _is_table(body, cells, names):
        return {}
    if len(body) < len(tokens):
        opening = tokens[: len(tokens) - len(body) + 1]
        is_named = any(entry.place is not None for entry in scan(opening, names))
        if is_named or len(cells) == 1:
            return {}
    return cells


def values_in_order(cells: Cells, names: Names) -> tuple[list[Entry], list[str]]:
    """Numbers go to the states that their indices name or else, one each, in state order."""
    labels, numbers = list(names.places), list(cells.values())
    for keys in (list(map(label_of, cells)), list(map(str, range(len(cells))))):
        if names.places.keys() <= set(keys):
            pairs = zip(keys, numbers, strict=True)
            return [Entry(key, number, names.places.get(key)) for key, number in pairs], []
    for end in (-1, 0):  # a terminal state's 0 may stand at either end
        if len(numbers) > len(labels) and number_of(numbers[end]) == 0:
            numbers.pop(end)
    if len(numbers) != len(labels):
        raise AnswerError(
            f"A bare list needs one number for each of the {len(labels):,} states. "
            f"Or give each number its state's name: {listed(labels)}."
        )
    entries = [Entry(labels[place], number, place) for place, number in enumerate(numbers)]
    return entries, [f"The numbers have no names, so they were read in order: {listed(labels)}."]


def returns_in_order(numbers: list[str], right: Work) -> tuple[list[Entry], list[str]]:
    """Numbers go to the steps from the first or, if most are right that way, from the last."""
    steps = right.episodes.n_steps
    forwards = [Entry(str(k), n, k if k < steps else None) for k, n in enumerate(numbers)]
    if len(numbers) == steps + 1 and number_of(numbers[0]) == 0:  # G starts at 0
        numbers = numbers[1:]
    pairs = zip(reversed(range(steps)), numbers, strict=False)
    backwards = [Entry(str(k), number, k) for k, number in pairs]

    def score(entries: list[Entry]) -> int:
        placed = ((number_of(e.number), e.place) for e in entries if e.place is not None)
        return sum(math.isclose(x, right.returns[k], abs_tol=0.01, rel_tol=1e-5) for x, k in placed)

    if len(numbers) <= steps and score(backwards) > max(score(forwards), len(numbers) / 2):
        return backwards, ["The returns were read last step first."]
    return forwards, []


def _title_length(tokens: Sequence[Token]) -> int:
    """How many tokens make up an opening such as `V =`, or else a first line of words."""
    if not tokens or tokens[0].kind != "name":
        return 0
    line = split(tokens, ["\n"])[0]
    signs = [at + 1 for at, token in enumerate(line) if token.kind in ("=", ":")]
    for end in signs:
        if end < len(line) and line[end].kind == "[":
            return end
    if len(line) < len(tokens):
        return len(line)
    return signs[0] if signs else 0


def _cells(tokens: Iterator[Token]) -> Cells:
    cells: Cells = {}
    index = [0]
    for token in tokens:
        if token.kind in OPENING and len(index) <= _MOST_DEPTH:
            index.append(0)
        elif token.kind in CLOSING and len(index) > 1:
            index.pop()
            index[-1] += 1
        elif token.kind == "number" or token.text in NO_VALUE:
            cells[tuple(index)] = token.text
            index[-1] += 1
        elif token.kind not in (",", ";", "\t", "\n", "."):
            return {}
    # Brackets round the whole add nothing to an index.
    if len({index[0] for index in cells}) == 1 and all(len(index) > 1 for index in cells):
        return {index[1:]: number for index, number in cells.items()}
    return cells


def _is_table(body: Sequence[Token], cells: Cells, names: Names) -> bool:
    """Whether its rows start with states, which are numbers or tuples of them."""
    numbers = list(cells.values())
    if len(numbers) == 2 * len(names.places) > 2 and numbers[::2] == list(names.places):
        return True  # the rows may share a line: 0 1.5, 1 -2
    lines = [line for line in split(body, ["\n"]) if line]
    rows = [[token.text for token in line if token.kind == "number"] for line in lines]
    if lines[0][0].kind in OPENING:
        rows = [[cells[i] for i in row] for _, row in itertools.groupby(cells, lambda i: i[:-1])]
    if len(rows) > 1 and all(len(row) > 1 and row[0] in names.places for row in rows):
        return True
    return any(names.longest(lines[0], at)[1] > at + 1 for at in range(3))


def _with_decimal_commas(tokens: Sequence[Token], expected: int) -> Iterator[Token]:
    """The tokens, with `1,5` as one number if spaces or semicolons part the numbers."""
    words: list[list[Token]] = []
    for token in tokens:
        goes_on = bool(words) and words[-1][0].kind == "number" and token.kind in ("number", ",")
        if token.gap or not goes_on:
            words.append([])
        words[-1].append(token)
    is_pair = expected == 2 and sum(word[0].kind == "number" for word in words) == 1
    for word in words:
        text = text_of(word).removesuffix(",")
        if len(word) > 2 and is_number(text) and not is_pair:
            yield Token("number", text)
        else:
            yield from word

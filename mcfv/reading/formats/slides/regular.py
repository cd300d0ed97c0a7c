"""A short cut for long texts that a program wrote, in whatever notation.

Such a text repeats a few phrases, such as "name, number, arrow, name". The parser reads its start,
as far as it takes to meet every phrase. If the fields there are simply the words, so are the rest.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from mcfv.episodes import Flags, Ints
from mcfv.reading.formats.slides.skim import WORDS, Words
from mcfv.reading.limits import FIELDS_A_STEP, check_steps
from mcfv.reading.model import MOST_LISTED, Job, ReadError
from mcfv.reading.rows import Lists
from mcfv.reading.text.arrays import (
    Text,
    changes,
    distinct,
    matches,
    positions,
    run_lengths,
    stems_of,
)
from mcfv.reading.text.words import HEADING

Parse: TypeAlias = Callable[[str, Job], list[Lists]]
Trial: TypeAlias = tuple[Lists, Job]
"""What the parser found in a text, and what turned up on the way."""

_LINES_AN_EPISODE = 4  # at most: a heading, states, rewards and an empty line
_FEWEST_LINES, _FIRST_LINES, _FIRST_CHARACTERS = 8, 120, 50_000
"""How much the parser reads at first."""
_MOST_PARSED = 0.2
"""The share of a text's lines past which the short cut is not worth trying."""
_SIGNED_NUMBER, _NUMBER, _TUPLE, _NAME = range(4)
"""The kinds of field. A sign only tells numbers apart in a text that writes `+`."""


class Layout(NamedTuple):
    """Where the fields are among a text's words."""

    first_line: int
    extras: Text
    """The stems of the words that are no fields, such as `Rewards` or `xrightarrow`."""
    lines_a_list: int
    is_apart: bool
    """Whether all of an episode's states come before its rewards."""


class Sample(NamedTuple):
    """The start of a text, and what the parser made of it."""

    places: Ints
    lists: Lists
    job: Job
    layout: Layout


def read(text: str, job: Job, parse: Parse) -> Lists | None:
    """What `parse` gives, several times faster, if the text is regular."""
    try_out = cache(partial(_plain_reading, parse, job))
    lines = min(max(text.count("\n", 0, _FIRST_CHARACTERS), _FEWEST_LINES), _FIRST_LINES)
    size = lines + _LINES_AN_EPISODE
    start = "\n".join(text.split("\n", size)[:size])
    for pattern in WORDS:
        if sample := _sample(words := Words.of(start, pattern), lines, try_out):
            break
    else:
        return None
    if start != text:
        words = Words.of(text, pattern, lambda share: job.progress(0.6 * share))
    phrases = _phrases(words, sample)
    last_new_line = int(words.lines[phrases.argmax() - 1])
    if lines < last_new_line < _MOST_PARSED * words.lines[-1]:
        if not (sample := _sample(words, last_new_line, try_out)):
            return None
        phrases = _phrases(words, sample)  # since more words may now be known as extras
    if not _has_every_phrase(sample, words, phrases):
        return None
    job.adopt(sample.job)
    lists = _as_lists(words, sample.layout, sample.lists)
    check_steps(len(lists.cells), FIELDS_A_STEP // 2)
    return lists


def _sample(words: Words, lines: int, try_out: Callable[[str], Trial | None]) -> Sample | None:
    """These first lines, and the rest of their last episode, if their fields are their words."""
    for last_line in range(lines, lines + _LINES_AN_EPISODE):
        text = words.text(places := words.shortened(last_line))
        if trial := try_out(text):
            layout = _layout(Words.of(text, words.pattern), trial[0])
            return Sample(places, *trial, layout) if layout else None
    return None


def _plain_reading(parse: Parse, like: Job, text: str) -> Trial | None:
    """The text's one reading, unless there is anything to ask or to tell about its episodes."""
    try:
        readings = parse(text, job := Job(like.options, lambda _: None))
    except ReadError:
        return None
    if len(readings) != 1:
        return None
    lists = readings[0]
    has_questions = lists.doubts or lists.loose or lists.open_line or job.doubts
    has_marks = lists.marked_by == "line" or lists.cut_off is not None
    has_remarks = any(line > lists.line(0) for line, _ in lists.left_out + job.unsure_lines)
    has_notes = any(line >= lists.line(0) for line, _ in job.left_out)
    lists_them_all = not has_notes or len(job.left_out) == MOST_LISTED
    if has_questions or has_marks or has_remarks or not lists_them_all:
        return None
    return lists, job


def _layout(words: Words, parsed: Lists) -> Layout | None:
    """The layout under which the words are just what the parser found."""
    first_line = parsed.line(0)
    codes = np.unique(words.codes[words.lines >= first_line])
    stems = words.stems.take(codes[~words.is_number[codes]]).unique()
    extras = stems.filter(pc.invert(pc.is_in(stems, stems_of(parsed.cells.unique()))))
    for lines_a_list, is_apart in (1, False), (1, True), (2, True):
        layout = Layout(first_line, extras, lines_a_list, is_apart)
        if _are_alike(_as_lists(words, layout, parsed), parsed):
            return layout
    return None


def _are_alike(one: Lists, other: Lists) -> bool:
    if not np.array_equal(one.lengths, other.lengths) or one.cells != other.cells:
        return False
    return all(np.array_equal(changes(one.groups[k]), changes(other.groups[k])) for k in one.groups)


def _is_extra(words: Words, layout: Layout) -> Flags:
    """For each spelling, whether it is no field."""
    return np.asarray(pc.is_in(words.stems, layout.extras))


def _fields(words: Words, layout: Layout) -> tuple[Ints, Ints]:
    """The places of the fields, each state before its reward, and their number in each list."""
    is_field = ~_is_extra(words, layout)[words.codes] & (words.lines >= layout.first_line)
    places = np.flatnonzero(is_field)
    starts = changes(words.lines[places])
    if not layout.is_apart:
        return places, run_lengths(starts)
    firsts = np.flatnonzero(starts)[:: layout.lines_a_list]
    lengths = np.diff(firsts, append=len(places))
    step, is_reward = np.divmod(positions(lengths), 2)
    first_state, first_reward = firsts.repeat(lengths), (firsts + -(-lengths // 2)).repeat(lengths)
    return places[np.where(is_reward, first_reward, first_state) + step], lengths


def _as_lists(words: Words, layout: Layout, parsed: Lists) -> Lists:
    places, lengths = _fields(words, layout)
    numbers = words.lines[places[lengths.cumsum() - lengths]]
    line_starts = np.flatnonzero(words.is_break)[:-1]
    first_words = words.codes[line_starts + 1]
    is_empty = words.is_break[line_starts + 1]
    return replace(
        parsed,
        cells=words.spellings.take(words.codes[places]),
        lengths=lengths,
        line=lambda index: int(numbers[index]),
        groups={
            "blank": is_empty.cumsum()[numbers - 1],
            "runs": _runs(words, first_words, numbers, parsed).cumsum()[numbers - 1],
        },
    )


def _runs(words: Words, first_words: Ints, numbers: Ints, parsed: Lists) -> Flags:
    """Which lines have a new heading or, if there are no headings, start the numbering again."""
    begins = np.zeros(len(first_words), bool)
    if parsed.marked_by == "headings":
        is_heading = matches(words.spellings, HEADING)[first_words]
        begins[is_heading] = True
        begins[numbers - 1] = False
        begins[is_heading] |= changes(first_words[is_heading])
    elif changes(parsed.groups["runs"])[1:].any():
        begins = first_words == first_words[numbers[0] - 1]
    return begins


def _phrases(words: Words, sample: Sample) -> Ints:
    """A number for the phrase that ends in each word, counting up as new ones come.

    A phrase is a little longer than a step. Only the kinds of its words count, and their gaps.
    """
    kinds = _kinds(words, sample.layout).astype(np.uint64)
    symbols = kinds * np.uint64(len(words.gaps.dictionary)) + np.asarray(words.gaps.indices, "u4")
    base = (symbols.max() + np.uint64(1)) | np.uint64(1)  # odd, so that overflow loses no word
    phrases = symbols.copy()
    for distance in range(1, max(sample.lists.width, 2) + 2):
        phrases *= base
        phrases[distance:] += symbols[:-distance]
    phrases[words.lines < sample.layout.first_line] = 0
    return np.asarray(pd.factorize(phrases)[0])


def _kinds(words: Words, layout: Layout) -> Ints:
    """A number for each word. States are of one kind, and so are rewards, with two exceptions.

    The parser may take `then B`, or the word of a short line such as `Page 2`, for something else.
    Those and the extras have a kind for each stem.
    """
    stems, is_extra = words.stems, _is_extra(words, layout)
    own = distinct(stems)[0] + _NAME + 1
    kinds: Ints = np.where(is_extra | matches(stems, r"^[^(].* "), own, _NAME)
    kinds[matches(stems, r"^\(")] = _TUPLE
    kinds[words.is_number] = _NUMBER
    if matches(stems, r"^\+").any():
        kinds[matches(stems, "^[-+]")] = _SIGNED_NUMBER
    kinds = kinds[words.codes]
    is_short = np.bincount(words.lines, ~is_extra[words.codes]) <= 2
    stands_alone = is_short[words.lines] & (kinds == _NAME)
    kinds[stands_alone] = own[words.codes[stands_alone]]
    return kinds


def _has_every_phrase(sample: Sample, words: Words, phrases: Ints) -> bool:
    """Whether the parser met them all, and each list of rewards begins as one that it met."""
    if not np.bincount(phrases[sample.places], minlength=phrases.max() + 1).all():
        return False
    last_line = words.codes[words.lines.searchsorted(words.lines[-2]) :]
    if _is_extra(words, sample.layout)[last_line].all():  # a heading with nothing under it
        return False
    if not sample.layout.is_apart:
        return True
    places, lengths = _fields(words, sample.layout)
    if lengths.min() < 2:
        return False
    beginnings = phrases[places[lengths.cumsum() - lengths + 1]]
    return bool(np.isin(beginnings, beginnings[: len(sample.lists.lengths)]).all())

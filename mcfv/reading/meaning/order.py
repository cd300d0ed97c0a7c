"""Putting each episode's rows in order, and noticing runs whose rows are interleaved."""

import re

import numpy as np
import pyarrow.compute as pc

from mcfv.episodes import Flags, Floats, Ints
from mcfv.reading.limits import FIRST_NAMES, SAMPLE
from mcfv.reading.meaning.columns import Table
from mcfv.reading.meaning.shapes import is_like_ids
from mcfv.reading.model import MOST_OFFERED, Ambiguous, Job, quote
from mcfv.reading.text.arrays import Text, changes, each_matches, matches, plain
from mcfv.reading.text.labels import in_turn
from mcfv.reading.text.numbers import are_whole, numbers

_SOURCE = re.compile(
    r"(?i)(run|seed|env|environment|worker|agent|actor|trial|game|policy|experiment|session|file"
    r"|user|player|student|participant|subject|person|patient|customer|team|group)"
    r"([ _]?(id|idx|index|num|number|no|name))?"
)
"""Columns that say where a step came from."""
_CLOCK = 10**9
"""Whole numbers from here up are moments in time, and not counts."""


def steps_of(table: Table) -> Floats | None:
    """Each row's step number or time, if a column gives them all."""
    if not table.roles["t"]:
        return None
    column = table.column("t")
    if matches(plain(column[:1]), r"^\s*(\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d)")[0]:  # these sort as text
        return np.asarray(pc.rank(plain(column), tiebreaker="dense"), np.float64) + _CLOCK
    steps = numbers(column)
    return steps if np.isfinite(steps).all() else None


def in_order(table: Table, starts: Flags, job: Job) -> Table:
    """The table with its rows in the order of their steps. Only whole counts reorder unasked."""
    if job.options.order == "rows":
        return table
    steps = steps_of(table)
    if steps is None or not (are_whole(steps) or job.options.order):
        _check_not_interleaved(table, starts, job)
        return table

    name, inside = table.heading("t"), ~starts[1:]
    is_sorted = (np.diff(steps)[inside] >= 0).all()
    order = np.arange(len(table)) if is_sorted else np.lexsort((steps, starts.cumsum()))
    gaps, rows = np.diff(steps[order])[inside], order[1:][inside]
    is_clock, is_time = steps[0] >= _CLOCK, "time" in name.lower() and "step" not in name.lower()
    could_count = not is_clock and not (is_time and steps[order][starts].any())
    if could_count and (gaps == 0).any() and not job.options.order:
        place = table.rows.place(rows[(gaps == 0).argmax()])
        question = f"{place}: the episode already has this {quote(name)}. Are several runs mixed?"
        raise _ask_for_runs(table, question, _separating(table, starts, steps), job)
    _check_not_interleaved(table, starts, job)
    if is_sorted:
        if could_count and 0 < 2 * np.count_nonzero(gaps != 1) <= len(gaps):
            place = table.rows.place(rows[(gaps != 1).argmax()])
            job.notices.append(f"{place}: {quote(name)} skips a number.")
        return table

    counts_up = (gaps == 1).all() or "step" in name.lower()
    if job.options.order or (could_count and counts_up):
        job.notices.append(f"Rows were put in the order of {quote(name)}.")
        return table.take(order)
    if is_time and not (is_clock or counts_up):
        return table  # durations
    raise job.ask(
        f"The rows are not in the order of {quote(name)}. Which is the order of the steps?",
        {f"by {quote(name)}": {"order": "steps"}, "as the rows stand": {"order": "rows"}},
    )


def sources(table: Table) -> list[int]:
    """The unused columns whose names say that they tell runs apart."""
    return [k for k in table.roles["_"] if _SOURCE.fullmatch(table.rows.headings[k])]


def _check_not_interleaved(table: Table, starts: Flags, job: Job) -> None:
    """Ask about an unused column that changes within an episode as if it named runs."""
    if job.options.run or not table.rows.names:
        return
    named = sources(table)
    for k in named + table.spare:
        column = table.rows.columns[k][: None if k in named else SAMPLE]
        codes, own_starts = in_turn(column), starts[: len(column)]
        if not (changes(codes) & ~own_starts).any():
            continue
        if k in named or _takes_turns(codes, own_starts) or _names_blocks(column, own_starts):
            question = f"{quote(table.rows.headings[k])} changes within an episode. Are runs mixed?"
            raise _ask_for_runs(table, question, [k], job)


def _names_blocks(column: Text, starts: Flags) -> bool:
    """Whether it has words, each for one block of rows, and some block holds several episodes."""
    is_words = each_matches(column, r"^\pL").all()
    spans_episodes = (starts & ~changes(in_turn(column))).any()
    return bool(is_words and is_like_ids(column) and spans_episodes)


def _takes_turns(codes: Ints, starts: Flags) -> bool:
    """Whether values come round in a fixed order, and each more than once in the first episode."""
    period = int(codes.max()) + 1
    first_episode = int(np.append(starts[1:], True).argmax()) + 1
    head = codes[: max(first_episode, 2 * period)]
    is_cycle = len(head) >= 2 * period and np.array_equal(head, np.arange(len(head)) % period)
    return bool(
        is_cycle and first_episode > period and (codes[period:] == codes[:-period]).mean() > 0.8
    )


def _separating(table: Table, starts: Flags, steps: Floats) -> list[int]:
    """The unused columns by which no step number comes twice in an episode."""
    episode, found = starts.cumsum()[:SAMPLE], []
    for k in dict.fromkeys(sources(table) + table.roles["_"][:FIRST_NAMES]):
        codes = in_turn(table.rows.columns[k][:SAMPLE])
        is_unique = len(set(zip(episode, codes, steps, strict=False))) == len(codes)
        if is_unique and codes.max() + 1 < len(codes):
            found.append(k)
    return found[:MOST_OFFERED]


def run_answers(table: Table, columns: list[int]) -> dict[str, dict[str, str]]:
    names = [table.rows.headings[k] for k in columns]
    return {f"{quote(name)} tells runs apart": {"run": name} for name in names}


def _ask_for_runs(table: Table, question: str, columns: list[int], job: Job) -> Ambiguous:
    answers = run_answers(table, columns) | {"no, keep the rows as they stand": {"order": "rows"}}
    if not columns:
        question += " If so, give each episode an id of its own."
    return job.ask(question, answers)

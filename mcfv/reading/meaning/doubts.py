"""Signs that the columns or the states are not what they were taken for."""

import re

import numpy as np

from mcfv.episodes import Flags, Floats
from mcfv.reading.limits import SAMPLE
from mcfv.reading.meaning import order
from mcfv.reading.meaning.columns import Table
from mcfv.reading.model import UNUSED_COUNT, Job, ReadError, quote
from mcfv.reading.text.arrays import changes, matches, plain, run_lengths
from mcfv.reading.text.labels import follows
from mcfv.reading.text.numbers import are_whole, numbers
from mcfv.reading.text.words import COUNT, GAMMA_NAME, blanks

_FROM_RESET = r"^\(.*, \{.*\}\)$"


def check_columns(table: Table, starts: Flags, job: Job) -> None:
    """An unused column must not be the state before the step, nor say how often it happened."""
    rows = table.rows
    for k in table.roles["_"][:50] if rows.names else ():
        name = rows.headings[k]
        if not job.options.state and _is_the_state_before(table, k, starts):
            answers = {
                f"the column {quote(each)}": {"state": (each,)}
                for each in (name, table.heading("s"))
            }
            raise job.ask("Which column holds the state that each reward follows?", answers)
        if re.fullmatch(COUNT, name) and _counts_episodes(numbers(rows.columns[k]), starts):
            raise ReadError(UNUSED_COUNT.format(quote(name)))


def _is_the_state_before(table: Table, k: int, starts: Flags) -> bool:
    """Whether each row's state is what the next row has in this column."""
    if table.roles["n"] or len(table.roles["s"]) != 1:
        return False
    before, inside = plain(table.rows.columns[k][:SAMPLE]), ~starts[1:SAMPLE]
    agrees = follows(before, plain(table.column("s")[:SAMPLE]))[inside]
    moves = changes(table.codes[:SAMPLE])[1:][inside]
    return bool(moves.sum() > 1 and agrees.all() and not blanks(before).any())


def _counts_episodes(counts: Floats, starts: Flags) -> bool:
    is_by_episode = (changes(counts) <= starts).all() and (counts >= 1).all() and are_whole(counts)
    is_the_length = np.array_equal(counts[starts], run_lengths(starts))
    return bool(is_by_episode and (counts > 1).any() and not is_the_length)


def check_begins_an_episode(table: Table, starts: Flags) -> None:
    """One of several files must not take up an episode where another left off."""
    if (steps := order.steps_of(table)) is None or not starts[1:].any():
        return
    first, *others = np.minimum.reduceat(steps, np.flatnonzero(starts))
    if max(others) <= 1 and first > max(others):
        raise ReadError(
            f"{table.rows.place(0)} is in the middle of an episode. If another file has its start, "
            "join the files into one."
        )


def check_states(table: Table) -> None:
    """No state may be what env.reset() returns, nor a title or γ on a line of its own."""
    if not table.is_download:
        is_pair = matches(table.names, _FROM_RESET)
        if is_pair.any() and not is_pair.all():
            row = int(is_pair[table.codes].argmax())
            raise ReadError(
                f"{table.rows.place(row)}: {quote(table.state(row))} is the (observation, info) "
                "that env.reset() returns. Log the observation alone."
            )
    for row in filter(lambda row: _stands_alone(table, row), (0, len(table) - 1)):
        place, state, reward = table.rows.place(row), table.state(row), table.rewards[row]
        if re.fullmatch(GAMMA_NAME, state) and 0.5 < reward < 1:
            raise ReadError(
                f"{place}: {quote(state)} could be a state, or give γ. For γ, write "
                f"gamma = {reward:g} in one cell. For a state, rename it."
            )
        is_outsize = abs(reward) >= 100 and (abs(table.rewards) * 10 > abs(reward)).sum() == 1
        is_in_place = row == 0 or 1900 < reward < 2100  # a title comes first, and a source last
        if (
            is_outsize
            and is_in_place
            and not table.rows.names
            and table.rows.marked_by != "brackets"
        ):
            raise ReadError(
                f"{place} could be a remark, or a step in {quote(state)}. Put # before a remark, "
                "or end after a step."
            )


def _stands_alone(table: Table, row: int) -> bool:
    """Whether the first or last row has a line to itself, and is its state's only one."""
    if table.is_exact or table.roles["e"] or len(table) == 1:
        return False
    is_apart = table.rows.line(row) != table.rows.line(row + 1 if row == 0 else row - 1)
    return is_apart and np.count_nonzero(table.codes == table.codes[row]) == 1

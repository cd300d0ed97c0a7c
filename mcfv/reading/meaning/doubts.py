"""Signs that the data is not what it was taken for, and the one question about all doubts."""

import re
from collections.abc import Sequence

import numpy as np

from mcfv.episodes import Flags, Floats
from mcfv.reading.limits import FIRST_CELLS, SAMPLE
from mcfv.reading.meaning import order
from mcfv.reading.meaning.columns import Table
from mcfv.reading.model import MOST_LISTED, UNUSED_COUNT, Job, ReadError, quote
from mcfv.reading.text.arrays import Text, changes, matches, plain, run_lengths, strings
from mcfv.reading.text.labels import follows
from mcfv.reading.text.numbers import are_whole, numbers
from mcfv.reading.text.words import COUNT, GAMMA_NAME, blanks

_FROM_RESET = r"^\(.*, \{.*\}\)$"
_WORD = r"^\p{Latin}[\p{Ll} ]{3,19}$"
"""Shorter words, and codes such as `LRLL` or `s12`, often differ by a letter on purpose."""
_A_COUNT = r"(?i)^ *(?:\([x×] ?\d+\)|\(?(?:twice|thrice|\d+ times)\)?) *$"
_MOST_ASKED = 3
_COURSE_NUMBER, _YEARS = 100, range(1901, 2100)


def settle(doubts: Sequence[str], job: Job) -> None:
    if doubts and not job.options.doubts:
        more = len(doubts) - _MOST_ASKED
        shown = [*doubts[:_MOST_ASKED], *(["There are more like these."] if more > 0 else [])]
        raise job.ask("\n".join(shown), {"read it as it stands": {"doubts": "accept"}})


def check_columns(table: Table, starts: Flags, job: Job) -> None:
    """An unused column must not be the state before the step, nor say how often it happened."""
    rows = table.rows
    for k in table.spare:
        name = rows.headings[k]
        if not job.options.state and _is_the_state_before(table, k, starts):
            answers = {
                f"the column {quote(each)}": {"state": (each,)}
                for each in (name, table.heading("s"))
            }
            raise job.ask("Which column holds the state that each reward follows?", answers)
        if re.search(COUNT, name) and _counts_episodes(numbers(rows.columns[k]), starts):
            job.doubt(UNUSED_COUNT.format(quote(name)))
        elif (is_a_count := matches(_remarks(rows.columns[k]), _A_COUNT)).any():
            row = is_a_count.argmax()
            job.doubt(f"{rows.place(row)}: {UNUSED_COUNT.format(quote(rows.cell(k, row)))}")


def _remarks(column: Text) -> Text:
    """A column of remarks has blanks. Of any other, the start shows what it holds."""
    start = plain(column[:SAMPLE])
    return plain(column) if blanks(start[:FIRST_CELLS]).any() else start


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


def check_begins_an_episode(table: Table, starts: Flags, job: Job) -> None:
    """One of several files must not take up an episode where another left off."""
    if (steps := order.steps_of(table)) is None or not starts[1:].any():
        return
    first, *others = np.minimum.reduceat(steps, np.flatnonzero(starts))
    if max(others) <= 1 and first > max(others):
        job.doubt(
            f"{table.rows.place(0)} is in the middle of an episode. If another file has its start, "
            "join the files into one."
        )


def check_counts_start_again(table: Table, starts: Flags, job: Job) -> None:
    """Where most episodes count their steps from 0 or 1, one that counts on has a wrong id."""
    if (steps := order.steps_of(table)) is None or job.options.split:
        return
    firsts = np.flatnonzero(starts)
    starts_again = steps[firsts] == steps[0]
    if steps[0] not in (0, 1) or starts_again.mean() <= 0.5:
        return
    counts_on = ~starts_again & (steps[firsts] == steps[firsts - 1] + 1)
    for row in firsts[counts_on][:MOST_LISTED]:
        job.doubt(
            f"{table.rows.place(row)} is read as the start of an episode, but counts on from the "
            "step above. If it is a slip, mend it."
        )


def check_states(table: Table, job: Job) -> None:
    """No state may be what env.reset() returns, nor a title or γ on a line of its own."""
    is_pair = matches(table.names, _FROM_RESET)
    if is_pair.any() and not is_pair.all() and not table.is_download:
        row = int(is_pair[table.codes].argmax())
        raise ReadError(
            f"{table.rows.place(row)}: {quote(table.state(row))} is the (observation, info) "
            "that env.reset() returns. Log the observation alone."
        )
    for row in filter(lambda row: _stands_alone(table, row), (0, len(table) - 1)):
        state, reward = table.state(row), table.rewards[row]
        step = f"{table.rows.place(row)} is read as a step in {quote(state)}."
        if re.fullmatch(GAMMA_NAME, state) and 0.5 < reward < 1:
            job.doubt(f"{step} If it gives γ, write gamma = {reward:g} in one cell.")
        elif _is_like_a_title(table, row):
            job.doubt(f"{step} If it is a remark, put # before it.")


def check_spelling(table: Table, job: Job) -> None:
    """A word that comes once may be a slip for one that comes often, as `Stduy` is for `Study`."""
    if table.is_exact or len(table.names) > SAMPLE:
        return
    is_word = matches(table.names, _WORD)
    if is_word.sum() < 2:
        return
    times = np.bincount(table.codes, minlength=len(table.names))
    rare, usual = (set(strings(table.names.filter(is_word & f))) for f in (times == 1, times > 1))
    meant = {slip: word for word in sorted(usual) for slip in _slips(word)}
    meant |= {word: other for word in rare for other in sorted(_slips(word) & usual)}
    for word in sorted(rare & meant.keys()):
        row = (table.codes == table.names.index(word).as_py()).argmax()
        job.doubt(
            f"{table.rows.place(row)}: {quote(word)} is read as a state of its own. If it is a "
            f"slip for {quote(meant[word])}, mend it."
        )


def _slips(word: str) -> set[str]:
    """The word with two letters swapped, or with one missing from its middle."""
    inner = range(1, len(word) - 1)
    swapped = {word[:k] + word[k + 1] + word[k] + word[k + 2 :] for k in inner}
    return swapped | {word[:k] + word[k + 1 :] for k in inner}


def _is_like_a_title(table: Table, row: int) -> bool:
    """Whether a line is like `CS-234` at the top, or `Sutton and Barto, 2018` at either end."""
    if table.rows.names or table.rows.marked_by == "brackets":
        return False
    number = abs(table.rewards[row])
    is_outsize = number >= _COURSE_NUMBER and (abs(table.rewards) * 10 > number).sum() == 1
    return bool(is_outsize and (row == 0 or number in _YEARS))


def _stands_alone(table: Table, row: int) -> bool:
    """Whether the first or last row has a line to itself, and is its state's only one."""
    if table.is_exact or table.roles["e"] or len(table) == 1:
        return False
    is_apart = table.rows.line(row) != table.rows.line(row + 1 if row == 0 else row - 1)
    return is_apart and np.count_nonzero(table.codes == table.codes[row]) == 1

"""Numbers that are sums of rewards, and not rewards: rows of totals, and running totals."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from mcfv.episodes import Flags, Floats
from mcfv.reading.meaning.columns import RUNNING_TOTAL, Table
from mcfv.reading.model import MOST_LISTED, Job, quote
from mcfv.reading.text.arrays import changes, distinct, filled, matches, run_ends
from mcfv.reading.text.words import TOTAL

_TOTAL_ROW = rf"^{TOTAL}(?i:[ _]?(?:reward|return|score|point)s?)?:?$"
_STATISTIC = r"(?i)^(?:average|avg|mean|steps|length|epsilon|elapsed|duration|score)\b[a-z ]*:?$"


def without_total_rows(table: Table, starts: Flags, job: Job) -> Table:
    """The same table, unless some rows look like totals: then a question, or its answer."""
    if job.options.totals in ("none", "running") or (table.is_exact and not job.options.totals):
        return table
    is_total, is_likely = _possible_totals(table, starts)
    if job.options.totals == "rows" and is_total.any():
        for row in np.flatnonzero(is_total)[:MOST_LISTED]:
            job.leave_out_as_told(table.rows.line(row), table.state(row))
        return table.take(np.flatnonzero(~is_total))
    if is_likely:
        row = is_total.argmax()
        raise job.ask(
            f"{table.rows.place(row)}: is {quote(table.state(row))} a total or a note, or is it "
            "a state?",
            {"a total or a note, to leave out": {"totals": "rows"}, "a state": {"totals": "none"}},
        )
    return table


def _possible_totals(table: Table, starts: Flags) -> tuple[Flags, bool]:
    """The rows that may be totals, and whether the data speaks for that."""
    is_named = matches(table.names, _TOTAL_ROW)[table.codes]
    if (lacks_id := _lack_their_id(table)).any():
        return is_named | lacks_id, True
    if (is_statistic := _statistics(table, starts)).any():
        return is_named | is_statistic, True
    if is_named.any():
        ends_each = is_named.sum() > 1 and np.array_equal(is_named, run_ends(starts))
        return is_named, ends_each or _could_be_sums(table.rewards, is_named, starts)
    has_last_state = table.codes == table.codes[-1]
    could_close = bool(table.rows.names or has_last_state.sum() > 1)
    is_likely = could_close and _closes_with_sums(table.rewards, has_last_state, starts)
    return has_last_state & is_likely, is_likely


def _statistics(table: Table, starts: Flags) -> Flags:
    """Rows such as `Steps: 12` that come once, or only ever open or close an episode."""
    is_named = matches(table.names, _STATISTIC)
    if table.rows.names or not is_named.any():
        return np.zeros(len(table), bool)
    times = np.bincount(table.codes, minlength=len(is_named))
    is_inside = ~(starts | run_ends(starts) | is_named[np.roll(table.codes, -1)])
    times_inside = np.bincount(table.codes[is_inside], minlength=len(is_named))
    return np.asarray((is_named & ((times == 1) | (times_inside == 0)))[table.codes])


def _lack_their_id(table: Table) -> Flags:
    """The rows with no episode, in a table that repeats the episode on other rows."""
    lacks = np.zeros(len(table), bool)
    if table.roles["e"] and pa.types.is_string((ids := table.column("e")).type):
        lacks = ~filled(ids)
        if lacks.any() and (changes(distinct(ids)[0]) | lacks).all():  # on first rows only
            lacks[:] = False
    return lacks


def _closes_with_sums(rewards: Floats, is_total: Flags, starts: Flags) -> bool:
    """Whether these rows hold each episode's sum, or one holds that of all, whatever their name."""
    if not starts[1:].any() or (is_total & ~run_ends(starts)).any():
        return False
    terms = _terms(rewards, is_total)
    firsts = np.flatnonzero(starts) if is_total.sum() == starts.sum() else np.array([0])
    sums, sizes = np.add.reduceat(terms, firsts), np.add.reduceat(terms != 0, firsts, dtype=int)
    is_sum = len(sums) == is_total.sum() and np.allclose(rewards[is_total], sums, rtol=1e-3)
    return bool(is_sum and sums.any() and sizes.max() > (1 if len(sums) > 1 else 2))


def _could_be_sums(rewards: Floats, is_total: Flags, starts: Flags) -> bool:
    """Whether each of these rows holds a sum or a mean of some rows above it."""
    sums, counts = (np.append(0, x.cumsum()) for x in (_terms(rewards, is_total), ~is_total))
    at, firsts = np.flatnonzero(is_total), np.flatnonzero(starts)
    own, before = (firsts[np.maximum(firsts.searchsorted(at, "right") - k, 0)] for k in (1, 2))
    is_sum = np.zeros(len(at), bool)
    for since in own, before, np.append(0, at[:-1]), 0:  # an episode, the last total, or the top
        total, size = sums[at] - sums[since], np.maximum(counts[at] - counts[since], 1)
        for value in total, total / size:
            is_sum |= np.isclose(rewards[at], value, rtol=1e-3)
    return bool(is_sum.all() and rewards[at].any())


def _terms(rewards: Floats, is_total: Flags) -> Floats:
    return np.where(is_total, 0, np.nan_to_num(rewards, posinf=0, neginf=0))


def without_running_totals(table: Table, starts: Flags, job: Job) -> Table:
    """The table with each step's own reward, if its rewards are totals so far."""
    name = table.heading("r")
    if job.options.totals is None and RUNNING_TOTAL.search(name):
        raise job.ask(
            f"Does {quote(name)} hold each step's own reward, or a running total?",
            {
                "a running total for the episode": {"totals": "running"},
                "each step's own reward": {"totals": "none"},
            },
        )
    if job.options.totals != "running":
        return table
    earlier = np.nan_to_num(np.roll(table.rewards, 1))
    return replace(table, rewards=np.where(starts, table.rewards, table.rewards - earlier))

"""Numbers that are sums of rewards, and not rewards: rows of totals, and running totals."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from mcfv.episodes import Flags, Floats
from mcfv.reading.meaning.columns import RUNNING_TOTAL, Table
from mcfv.reading.model import Job, quote
from mcfv.reading.text.arrays import changes, distinct, filled, matches, run_ends
from mcfv.reading.text.words import TOTAL

_TOTAL_ROW = rf"^{TOTAL}(?i:[ _]?(?:reward|return|score|point)s?)?:?$"


def without_total_rows(table: Table, starts: Flags, job: Job) -> Table:
    """The same table, unless some rows look like totals: then a question, or its answer."""
    if job.options.totals in ("none", "running") or (table.is_exact and not job.options.totals):
        return table
    is_total = matches(table.names, _TOTAL_ROW)[table.codes]
    if (lacks_id := _lack_their_id(table)).any():
        is_total, is_likely = is_total | lacks_id, True
    elif not is_total.any():
        is_total = _last_rows_of_one_name(table, starts)
        is_likely = bool(is_total.any()) and _are_sums(
            table.rewards, is_total, starts, is_named=False
        )
        is_total &= is_likely
    else:
        ends_each = is_total.sum() > 1 and np.array_equal(is_total, run_ends(starts))
        is_likely = ends_each or _are_sums(table.rewards, is_total, starts, is_named=True)
    if job.options.totals == "rows" and is_total.any():
        for row in np.flatnonzero(is_total)[:50]:
            job.leave_out(table.rows.line(row), table.state(row), could_be_steps=False)
        return table.take(np.flatnonzero(~is_total))
    if is_likely:
        row = is_total.argmax()
        raise job.ask(
            f"{table.rows.place(row)}: is {quote(table.state(row))} a total or a note, or is it "
            "a state?",
            {"a total or a note, to leave out": {"totals": "rows"}, "a state": {"totals": "none"}},
        )
    return table


def _lack_their_id(table: Table) -> Flags:
    """The rows with no episode, in a table that repeats the episode on other rows."""
    lacks = np.zeros(len(table), bool)
    if table.roles["e"] and pa.types.is_string((ids := table.column("e")).type):
        lacks = ~filled(ids)
        if lacks.any() and (changes(distinct(ids)[0]) | lacks).all():  # on first rows only
            lacks[:] = False
    return lacks


def _last_rows_of_one_name(table: Table, starts: Flags) -> Flags:
    """The episodes' last rows, if there are several and they alone have their state."""
    is_last_state = table.codes == table.codes[-1]
    is_closing = np.array_equal(is_last_state, run_ends(starts)) and starts[1:].any()
    return is_last_state if is_closing else np.zeros(len(table), bool)


def _are_sums(rewards: Floats, is_total: Flags, starts: Flags, *, is_named: bool) -> bool:
    """Whether each of these rows holds the sum of its episode, and that is no sum of one term.

    A row with a name like Total may also hold a mean, or cover the episode before, or all.
    """
    terms = np.where(is_total, 0, np.nan_to_num(rewards, posinf=0, neginf=0))
    sums, counts, nonzero = (np.append(0, x.cumsum()) for x in (terms, ~is_total, terms != 0))
    at, firsts = np.flatnonzero(is_total), np.flatnonzero(starts)
    own, before = (firsts[np.maximum(firsts.searchsorted(at, "right") - k, 0)] for k in (1, 2))
    if not is_named:
        is_sum = np.isclose(rewards[at], sums[at] - sums[own], rtol=1e-3)
        return bool(is_sum.all() and (nonzero[at] - nonzero[own]).max() > 1 and rewards[at].any())
    is_sum = np.zeros(len(at), bool)
    for since in own, before, np.append(0, at[:-1]), 0:
        total, size = sums[at] - sums[since], np.maximum(counts[at] - counts[since], 1)
        for value in total, total / size:
            is_sum |= np.isclose(rewards[at], value, rtol=1e-3)
    return bool(is_sum.all() and rewards[at].any())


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

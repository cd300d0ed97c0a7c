"""From rows of fields to steps: the way that every format shares."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from mcfv.episodes import MAX_REWARD, Flags, Floats, Ints
from mcfv.labels import MAX_LABEL
from mcfv.reading.meaning import (
    asides,
    boundaries,
    columns,
    doubts,
    endings,
    fields,
    order,
    timing,
    totals,
)
from mcfv.reading.meaning.boundaries import Boundaries
from mcfv.reading.meaning.columns import Table
from mcfv.reading.model import FIELD_ROLES, Job, ReadError, quote
from mcfv.reading.rows import Found, Rows
from mcfv.reading.text.arrays import (
    Text,
    as_text,
    each_matches,
    filled,
    positions,
    run_ends,
    run_lengths,
)
from mcfv.reading.text.numbers import THOUSANDS
from mcfv.reading.text.words import NOT_CALCULATED


@dataclass(frozen=True)
class Steps:
    """What `Episodes.from_arrays` needs, and a few words on how it was read."""

    codes: Ints
    rewards: Floats
    lengths: Ints
    names: Text
    cut_off: Flags
    state_fields: tuple[str, ...]
    is_exact: bool
    knows_ends: bool
    description: str


@np.errstate(invalid="ignore", over="ignore")  # any cell may be as large as 1e999
def arrange(found: Found, job: Job, is_alone: bool) -> Steps | None:
    """Decide what the rows mean, or ask. There is nothing if they hold no steps."""
    if isinstance(found, Rows):
        job.preview = found.preview()
        asides.note_titles(found.titles, job)
    if not len(found):
        return None
    rows, letters, _ = fields.settle(found, job)
    table = asides.without_asides(columns.tabulate(rows, letters, job), job)
    if not len(table):
        return None
    _check_is_calculated(table)
    job.progress(0.7)
    table, starts, rule = boundaries.find(table, job, is_alone)
    if (without := totals.without_total_rows(table, starts, job)) is not table:
        if not len(without):
            return None
        table, starts, rule = boundaries.find(without, job, is_alone)
    doubts.check_columns(table, starts, job)
    if not is_alone:
        doubts.check_begins_an_episode(table, starts, job)
    table = order.in_order(table, starts, job)
    doubts.check_counts_start_again(table, starts, job)
    job.progress(0.9)
    if not table.roles["s"]:
        codes = positions(run_lengths(starts))
        table = replace(table, codes=codes, names=as_text(f"t{k}" for k in range(codes.max() + 1)))
    cut_off = endings.cut_off(table, starts, job)
    on_arrival = timing.is_on_arrival(table, starts, job)
    _check_rewards(table, starts, may_be_blank=starts if on_arrival else run_ends(starts))
    _check_states(table, starts)
    doubts.check_states(table, job)
    doubts.check_spelling(table, job)
    endings.check_no_end_inside(table, starts, job)
    table = totals.without_running_totals(table, starts, job)
    return _steps(Boundaries(table, starts, rule), cut_off, job, on_arrival=on_arrival)


def _steps(found: Boundaries, cut_off: Flags, job: Job, *, on_arrival: bool) -> Steps:
    """Each state with the reward for leaving it. A terminal state has none, so it is no step."""
    table, starts, rule = found
    codes, rewards, lengths = table.codes, table.rewards, run_lengths(starts)
    moment = "arrival" if on_arrival else "leaving"
    description = [_describe_fields(table), f"episodes by {rule}", f"reward on {moment}"]
    if on_arrival:
        if np.nan_to_num(rewards[starts]).any():
            job.notices.append("A reward on arriving in an episode's first state is not used.")
        rewards = np.roll(rewards, -1)
    if (is_terminal := run_ends(starts) & (table.is_blank | on_arrival)).any():
        if not on_arrival:
            endings.check_terminals(table, starts, is_terminal, job)
        first, *others = np.unique(codes[is_terminal])
        description.append(f"ends in {quote(table.names[first])}{' and others' if others else ''}")
        lengths = lengths - is_terminal[lengths.cumsum() - 1]
        codes, rewards = codes[~is_terminal], rewards[~is_terminal]
    named = [table.rows.headings[k] for k in table.roles["s"] if table.rows.names]
    return Steps(
        codes,
        rewards,
        lengths,
        table.names,
        cut_off,
        tuple(named) if len(named) > 1 else (),
        table.is_exact,
        endings.are_known(table),
        "; ".join(description),
    )


def _check_is_calculated(table: Table) -> None:
    if not table.rows.has_formulas:
        return
    for k in (k for role in "sretdc" for k in table.roles[role]):
        if (is_waiting := each_matches(table.rows.columns[k], re.escape(NOT_CALCULATED))).any():
            raise ReadError(
                f"{table.rows.place(is_waiting.argmax())}: the formulas under "
                f"{quote(table.rows.headings[k])} were never calculated. Open the workbook, "
                "recalculate and save it, or write values in place of formulas."
            )


def _check_rewards(table: Table, starts: Flags, may_be_blank: Flags) -> None:
    is_good = (abs(table.rewards) <= MAX_REWARD) | (may_be_blank & table.is_blank)
    if is_good.all():
        return
    row = int(is_good.argmin())
    text = table.rows.cell(table.roles["r"][0], row)
    if table.is_blank[row]:
        problem = "there is no reward. Write 0 for none: only a terminal state may go without."
    elif text in ("...", "…"):
        problem = "rows are left out here, as in a shortened print. Save the whole table as CSV."
    elif re.match(THOUSANDS, text):
        problem = (
            f"the comma in {quote(text)} could mark thousands or decimals. Write 1234 or 1.234."
        )
    else:
        problem = f"the reward {quote(text)} is not a finite number within ±1e100."
    raise _error(table, starts, row, problem)


def _check_states(table: Table, starts: Flags) -> None:
    is_bad = ~filled(table.names) | (np.asarray(pc.utf8_length(table.names)) > MAX_LABEL)
    if is_bad.any() and is_bad[table.codes].any():
        row = int(is_bad[table.codes].argmax())
        problem = "there is no state"
        if label := table.state(row):
            problem = f"the state {quote(label)} is over {MAX_LABEL} characters long"
        raise _error(table, starts, row, f"{problem}. Give it a short name, such as A or (0, 1).")


def _error(table: Table, starts: Flags, row: int, problem: str) -> ReadError:
    firsts = np.flatnonzero(starts[: row + 1])
    place = f"{table.rows.place(row)} (episode {len(firsts)}, step {row - firsts[-1]})"
    return ReadError(f"{place}: {problem}")


def _describe_fields(table: Table) -> str:
    rows, roles = table.rows, table.roles
    if rows.names:
        state = " + ".join(quote(rows.headings[k]) for k in roles["s"]) or "the step number"
        return f"state from {state}, reward from {quote(table.heading('r'))}"
    letters = sorted((k, letter) for letter, found in roles.items() for k in found)
    return f"steps are ({', '.join(FIELD_ROLES[letter] for _, letter in letters)})"

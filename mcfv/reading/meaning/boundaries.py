"""Where episodes begin and end."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Flags, Ints
from mcfv.reading.limits import FIRST_CELLS
from mcfv.reading.meaning import order
from mcfv.reading.meaning.columns import Table, column_named
from mcfv.reading.meaning.shapes import is_like_ids
from mcfv.reading.model import MOST_LISTED, MOST_OFFERED, Job, ReadError, quote
from mcfv.reading.text.arrays import (
    Text,
    changes,
    distinct,
    filled,
    map_some,
    matches,
    run_lengths,
    trim,
)
from mcfv.reading.text.labels import follows, identities, labels
from mcfv.reading.text.words import are_flags, blanks, flags
from mcfv.spelling import keyboard

_SPLITS = {
    "file": ("file", "all one episode"),
    "line": ("line", "each line is an episode"),
    "wrapped": ("line", ""),
    "runs": ("headings", "each heading or group begins an episode"),
    "blank": ("empty rows", "empty rows end episodes"),
    "chain": ("next state", "episodes end where the next state does not follow"),
    "done": ("done flags", ""),
}
"""For each `split`: what marks the episodes, and its wording as an answer."""
_NEEDS = {"id": "an episode column", "runs": "an episode column", "chain": "a next state"}


class Boundaries(NamedTuple):
    table: Table
    """With each episode's rows together."""
    starts: Flags
    rule: str
    """What marks the episodes, for the summary."""


def find(table: Table, job: Job, is_alone: bool) -> Boundaries:
    """The episodes' boundaries. A file that is not alone needs no marks to be an episode."""
    runs = np.zeros(len(table), np.intp)
    if job.options.run:
        runs = labels(table.rows.columns[column_named(job.options.run, table.rows)])[0]
        table, runs = table.take(np.argsort(runs, kind="stable")), np.sort(runs)
    split = job.options.split
    if _has_ids(table) and split in (None, "id", "runs"):
        return _by_id(table, runs, job)
    if split:
        found = _as_told(table, split, job)
    else:
        found = _by_marks(table, job) or _unmarked(table, job, is_alone and not job.options.run)
    return found._replace(starts=found.starts | changes(runs))


def _has_ids(table: Table) -> bool:
    if not table.roles["e"]:
        return False
    column = table.column("e")
    return not pa.types.is_string(column.type) or bool(filled(column).any())


def flagged(table: Table, role: str, job: Job) -> Flags:
    """Where any column in this role is true. A column that holds no flags loses the role."""
    found = np.zeros(len(table), bool)
    for k in list(table.roles[role]):
        column = flags(table.rows.columns[k])
        if column is None or (not column.any() and blanks(table.rows.columns[k]).all()):
            row = are_flags(table.rows.columns[k]).argmin()
            name, place = quote(table.rows.headings[k]), table.rows.place(row)
            job.notices.append(f"{place}: {name} is not true or false, so it is not used.")
            table.roles[role].remove(k)
        else:
            found |= column
    if role != "b" and found.any() and not table.is_blank[0]:
        # The flag moves down to a terminal state's own row.
        is_late = np.append(False, found[:-1]) & table.is_blank
        found = is_late | (found & ~np.roll(is_late, -1))
    return found


def chain_breaks(table: Table) -> Flags | None:
    """Where a row's state is not the next state of the row before, if rows say."""
    if not table.roles["n"] or len(table.roles["s"]) != 1:
        return None
    return np.append(True, ~follows(table.column("s"), table.column("n")))


def _after_flags(table: Table, job: Job) -> Flags:
    return np.append(True, (flagged(table, "d", job) | flagged(table, "c", job))[:-1])


def _splits(table: Table) -> dict[str, Flags]:
    splits = {"file": np.arange(len(table)) == 0, **table.rows.splits}
    if (breaks := chain_breaks(table)) is not None:
        splits["chain"] = breaks
    return splits


def _as_told(table: Table, split: str, job: Job) -> Boundaries:
    splits = _splits(table)
    if table.rows.starts is None:
        splits.setdefault("line", np.ones(len(table), bool))
    after_flags = _after_flags(table, job)
    if table.roles["d"] or table.roles["c"]:
        splits["done"] = after_flags
    if job.options.episode and table.roles["e"]:
        problem = "does not use the episode column"
    elif split not in splits:
        problem = f"needs {_NEEDS.get(split, 'marks that this data does not have')}"
    else:
        return Boundaries(table, splits[split], _SPLITS[split][0])
    raise ReadError(f'The option split="{split}" {problem}. Leave it out.')


def _by_marks(table: Table, job: Job) -> Boundaries | None:
    """Boundaries from flags, from the notation, or from a step count that starts again."""
    if (begins := flagged(table, "b", job)).any():
        return Boundaries(table, begins | (np.arange(len(table)) == 0), quote(table.heading("b")))
    stops, given = flagged(table, "d", job) | flagged(table, "c", job), table.rows.starts
    if given is not None and given[1:].any():
        inner = stops[:-1] & ~given[1:]
        if (inner <= stops[1:]).all():  # flags on every row of an episode describe it as a whole
            return Boundaries(table, given, table.rows.marked_by)
        return Boundaries(table, given | np.append(True, inner), "done flags")
    if stops.any():
        return Boundaries(table, np.append(True, stops[:-1]), "done flags")
    if (steps := order.steps_of(table)) is not None:
        is_first = steps == steps[0]
        restarts = is_first[1:].any() and np.array_equal(is_first[1:], steps[1:] <= steps[:-1])
        if restarts and steps[0] in (0, 1):
            return Boundaries(table, is_first, quote(table.heading("t")))
    return None


def _unmarked(table: Table, job: Job, is_alone: bool) -> Boundaries:
    """One episode if there is no other reading, and otherwise a question."""
    rows, splits = table.rows, _splits(table)
    readings: dict[bytes, str] = {}
    for name, (_, wording) in _SPLITS.items():
        if name in splits and wording:
            readings.setdefault(splits[name].tobytes(), name)
    whole, *others = readings.values()
    unused = {rows.headings[k]: rows.columns[k] for k in table.spare}
    unused.pop(job.options.run or "", None)
    spare = [name for name, column in unused.items() if is_like_ids(column)][:MOST_OFFERED]
    is_whole = rows.starts is not None or table.roles["d"] or len(table) == 1 or not is_alone
    if is_whole and not (others or (spare and not table.roles["d"])):
        return Boundaries(table, splits[whole], "file" if rows.starts is None else rows.marked_by)

    question = "Nothing marks where episodes end. Is this all one episode?"
    if rows.names and table.roles["_"]:
        question = f"{question[:-1]}, or is there an episode column to choose?"
    if "runs" in others:
        question = "Does each line begin an episode, or each heading or group?"
    elif "line" in others:
        question = "Is each line an episode, or a step of one?"
    elif "blank" in others:
        line = rows.line(int(splits["blank"][1:].argmax()) + 1)
        question = f"Does the empty row before line {line} end an episode?"
    answers = {f"{quote(name)} numbers the episodes": {"episode": name} for name in spare}
    for name in [name for name in unused if _could_flag_ends(unused[name])][:MOST_OFFERED]:
        answers[f"{quote(name)} flags each last step"] = {"episode": name, "split": "done"}
    answers |= {_SPLITS[name][1]: {"split": name} for name in (*others, whole)}
    raise job.ask(" ".join([*job.notices, question]), answers)  # which tell of unused flags


def _could_flag_ends(column: Text) -> bool:
    is_set = flags(column)
    return is_set is not None and bool(is_set[-1] and is_set[:-1].any() and not is_set.all())


def _by_id(table: Table, runs: Ints, job: Job) -> Boundaries:
    """Episodes by their ids. An id that comes back is a question, unless steps settle it."""
    rule = quote(table.heading("e"))
    heads, ids = _runs_of_ids(table, job)
    starts = np.zeros(len(table), bool)
    starts[heads] = True
    if job.options.run:
        ids = np.repeat(np.unique(ids, return_inverse=True)[1], run_lengths(starts))
        ids += runs * len(table)
        heads = np.flatnonzero(starts := changes(ids))
        ids = ids[heads]
    if job.options.split == "runs" or (ids[1:] > ids[:-1]).all():
        return Boundaries(table, starts, rule)
    _, first, inverse = np.unique(ids, return_index=True, return_inverse=True)
    if not (comes_back := first[inverse] != np.arange(len(ids))).any():
        return Boundaries(table, starts, rule)

    ids = np.repeat(ids, run_lengths(starts))
    together = np.argsort(ids, kind="stable")
    grouped = Boundaries(table.take(together), changes(ids[together]), rule)
    if job.options.split is None and not _steps_count_up(grouped):
        row = heads[comes_back.argmax()]
        raise job.ask(
            f"Episode {quote(table.rows.cell(table.roles['e'][0], row))} comes back on "
            f"{table.rows.place(row).lower()}. Is it the same episode, or a new one?",
            {"the same episode": {"split": "id"}, "a new episode": {"split": "runs"}}
            | order.run_answers(table, [] if job.options.run else order.sources(table)),
        )
    job.notices.append(f"Rows were put together by {rule}.")
    return grouped


def _runs_of_ids(table: Table, job: Job) -> tuple[Ints, Ints]:
    """The rows where the id changes, and a number for the id that begins at each."""
    column: Text = table.column("e")
    if pa.types.is_integer(column.type):
        heads = np.flatnonzero(changes(ids := np.asarray(column)))
        return heads, ids[heads]
    if not pa.types.is_string(column.type):
        codes, values = distinct(column)
        column = values.take(codes)
    heads = np.flatnonzero(np.append(True, pc.not_equal(column[1:], column[:-1])))
    names = trim(column.take(heads))
    if not (is_given := filled(names))[0]:
        where = f"{table.rows.place(0)} has no episode under {quote(table.heading('e'))}"
        raise ReadError(f"{where}. Give it one, such as 1.")
    if not is_given.all():  # an id may stand on an episode's first row only
        heads, names = heads[is_given], names.filter(is_given)
    if (whole := _whole_numbers(names)) is None:
        names = identities(map_some(names, matches(names, "[０-９]"), keyboard))
        ids, is_number = distinct(names)[0], matches(names, r"^\d+$")
        differs_only_in_case = changes(ids) & ~changes(distinct(pc.utf8_lower(names))[0])
        is_odd = (~is_number & is_number.any()) | differs_only_in_case
    else:
        ids, is_odd = whole, _is_out_of_line(whole, np.diff(heads, append=len(table)))
    for odd in () if job.options.split else np.flatnonzero(is_odd)[:MOST_LISTED]:
        job.doubt(
            f"{table.rows.place(heads[odd])}: {quote(names[odd])} is unlike the other episode ids, "
            "and is read as an episode of its own. If it is a slip, mend it."
        )
    return heads[changes(ids)], ids[changes(ids)]


def _is_out_of_line(ids: Ints, lengths: Ints) -> Flags:
    """A row whose id breaks a count that otherwise goes up by one, as 11 does in 1, 11, 2, 3."""
    is_odd = np.zeros(len(ids), bool)
    is_odd[1:-1] = (ids[2:] - ids[:-2] == 1) & (lengths[1:-1] == 1)
    return is_odd & bool(is_odd.sum() == 1 and (np.diff(ids[~is_odd]) == 1).all())


def _whole_numbers(names: Text) -> Ints | None:
    if matches(names[:FIRST_CELLS], r"^\d+$").all():
        with suppress(pa.ArrowInvalid):
            return np.asarray(names.cast(pa.int64()))
    return None


def _steps_count_up(grouped: Boundaries) -> bool:
    """Whether step numbers prove that rows with one id are one episode."""
    if (steps := order.steps_of(grouped.table)) is None:
        return False
    steps = steps[np.lexsort((steps, grouped.starts.cumsum()))]
    return bool((np.diff(steps)[~grouped.starts[1:]] == 1).all())

"""Grouping rows by their episode's id, and ordering them by their step number."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Flags, Floats, Ints
from mcfv.reading import cells
from mcfv.reading.arrays import Text, changes, filled, matches, plain, rewrite, run_lengths, trim
from mcfv.reading.fields import Roles
from mcfv.reading.model import Job, ReadError, name_episodes, quote
from mcfv.reading.rows import Rows


@dataclass(frozen=True)
class Boundaries:
    starts: Flags
    """Which rows begin episodes, once they are in order."""
    rule: str
    """What marks the episodes, for the summary."""
    order: Ints | None = None
    """The rows in the order of their steps, if the input has another."""


def by_id(rows: Rows, roles: Roles, job: Job) -> Boundaries:
    """Episodes by their ids. An id that comes back is a question, unless steps settle it."""
    column, rule = plain(rows.columns[roles["e"][0]]), quote(rows.headings[roles["e"][0]])
    if not str(column[0]).strip():
        raise ReadError(f"Line {rows.line(0)} has no episode under {rule}. Give it one, such as 1.")
    heads, ids = _runs_of_ids(column, job)
    starts = np.zeros(len(rows), bool)
    starts[heads] = True
    runs = Boundaries(starts, rule)
    if job.options.split == "runs" or (ids[1:] > ids[:-1]).all():
        return by_step(rows, roles, job, runs)

    _, first, inverse = np.unique(ids, return_index=True, return_inverse=True)
    comes_back = first[inverse] != np.arange(len(ids))
    if not comes_back.any():
        return by_step(rows, roles, job, runs)
    ids = np.repeat(ids, run_lengths(starts))
    order = np.argsort(ids, kind="stable")
    grouped = Boundaries(changes(ids[order]), rule, order)
    if job.options.split is None and not _steps_interleave(rows, roles, grouped):
        row = int(heads[comes_back.argmax()])
        raise job.ask(
            f"Episode {quote(column[row])} comes back on line {rows.line(row)}. "
            "Is it the same episode, or a new one?",
            {"the same episode": {"split": "id"}, "a new episode": {"split": "runs"}},
        )
    return by_step(rows, roles, job, grouped)


def _runs_of_ids(column: Text, job: Job) -> tuple[Ints, Ints]:
    """The rows where the id changes, and a number for the id that begins at each."""
    heads = np.flatnonzero(np.append(True, pc.not_equal(column[1:], column[:-1])))
    names, ids = trim(column.take(heads)), None
    if not (is_given := filled(names)).all():  # an id may stand on an episode's first row only
        heads, names = heads[is_given], names.filter(is_given)
    if matches(names[:50], r"^\d+$").all():
        with suppress(pa.ArrowInvalid):
            ids = np.asarray(names.cast(pa.int64()))
    if ids is None:
        names = rewrite(names, r"^(\d+)\.0+$", r"\1")
        ids = cells.labels(names)[0]
        if (is_number := matches(names, r"^\d+$")).any() and not is_number.all():
            odd = quote(names[int(is_number.argmin())])
            job.notices.append(f"Some episode ids are numbers, but {odd} is not.")
    return heads[changes(ids)], ids[changes(ids)]


def steps_of(rows: Rows, roles: Roles) -> Floats | None:
    """Each row's step number or time, if a column gives them all."""
    for column in (rows.columns[k] for k in roles["t"][:1]):
        if matches(plain(column[:1]), r"^\d{4}-\d\d-\d\d")[0]:  # such dates sort as text
            return np.asarray(pc.rank(plain(column), tiebreaker="dense"), np.float64)
        if np.isfinite(steps := cells.numbers(column)).all():
            return steps
    return None


def _steps_interleave(rows: Rows, roles: Roles, grouped: Boundaries) -> bool:
    """Whether step numbers prove that rows with one id are one episode, by counting up."""
    if (steps := steps_of(rows, roles)) is None:
        return False
    steps = steps[grouped.order]
    steps = steps[np.lexsort((steps, grouped.starts.cumsum()))]
    return bool((np.diff(steps)[~grouped.starts[1:]] == 1).all())


def by_step(rows: Rows, roles: Roles, job: Job, found: Boundaries) -> Boundaries:
    """The same episodes, with their rows in the order of their step numbers."""
    if (steps := steps_of(rows, roles)) is None:
        return found
    order = np.arange(len(rows)) if found.order is None else found.order
    name, inside = quote(rows.headings[roles["t"][0]]), ~found.starts[1:]
    gaps = np.diff(steps[order])
    if (gaps[inside] < 0).any():
        order = order[np.lexsort((steps[order], found.starts.cumsum()))]
        gaps = np.diff(steps[order])
        if (twice := (gaps == 0) & inside).any():
            line = rows.line(order[twice.argmax() + 1])
            raise ReadError(
                f"Line {line}: the episode already has this {name}. "
                "Give each episode its own id, or set the option episode to another column."
            )
        found = Boundaries(found.starts, f"{found.rule}, sorted by {name}", order)
    if (odd := (gaps != 1) & inside).any() and odd.sum() * 2 <= inside.sum():
        episodes = np.unique(found.starts.cumsum()[1:][odd]) - 1
        job.notices.append(f"{name_episodes(episodes)}: {name} skips or repeats a number.")
    return found

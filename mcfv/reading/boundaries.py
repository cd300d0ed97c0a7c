"""Where episodes begin, and in what order their rows come."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Flags, Floats, Ints
from mcfv.reading import cells, fields
from mcfv.reading.arrays import (
    Text,
    changes,
    filled,
    matches,
    plain,
    rewrite,
    run_ends,
    run_lengths,
    trim,
)
from mcfv.reading.fields import Roles
from mcfv.reading.model import SPLITS, Job, ReadError, name_episodes, quote
from mcfv.reading.rows import Rows

_WORDINGS = {
    "file": "all one episode",
    "line": "each line is an episode",
    "blank": "empty rows end episodes",
    "chain": "episodes end where the next state does not follow",
}
_RULES = {"file": "file", "line": "line", "blank": "empty rows", "chain": "next state"}


@dataclass(frozen=True)
class Boundaries:
    starts: Flags
    """Which rows begin episodes, once they are in order."""
    rule: str
    """What marks the episodes, for the summary."""
    order: Ints | None = None
    """The rows in the order of their steps, if the input has another."""


def find(rows: Rows, roles: Roles, job: Job, is_alone: bool) -> Boundaries:
    """The episodes' boundaries. A file that is not alone needs no marks to be an episode."""
    split, size = job.options.split, len(rows)
    ended, cut_off = _flags(rows, roles["d"], job), _flags(rows, roles["c"], job)
    if (ended | cut_off).any() and (is_blank := cells.blanks(rows.columns[roles["r"][0]]))[
        1:
    ].any():
        # A row for the terminal state may follow the flag.
        is_late = np.append(False, (ended | cut_off)[:-1]) & is_blank & ~is_blank[0]
        ended, cut_off = (
            np.where(is_late, np.roll(f, 1), f & ~np.roll(is_late, -1)) for f in (ended, cut_off)
        )
    splits = {"file": np.arange(size) == 0, **rows.splits}
    if roles["n"] and len(roles["s"]) == 1:
        chained = fields.follows(rows.columns[roles["s"][0]], rows.columns[roles["n"][0]])
        splits["chain"] = np.append(True, ~chained)
    has_ids = bool(roles["e"]) and filled(plain(rows.columns[roles["e"][0]])).any()

    if has_ids and split in (None, "id", "runs"):
        found = _by_id(rows, roles, job)
    elif split is not None:
        if split == "line" and rows.starts is None:
            splits.setdefault("line", np.ones(size, bool))
        if split not in splits or job.options.episode:
            needs = {
                "id": "an episode column",
                "runs": "an episode column",
                "chain": "a next state",
            }
            lack = f"needs {needs.get(split, 'another notation')}"
            problem = "does not use the episode column" if job.options.episode else lack
            raise ReadError(
                f'The option split="{split}" ({SPLITS[split].lower()}) {problem}. Leave it out.'
            )
        found = Boundaries(splits[split], _RULES.get(split, "headings"))
    else:
        found = _by_marks(rows, roles, job, splits, ended | cut_off, is_alone)

    order = slice(None) if found.order is None else found.order
    ends = np.flatnonzero(run_ends(found.starts))
    ended, cut_off = ended[order], cut_off[order]
    job.cut_off(np.flatnonzero(~ended[ends] & (bool(roles["d"]) | cut_off[ends])))
    if (ended[:-1] & ~ended[1:] & ~found.starts[1:]).any():
        job.notices.append(
            f"Some episodes go on after a done flag. They are split by {found.rule}."
        )
    if (
        "chain" in splits
        and found.order is None
        and (gaps := splits["chain"] & ~found.starts).any()
    ):
        job.notices.append(
            f"On line {rows.line(int(gaps.argmax()))}, the state is not the next state of the "
            "step before. Check where episodes end."
        )
    return found


def _flags(rows: Rows, columns: list[int], job: Job) -> Flags:
    """Where any of these columns is true. Those that hold no flags are taken off the list."""
    found = np.zeros(len(rows), bool)
    for k in list(columns):
        if (column := cells.flags(rows.columns[k])) is None:
            job.notices.append(
                f"{quote(rows.headings[k])} is not all true or false, so it is not used."
            )
            columns.remove(k)
        else:
            found |= column
    return found


def _by_marks(
    rows: Rows, roles: Roles, job: Job, splits: dict[str, Flags], stops: Flags, is_alone: bool
) -> Boundaries:
    """Boundaries from flags, the notation or a step count. Without any, a question."""
    given = rows.starts
    if stops.any() or (roles["d"] and given is None and not splits.get("blank", stops)[1:].any()):
        starts = np.append(True, stops[:-1])
        if given is not None and given[1:].any():
            starts = given if (stops[:-1] & stops[1:] & ~given[1:]).any() else starts | given
        is_same = given is not None and np.array_equal(starts, given)
        return Boundaries(starts, rows.marked_by if is_same else "done flags")
    if given is not None and given[1:].any():
        return _in_step_order(rows, roles, job, Boundaries(given | splits["file"], rows.marked_by))
    steps = _steps(rows, roles)
    if steps is not None and (is_first := steps == steps[0])[1:].any():
        if np.array_equal(is_first[1:], steps[1:] <= steps[:-1]):
            return Boundaries(is_first, quote(rows.headings[roles["t"][0]]))

    others = {}
    for name in ("line", "blank", "chain"):
        if name in splits and not any(
            np.array_equal(splits[name], s) for s in (splits["file"], *others.values())
        ):
            others[name] = splits[name]
    spare = [rows.headings[k] for k in roles["_"] if rows.names and _is_like_ids(rows.columns[k])]
    if not others and (len(rows) == 1 or not is_alone or (given is not None and not spare)):
        whole = Boundaries(splits["file"], "file" if given is None else rows.marked_by)
        return _in_step_order(rows, roles, job, whole)
    question = "Nothing marks where episodes end. Is this all one episode?"
    if "line" in others:
        question = "Is each line an episode, or a step of one?"
    elif "blank" in others:
        question = f"Does the empty row before line {rows.line(int(others['blank'][1:].argmax()) + 1)} end an episode?"
    elif "chain" in others:
        question = (
            "Nothing marks where episodes end. Do they end where the next state does not follow?"
        )
    answers = {_WORDINGS[name]: {"split": name} for name in (*others, "file")}
    if rows.names:
        answers |= {f"{quote(name)} numbers the episodes": {"episode": name} for name in spare[:3]}
    elif len(rows.columns) == 3 and roles["r"] == [2] and _is_like_ids(rows.columns[0]):
        answers["the first field numbers the episodes"] = {"fields": "e,s,r"}
    raise job.ask(question, answers)


def _is_like_ids(column: Text) -> bool:
    gaps = np.diff(cells.numbers(plain(column[:2000])))
    return bool(np.isin(gaps, (0, 1)).all() and gaps.any() and not gaps.all())


def _by_id(rows: Rows, roles: Roles, job: Job) -> Boundaries:
    column, rule = plain(rows.columns[roles["e"][0]]), quote(rows.headings[roles["e"][0]])
    heads = np.flatnonzero(np.append(True, pc.not_equal(column[1:], column[:-1])))
    names = column.take(heads)
    if matches(names[:1], r"^\s*$")[0]:
        raise ReadError(
            f"Line {rows.line(0)} has no episode in the column {rule}. Give it one, such as 1."
        )
    try:
        ids = np.asarray(
            names[: len(names) if matches(names[:50], r"^\d+$").all() else 0].cast(pa.int64())
        )
    except pa.ArrowInvalid:
        ids = heads[:0]
    if not len(ids):
        names = trim(names)
        heads = heads[filled(names)]  # an id may stand on an episode's first row only
        ids = cells.labels(rewrite(names.filter(filled(names)), r"^(\d+)\.0+$", r"\1"))[0]
    is_new = changes(ids)
    heads, ids = heads[is_new], ids[is_new]
    starts = np.zeros(len(rows), bool)
    starts[heads] = True
    runs = Boundaries(starts, rule)
    if job.options.split == "runs" or (ids[1:] > ids[:-1]).all():
        return _in_step_order(rows, roles, job, runs)

    _, first, inverse = np.unique(ids, return_index=True, return_inverse=True)
    comes_back = first[inverse] != np.arange(len(ids))
    if not comes_back.any():
        return _in_step_order(rows, roles, job, runs)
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
    return _in_step_order(rows, roles, job, grouped)


def _steps(rows: Rows, roles: Roles) -> Floats | None:
    """Each row's step number or time, if a column gives them all."""
    for column in (rows.columns[k] for k in roles["t"][:1]):
        if matches(plain(column[:1]), r"^\d{4}-\d\d-\d\d")[0]:  # such dates sort as text
            return np.asarray(pc.rank(plain(column), tiebreaker="dense"), np.float64)
        if np.isfinite(steps := cells.numbers(column)).all():
            return steps
    return None


def _steps_interleave(rows: Rows, roles: Roles, grouped: Boundaries) -> bool:
    """Whether step numbers prove that rows with one id are one episode: they count up by one."""
    if (steps := _steps(rows, roles)) is None:
        return False
    steps = steps[grouped.order]
    steps = steps[np.lexsort((steps, grouped.starts.cumsum()))]
    return bool((np.diff(steps)[~grouped.starts[1:]] == 1).all())


def _in_step_order(rows: Rows, roles: Roles, job: Job, found: Boundaries) -> Boundaries:
    if (steps := _steps(rows, roles)) is None:
        return found
    order = np.arange(len(rows)) if found.order is None else found.order
    name, inside = quote(rows.headings[roles["t"][0]]), ~found.starts[1:]
    gaps = np.diff(steps[order])
    if (gaps[inside] < 0).any():
        order = order[np.lexsort((steps[order], found.starts.cumsum()))]
        gaps = np.diff(steps[order])
        if (twice := (gaps == 0) & inside).any():
            raise ReadError(
                f"Line {rows.line(order[twice.argmax() + 1])}: the episode already has this {name}. "
                "Give each episode its own id, or choose another column with the option episode."
            )
        found = Boundaries(found.starts, f"{found.rule}, sorted by {name}", order)
    if (odd := (gaps != 1) & inside).any() and odd.sum() * 2 <= inside.sum():
        episodes = np.unique(found.starts.cumsum()[1:][odd]) - 1
        job.notices.append(f"{name_episodes(episodes)}: {name} skips or repeats a number.")
    return found

"""Where episodes begin and end."""

import re

import numpy as np

from mcfv.episodes import Flags
from mcfv.reading import cells, fields, ordering
from mcfv.reading.arrays import Text, changes, distinct, filled, plain, run_ends
from mcfv.reading.fields import Roles
from mcfv.reading.model import Job, ReadError, quote
from mcfv.reading.ordering import Boundaries
from mcfv.reading.rows import Rows

_WORDINGS = {
    "file": "all one episode",
    "line": "each line is an episode",
    "blank": "empty rows end episodes",
    "chain": "episodes end where the next state does not follow",
}
_RULES = {"file": "file", "line": "line", "blank": "empty rows", "chain": "next state"}
_NEEDS = {"id": "an episode column", "runs": "an episode column", "chain": "a next state"}
_SOURCE = re.compile(r"(?i)(run|seed|env|worker|agent|trial|game)([ _]?(id|idx|index))?")
"""Columns that say where a step came from."""


def find(rows: Rows, roles: Roles, job: Job, is_alone: bool) -> Boundaries:
    """The episodes' boundaries. A file that is not alone needs no marks to be an episode."""
    ended, cut_off = _flags(rows, roles, "d", job), _flags(rows, roles, "c", job)
    splits = {"file": np.arange(len(rows)) == 0, **rows.splits}
    if roles["n"] and len(roles["s"]) == 1:
        chained = fields.follows(rows.columns[roles["s"][0]], rows.columns[roles["n"][0]])
        splits["chain"] = np.append(True, ~chained)
    has_ids = bool(roles["e"]) and filled(plain(rows.columns[roles["e"][0]])).any()
    if has_ids and job.options.split in (None, "id", "runs"):
        found = ordering.by_id(rows, roles, job)
    elif job.options.split:
        found = _as_told(rows, job.options.split, splits, job)
    else:
        found = _by_marks(rows, roles, ended | cut_off, job) or _unmarked(
            rows, roles, splits, job, is_alone
        )

    order = slice(None) if found.order is None else found.order
    ended, cut_off, goes_on = ended[order], cut_off[order], ~found.starts[1:]
    is_cut = ~ended & (bool(roles["d"]) | cut_off)
    job.cut_off(np.flatnonzero(is_cut[run_ends(found.starts)]))
    if (ended[:-1] & ~ended[1:] & goes_on).any():
        job.notices.append(f"Some episodes go on after a done flag. They go by {found.rule}.")
    if found.order is None and "chain" in splits and (gaps := splits["chain"][1:] & goes_on).any():
        job.notices.append(
            f"On line {rows.line(int(gaps.argmax()) + 1)}, the state is not the next state of the "
            "step before. Check where episodes end."
        )
    for k, name in enumerate(rows.headings):
        is_source = k in roles["_"] and _SOURCE.fullmatch(name)
        if is_source and (changes(distinct(rows.columns[k])[0][order])[1:] & goes_on).any():
            job.notices.append(f"{quote(name)} changes within an episode. Check the boundaries.")
    return found


def _flags(rows: Rows, roles: Roles, role: str, job: Job) -> Flags:
    """Where any column in this role is true. A column that holds no flags loses the role."""
    found = np.zeros(len(rows), bool)
    for k in list(roles[role]):
        column = cells.flags(rows.columns[k])
        if column is None or cells.blanks(rows.columns[k]).all():
            job.notices.append(
                f"{quote(rows.headings[k])} is not true or false, so it is not used."
            )
            roles[role].remove(k)
        else:
            found |= column
    if found.any():  # the flag moves down to a terminal state's own row
        is_blank = cells.blanks(rows.columns[roles["r"][0]])
        is_late = np.append(False, found[:-1]) & is_blank & ~is_blank[0]
        found = is_late | (found & ~np.roll(is_late, -1))
    return found


def _as_told(rows: Rows, split: str, splits: dict[str, Flags], job: Job) -> Boundaries:
    if split == "line" and rows.starts is None:
        splits.setdefault("line", np.ones(len(rows), bool))
    if job.options.episode:
        problem = "does not use the episode column"
    elif split not in splits:
        problem = f"needs {_NEEDS.get(split, 'a table, or an episode or a step on each line')}"
    else:
        return Boundaries(splits[split], _RULES.get(split, "headings"))
    raise ReadError(f'The option split="{split}" {problem}. Leave it out.')


def _by_marks(rows: Rows, roles: Roles, stops: Flags, job: Job) -> Boundaries | None:
    """Boundaries from flags, from the notation, or from a step count that starts again."""
    if (given := rows.starts) is not None and given[1:].any():
        # Flags on every row of an episode describe the whole episode.
        if (inner := stops[:-1] & ~given[1:]).any() and not (inner <= stops[1:]).all():
            return Boundaries(given | np.append(True, inner), "done flags")
        return ordering.by_step(rows, roles, job, Boundaries(given, rows.marked_by))
    if stops.any():
        return Boundaries(np.append(True, stops[:-1]), "done flags")
    if (steps := ordering.steps_of(rows, roles)) is not None:
        is_first = steps == steps[0]
        if is_first[1:].any() and np.array_equal(is_first[1:], steps[1:] <= steps[:-1]):
            return Boundaries(is_first, quote(rows.headings[roles["t"][0]]))
    return None


def _unmarked(
    rows: Rows, roles: Roles, splits: dict[str, Flags], job: Job, is_alone: bool
) -> Boundaries:
    """One episode if there is no other reading, and otherwise a question."""
    readings: dict[bytes, str] = {}
    for name in _WORDINGS:
        if name in splits:
            readings.setdefault(splits[name].tobytes(), name)
    whole, *others = readings.values()
    spare = [rows.headings[k] for k in roles["_"] if rows.names and _is_like_ids(rows.columns[k])]
    is_enclosed = rows.starts is not None and not spare
    if not others and (is_enclosed or roles["d"] or len(rows) == 1 or not is_alone):
        found = Boundaries(splits[whole], "file" if rows.starts is None else rows.marked_by)
        return ordering.by_step(rows, roles, job, found)

    question = "Nothing marks where episodes end. Is this all one episode?"
    if rows.names and roles["_"]:
        question = f"{question[:-1]}, or is there an episode column to choose?"
    if "line" in others:
        question = "Is each line an episode, or a step of one?"
    elif "blank" in others:
        line = rows.line(int(splits["blank"][1:].argmax()) + 1)
        question = f"Does the empty row before line {line} end an episode?"
    answers = {_WORDINGS[name]: {"split": name} for name in (*others, whole)}
    answers |= {f"{quote(name)} numbers the episodes": {"episode": name} for name in spare[:3]}
    if not rows.names and len(rows.columns) == 3 and _is_like_ids(rows.columns[0]):
        answers["the first field numbers the episodes"] = {"fields": "e,s,r"}
    raise job.ask(question, answers)


def _is_like_ids(column: Text) -> bool:
    """Whether its values come in runs, and none comes back."""
    codes = distinct(plain(column[:2000]))[0]
    return bool(1 < changes(codes).sum() == len(np.unique(codes)) < len(codes))

"""Which sheets of a workbook hold the episodes."""

import re
from collections import defaultdict

import numpy as np

from mcfv.reading.meaning.steps import Steps
from mcfv.reading.model import Job, ReadError, listed, quote
from mcfv.reading.rows import Found, Rows
from mcfv.reading.text.words import name_steps, role_of

EVERY_SHEET = "*"
"""No sheet's name can hold this, nor the / that parts several."""
_MOST_KINDS = 12  # that a question offers
_NOT_A_LOG = re.compile(
    r"(?i)(reward|lookup|value|summary|result|estimate|average|mean|total|answer|key)s?\b"
)


def choose(sheets: dict[str, Found], job: Job) -> dict[str, Found]:
    """The chosen sheet, or the visible ones with steps if they are all alike."""
    wanted = job.options.sheet
    if "" in sheets:
        return sheets
    if wanted and wanted != EVERY_SHEET:
        by_name = {name.casefold(): name for name in sheets}
        for name in wanted.split("/"):
            if name.casefold() not in by_name:
                raise ReadError(
                    f"There is no sheet {quote(name)}. The sheets are {listed(sheets)}."
                )
        return {
            name: sheets[name] for name in map(by_name.__getitem__, wanted.casefold().split("/"))
        }

    shown = {name: f for name, f in sheets.items() if not (isinstance(f, Rows) and f.is_hidden)}
    tables = {name: found for name, found in shown.items() if _columns(found) != ()}
    if not tables:
        raise ReadError("No sheet has a header row. Add one, such as episode, state, reward.")
    chosen = {name: found for name, found in tables.items() if _has_steps(found, job)} or tables
    kinds: dict[object, list[str]] = defaultdict(list)
    apart = _set_apart(list(chosen))
    for name, found in chosen.items():
        kinds[_columns(found), name in apart].append(name)
    if len(kinds) > 1 and not wanted:
        offered = list(kinds.values())[:_MOST_KINDS]
        answers = {listed(names): {"sheet": "/".join(names)} for names in offered}
        answers["all of these"] = {"sheet": EVERY_SHEET}
        raise job.ask("The sheets are not alike. Which hold the episodes?", answers)
    layouts = {_columns(found) or () for found in chosen.values()}
    for name in sheets:
        if name in shown and _lacks_only_a_header(shown[name]):
            job.doubt(
                f"The sheet {quote(name)} has no header, and is left out. If it holds steps, give "
                "it a header row."
            )
        elif name in tables and name not in chosen and _is_nearly_like(name, tables[name], layouts):
            job.doubt(
                f"The sheet {quote(name)} lacks a state or a reward column, and is left out. If it "
                "holds steps, name its columns as on the other sheets."
            )
        elif name not in chosen:
            reason = "has no table of steps" if name in shown else "is hidden"
            job.notices.append(f"Skipped the sheet {quote(name)}, which {reason}.")
    return chosen


def doubt_a_copy(sheet: Steps, earlier: list[Steps], job: Job) -> None:
    """One short episode may well happen twice, but a whole log does not."""
    for other in earlier if len(sheet.lengths) > 1 else ():
        if np.array_equal(sheet.rewards, other.rewards) and np.array_equal(
            sheet.codes, other.codes
        ):
            job.doubt(
                "It repeats an earlier sheet, and counts too. If it is a copy, choose one sheet."
            )


def _set_apart(names: list[str]) -> set[str]:
    """The sheets named like results, and the only one of three or more that has no number."""
    plain = [name for name in names if not re.search(r"\d", name)]
    odd = plain if len(plain) == 1 and len(names) > 2 else []
    return {*filter(_NOT_A_LOG.match, names), *odd}


def _is_nearly_like(name: str, sheet: Found, layouts: set[tuple[str, ...]]) -> bool:
    """Whether a sheet has the columns of one with steps, but for one name."""
    own = _columns(sheet) or ()
    is_near = any(len(own) == len(other) and len({*own} - {*other}) == 1 for other in layouts)
    return is_near and not _NOT_A_LOG.match(name)


def _columns(found: Found) -> tuple[str, ...] | None:
    """What a sheet's columns are, whatever their order and spelling."""
    if not isinstance(found, Rows):
        return None
    return tuple(sorted(role_of(name) or name.casefold() for name in found.headings))


def _lacks_only_a_header(found: Found) -> bool:
    """Whether a sheet with no header has digits in every row but its titles."""
    if not isinstance(found, Rows) or found.columns:
        return False
    rows = [list(filter(None, row)) for row in found.titles]
    wordy = [row for row in rows if not re.search(r"\d", "".join(row))]
    return len(wordy) < len(rows) and all(len(row) < 2 for row in wordy)


def _has_steps(found: Found, job: Job) -> bool:
    if not isinstance(found, Rows) or not found.names:
        return True
    names = [name.casefold() for name in found.headings]
    chosen = {"state": job.options.state[:1], "reward": [job.options.reward or ""]}
    roles = [role for role, given in chosen.items() if any(n.casefold() in names for n in given)]
    return name_steps([*names, *roles])

"""The rows of a table that are not steps: titles, headings, comments, totals and γ.

A row that has a state and a reward is a step, whatever its words. Only `totals` doubts those.
"""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Flags, Ints
from mcfv.reading.meaning.columns import Table
from mcfv.reading.model import Job
from mcfv.reading.text.arrays import filled, join, matches, plain, trim
from mcfv.reading.text.numbers import is_number
from mcfv.reading.text.words import (
    COMMENT,
    GAMMA,
    HEADING,
    RULE,
    SETTING,
    TITLE,
    TOTAL,
    note_gamma,
)


def without_asides(table: Table, job: Job) -> Table:
    rows = table.rows
    at = _suspects(table)
    if not len(at):
        return table
    cells = [trim(plain(column.take(at))) for column in rows.columns]
    text, n_filled = trim(join(cells, " ")), np.sum([filled(each) for each in cells], axis=0)
    has_state = filled(table.names)[table.codes[at]]
    # A state alone, or with only its episode or step, is a terminal state's row.
    begins_with_state = has_state & (table.roles["s"][:1] == [0])
    is_alone = n_filled == 1

    is_break = ~filled(text)
    is_footnote = (
        ~is_break & ~has_state & (table.is_blank[at] | (is_alone & (at == len(table) - 1)))
    )
    is_heading = is_total = is_note = is_rule = np.zeros(len(at), bool)
    if rows.names and not table.is_exact:
        is_break |= np.asarray(pc.equal(text, " ".join(map(str.strip, rows.names)).strip()))
        is_heading, is_rule = matches(text, TITLE) & is_alone, matches(text, RULE)
        is_total = matches(text, f"^{TOTAL}") & (
            ~begins_with_state | (is_alone & matches(text, r"\d"))
        )
        is_note = matches(text, COMMENT) | (matches(text, r"^#\D") & is_alone)
        is_note |= matches(text, SETTING) & (is_alone | ~begins_with_state)
    is_quiet = is_break | is_heading | is_rule
    is_noted = (is_total | is_note | is_footnote) & ~is_quiet
    for k in np.flatnonzero(is_noted)[:10_000]:
        line = str(text[k])
        note_gamma(line if is_note[k] else "", job)
        is_unsure = not is_note[k] or (n_filled[k] == len(cells) and not re.search(GAMMA, line))
        job.leave_out(
            rows.line(at[k]),
            line,
            could_be_steps=bool(is_unsure and (not is_note[k] or re.search(r"\d", line))),
        )
    if not (is_quiet | is_noted).any():
        return table

    def after(which: Flags) -> Flags:
        marks = np.zeros(len(table), bool)
        marks[at[which]] = True
        return marks

    if "blank" in rows.splits:
        rows.splits["blank"] = rows.splits["blank"] | after(is_break | is_total)
    if is_heading.any():
        rows.starts, rows.marked_by = after(is_heading), "headings"
    return table.take(np.flatnonzero(~after(is_quiet | is_noted)))


def _suspects(table: Table) -> Ints:
    """The few rows that may not be steps, so that only they need a closer look."""
    suspect = np.isnan(table.rewards)
    if not (is_named := filled(table.names)).all():
        suspect |= ~is_named[table.codes]
    first = table.rows.columns[0]
    if table.rows.names and pa.types.is_string(first.type):
        suspect |= np.asarray(pc.starts_with(first, "# "))
        if is_number(str(first[0])) and table.roles["s"][:1] != [0]:  # a word among ids or steps
            suspect |= np.asarray(pc.greater(first, ":"))
    return np.flatnonzero(suspect)


def note_titles(rows: Sequence[Sequence[str]], job: Job) -> None:
    """Take γ from the rows above the header, and record them as left out."""
    for number, row in enumerate(rows, 1):
        cells = [cell.strip()[:1000] for cell in row[:50] if cell.strip()]
        text = re.sub(r"(?<=\d) (?=\d)", ",", " ".join(cells))  # a decimal comma may have split γ
        note_gamma(text, job)
        is_remark = re.match(rf"#|sep=|{HEADING}", text) or re.search(GAMMA, text)
        has_numbers = len(cells) > 1 and any(map(is_number, cells))
        if cells:
            job.leave_out(number, ", ".join(cells), could_be_steps=has_numbers and not is_remark)

"""The rows of a table that are not steps: titles, headings, comments, totals and γ.

A row that has a state and a reward is a step, whatever its words. Only `totals` doubts those.
"""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Ints
from mcfv.reading.limits import FIRST_CELLS, LONGEST_REMARK
from mcfv.reading.meaning.columns import Table
from mcfv.reading.model import MOST_LISTED, Job
from mcfv.reading.text.arrays import Text, filled, first_bytes, join, matches, plain, trim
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

_MOST_NOTES = 10_000
BREAK, HEADER, HEADING_ROW, LINE, NOTE, UNSURE = range(1, 7)
"""What a row can be instead of a step. The last two are listed as left out."""


def without_asides(table: Table, job: Job) -> Table:
    rows, at = table.rows, _suspects(table)
    if not len(at):
        return table
    cells = [trim(plain(column.take(at))) for column in rows.columns]
    text = trim(join(cells, " "))
    kinds = np.zeros(len(table), np.int8)
    kinds[at] = _classify(table, at, text, np.sum([filled(each) for each in cells], axis=0))
    if not kinds.any():
        return table
    for k in np.flatnonzero(kinds[at] >= NOTE)[:_MOST_NOTES]:
        if kinds[at[k]] == NOTE:
            note_gamma(str(text[k]), job)
        job.leave_out(rows.line(at[k]), text[k], could_be_steps=kinds[at[k]] == UNSURE)
    if "blank" in rows.splits:
        rows.splits["blank"] = rows.splits["blank"] | np.isin(kinds, (BREAK, HEADER, UNSURE))
    if (kinds == HEADING_ROW).any():
        rows.starts, rows.marked_by = kinds == HEADING_ROW, "headings"
    steps = np.flatnonzero(kinds == 0)
    _doubt_stacked_tables(table, np.flatnonzero(kinds == HEADER), steps, job)
    return table.take(steps)


def _doubt_stacked_tables(table: Table, headers: Ints, steps: Ints, job: Job) -> None:
    """Tables of one episode each, put one under the other, may all use the same id."""
    if not table.roles["e"] or job.options.split:
        return
    for header in headers[:MOST_LISTED]:
        if 0 < (below := steps.searchsorted(header)) < len(steps):
            first, last, following = (
                table.rows.cell(table.roles["e"][0], steps[k]) for k in (0, below - 1, below)
            )
            if following == first and last in (first, ""):  # ids may be on first rows only
                job.doubt(
                    f"{table.rows.place(header)} repeats the header, and the episode is read as "
                    "going on. If a new one begins there, give it an id of its own."
                )


def _classify(table: Table, at: Ints, text: Text, n_filled: Ints) -> Ints:
    """The kind of each of these rows, or 0 for a step. The first rule that holds decides."""
    has_state, is_alone = filled(table.names)[table.codes[at]], n_filled == 1
    rules = [(~filled(text), BREAK)]
    if table.rows.names and not table.is_exact:
        header = " ".join(map(str.strip, table.rows.names)).strip()
        # `Total,` under state,reward is a terminal state's row, but `Total 3` in one cell is not.
        could_be_a_step = has_state & (table.roles["s"][:1] == [0])
        could_be_a_step &= ~(is_alone & matches(text, r"\d"))
        is_full = n_filled == len(table.rows.columns)
        rules += [
            (np.asarray(pc.equal(text, header)), HEADER),
            (matches(text, TITLE) & is_alone, HEADING_ROW),
            (matches(text, RULE), LINE),
            (matches(text, SETTING) & ~could_be_a_step, NOTE),
            (matches(text, rf"{COMMENT}.*\d") & is_full, UNSURE),
            (matches(text, COMMENT) | (matches(text, r"^#\D") & is_alone), NOTE),
            (matches(text, f"^{TOTAL}") & ~could_be_a_step, UNSURE),
        ]
    is_last_sum = is_alone & (at == len(table) - 1)
    rules.append((~has_state & (table.is_blank[at] | is_last_sum), UNSURE))
    return np.select([holds for holds, _ in rules], [kind for _, kind in rules])


def _suspects(table: Table) -> Ints:
    """The few rows that may not be steps, so that only they need a closer look."""
    suspect = np.isnan(table.rewards)
    if not (is_named := filled(table.names)).all():
        suspect |= ~is_named[table.codes]
    first = table.rows.columns[0]
    if table.rows.names and pa.types.is_string(first.type):
        initials = first_bytes(first)
        if (initials == ord("#")).any():
            suspect |= np.asarray(pc.starts_with(first, "# "))
        if is_number(str(first[0])) and table.roles["s"][:1] != [0]:  # a word among ids or steps
            suspect |= initials > ord("9")
    return np.flatnonzero(suspect)


def note_titles(rows: Sequence[Sequence[str]], job: Job) -> None:
    """Take γ from the rows above the header, and record them as left out."""
    for number, row in enumerate(rows, 1):
        cells = [cell.strip()[:LONGEST_REMARK] for cell in row[:FIRST_CELLS] if cell.strip()]
        text = re.sub(r"(?<=\d) (?=\d)", ",", " ".join(cells))  # a decimal comma may have split γ
        note_gamma(text, job)
        is_remark = re.match(rf"#|sep=|{HEADING}", text) or re.search(GAMMA, text)
        has_numbers = len(cells) > 1 and any(map(is_number, cells))
        if cells:
            job.leave_out(number, ", ".join(cells), could_be_steps=has_numbers and not is_remark)

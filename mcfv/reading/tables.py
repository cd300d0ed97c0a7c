"""Tables with a header: CSV, TSV, Markdown, aligned text, and the cells of a sheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mcfv.episodes import Flags, Ints, count
from mcfv.reading import cells, headers, literals
from mcfv.reading.arrays import (
    Text,
    as_cell,
    as_text,
    cut,
    filled,
    join,
    matches,
    rewrite,
    trim,
)
from mcfv.reading.model import Job, ReadError
from mcfv.reading.rows import Rows, check_shape, side_by_side
from mcfv.reading.words import GAMMA, HEADING, note_gamma, role_of

_DECORATION = r"^(?:#(?:\s|$)|```|[-:=+|─ ]{3,}$|\[\d+ rows x|sep=)"
_TOTAL = r"^(?i:(?:grand |sub)?totals?|sum|average|mean)\b"
_TITLE = rf"^[#* ]*{HEADING}[ :*]*$"
_GAMMA_ALONE = rf"^[#\s]*(?:{GAMMA})$"
_TUPLE = r"\((?:[^()\n]|\([^()\n]*\))*\)|\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]|\{[^{}\n]*\}"
_MARKDOWN = r"^(?:\*\*(.+)\*\*|`(.+)`|\$(.+)\$)$"
_EXAMPLE = 'A row looks like 1,"(0, 1)",-0.5.'


def read(data: bytes, index: int, separator: str, job: Job) -> Rows:
    """The table whose header is on the line with this index."""
    file = io.BytesIO(data)
    *titles, top = (file.readline().decode() for _ in range(index + 1))
    note_titles([headers.split(line, separator) for line in titles], job)
    names = headers.split(top.removeprefix("# "), separator)
    body = pa.py_buffer(data)[file.tell() :]
    check_shape(int(np.count_nonzero(np.frombuffer(body, np.uint8) == ord("\n"))), len(names))
    sample = re.sub(rb'"[^"]*"', b"", body[:50_000].to_pybytes())
    if separator == "," and re.search(rb"[(\[{]", sample):  # tuples that need quotes
        text = rewrite(as_cell(body), rf"(?m)(^|,) *([\w.]*(?:{_TUPLE}))", r'\1"\2"')
        body = text[0].as_buffer()

    columns = _read_regular(body, separator, len(names), has_quotes=b'"' in data)
    if columns is None:
        records = _records(body.to_pybytes(), separator, index + 2, job)
        if separator in headers.SPACES:  # pandas and R print row names that have no heading
            first = list(islice(records, 1))
            names = [""] * any(len(row) == len(names) + 1 for row in first) + names
            records = chain(first, records)
        columns = gather(records, len(names), index + 2, is_strict=separator in headers.SPACES)
    if separator == "|":
        columns = [rewrite(trim(column), _MARKDOWN, r"\1\2\3") for column in columns]
    return tidy(names, columns, index + 2, job)


def note_titles(rows: Sequence[Sequence[str]], job: Job) -> None:
    """Take γ from the rows above the header, and announce those that could be steps."""
    text = as_text(["=".join(filter(None, row)).strip()[:1000] for row in rows])
    note_gamma(rewrite(text, r"(\d)=(\d)", r"\1,\2"), job)
    has_number = [len(row) > 1 and any(map(cells.is_number, row)) for row in rows]
    text = as_text([" ".join(row).strip()[:1000] for row in rows])
    is_setting = matches(text, "(?i)gamma|γ|discount")
    if len(odd := np.flatnonzero(np.array(has_number, bool) & ~_is_aside(text) & ~is_setting)):
        job.skipped(len(odd), odd[0] + 1, text[odd[0]])


def gather(records: Iterable[Sequence[str]], width: int, line: int, is_strict: bool) -> list[Text]:
    """Columns from rows of cells. Short rows are filled up, unless spaces separate the cells."""
    parts: list[list[Text]] = [[as_text([])] for _ in range(width)]
    records = iter(records)
    while batch := list(islice(records, 1 + 50_000 // width)):
        for index, row in enumerate(batch):
            if any(map(str.strip, row[width:])) or (is_strict and 0 < len(row) < width):
                batch[index] = [" ".join(row).strip()]
                if not _is_aside(as_text(batch[index]))[0]:
                    raise ReadError(
                        f"Line {line + index} has {count(len(row), 'field')}, but the header has "
                        f"{width}. {_EXAMPLE}"
                    )
        columns = islice(zip_longest(*batch, [""] * width, fillvalue=""), width)
        for part, column in zip(parts, columns, strict=True):
            part.append(as_text(column[:-1]))
        line += len(batch)
    return [pa.concat_arrays(part) for part in parts]


def tidy(names: list[str], columns: list[Text], first_line: int, job: Job) -> Rows:
    """Rows without what is not a step: empty rows, headings, comments, totals, repeated headers."""
    used = [k for k, name in enumerate(names) if name.strip() or filled(trim(columns[k])).any()]
    names, columns = [names[k].strip() for k in used], [columns[k] for k in used]
    if not columns or not (size := len(columns[0])):
        return Rows(columns, int, names)
    job.progress(0.6)
    at = _suspect_rows(names, columns)
    is_step, is_break, is_heading = _classify(
        names, [trim(c.take(at)) for c in columns], at + first_line, job
    )
    keep = np.ones(size, bool)
    keep[at] = is_step
    kept = np.flatnonzero(keep)

    def after(which: Flags) -> Flags:
        starts = np.zeros(len(kept) + 1, bool)
        starts[0] = starts[kept.searchsorted(at[which])] = True
        return starts[:-1]

    if len(kept) < size:
        columns = [column.filter(keep) for column in columns]
    rows = Rows(columns, lambda row: first_line + int(kept[row]), names)
    rows.splits["blank"] = after(is_break)
    if is_heading.any():
        rows.starts, rows.marked_by = after(is_heading), "headings"
    return _unpacked(rows, job)


def _suspect_rows(names: list[str], columns: list[Text]) -> Ints:
    """The few rows that may not be steps, so that only they need a closer look."""
    is_full = np.all([filled(column) for column in columns], axis=0)
    is_header = np.asarray(pc.equal(columns[-1], names[-1]))
    is_indented = np.asarray(pc.less(columns[0], "$"))  # a space and "#" sort before "$"
    suspect = ~is_full | is_header | np.roll(is_header, 1) | is_indented
    suspect[[0, -1 - is_full[::-1].argmax()]] = True
    return np.flatnonzero(suspect)


def _classify(
    names: list[str], columns: list[Text], lines: Ints, job: Job
) -> tuple[Flags, Flags, Flags]:
    """Which rows are steps, which are breaks in the table, and which are headings."""
    text = trim(join(columns, " "))
    n_filled = np.sum([filled(column) for column in columns], axis=0)
    is_alone, is_full = n_filled == 1, n_filled == len(names)
    is_break = ~filled(text) | np.asarray(pc.equal(text, " ".join(names).strip()))
    is_heading = matches(text, _TITLE) & is_alone
    is_total = (matches(text, _TOTAL) & ~is_full) | matches(columns[0], "(?i)^totals?:?$")
    # In two cells, "gamma" and a number are a step, unless they come last.
    is_last = lines == np.append(0, lines[filled(text)])[-1]
    spelled = pc.if_else(is_last & (n_filled == 2), rewrite(text, r"^(\S+) +", r"\1 = "), text)
    is_note = matches(spelled, f"{_DECORATION}|{_GAMMA_ALONE}") | (
        is_alone & matches(text, r"^#\D")
    )
    note_gamma(spelled.filter(is_note), job)
    if len(odd := np.flatnonzero(is_total | (is_note & is_full & matches(text, r"^#.*\d")))):
        job.skipped(len(odd), lines[odd[0]], text[odd[0]])
    return ~(is_break | is_heading | is_total | is_note), is_break | is_total, is_heading


def _unpacked(rows: Rows, job: Job) -> Rows:
    """The steps of a table whose rows are whole episodes, with a list in each cell."""
    named = dict(zip(rows.headings, rows.columns, strict=True))
    if not any(role_of(name) == "r" for name in named) and not job.options.reward:
        for column in rows.columns:
            if matches(column[:1], r"^\s*\[\s*[(\[{]").all() and len(rows) and len(named) < 4:
                lines = ["\n" * (rows.line(0) - 2), *cells.strings(column)]
                return literals.read("\n".join(lines).encode(), job)
    rewards = [c for name, c in named.items() if role_of(name) == "r" or name == job.options.reward]
    if not (rewards and matches(rewards[0][:1000], r"^\s*\[.*[\d.][, ].*\d.*\]").any()):
        return rows
    lists = {}
    for name, column in named.items():
        if matches(column, r"(?s)^\s*\[.*\]\s*$").all():
            inner = trim(rewrite(column, r"(?s)^\s*\[(.*)\]\s*$", r"\1"))
            items, row = cut(inner, "," if matches(inner, ",").any() else " \n")
            keep = filled(items)
            lists[name] = (
                cells.unquote(items.filter(keep)),
                np.bincount(row[keep], minlength=len(rows)),
            )
    return side_by_side(lists, rows.line) if len(lists) > 1 else rows


def _is_aside(text: Text) -> Flags:
    return matches(text, f"{_DECORATION}|{_TITLE}|{_TOTAL}|{_GAMMA_ALONE}")


def _read_regular(
    body: pa.Buffer, separator: str, width: int, has_quotes: bool
) -> list[Text] | None:
    """The columns, if every line has all its fields. Arrow reads those much faster."""
    text = body.to_pybytes() if has_quotes else b""
    if separator in headers.SPACES or f'{separator} "'.encode() in text:
        return None
    names = [str(k) for k in range(width)]
    with suppress(pa.ArrowInvalid):
        table = pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
        # A quote that is never closed would swallow rows without a word.
        if not has_quotes or len(table) == text.count(b"\n") + (not text.endswith(b"\n")):
            return [column.combine_chunks() for column in table.columns]
    return None


def _records(body: bytes, separator: str, first_line: int, job: Job) -> Iterator[list[str]]:
    """The cells of each row, however many it has."""
    file = io.BytesIO(body)
    lines = map(bytes.decode, file)
    reader = csv.reader(lines, delimiter=separator[0], skipinitialspace=True)
    is_aligned = separator in headers.SPACES
    done = 0
    try:
        for row in (headers.split(line, separator) for line in lines) if is_aligned else reader:
            if done % 20_000 == 0:
                job.progress(0.6 * file.tell() / len(body))
            if reader.line_num > done + 1:  # a note may run over several lines, but rows may not
                later = "".join(cell.partition("\n")[2] for cell in row)
                if later.count(separator) >= len(row) - 1:
                    raise csv.Error
            done = max(reader.line_num, done + 1)
            yield row
    except csv.Error:
        problem = "a quote is not closed, or a cell is far too long"
        raise ReadError(f"Line {first_line + done}: {problem}. {_EXAMPLE}") from None

"""Tables with a header: CSV, TSV, Markdown, aligned text, and the cells of a sheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mcfv.episodes import Flags, count
from mcfv.reading import cells
from mcfv.reading.arrays import Text, as_text, cut, filled, join, matches, rewrite, trim
from mcfv.reading.model import MAX_COLUMNS, Job, ReadError
from mcfv.reading.rows import Rows, check_shape, side_by_side
from mcfv.reading.words import GAMMA, HEADING, note_gamma, role_of

HEAD = 60
"""The header must be among this many first lines."""
_SEPARATORS = "\t;,| "
_DECORATION = r"^(?:#(?:\s|$)|```|[-:=+| ]*--[-:=+| ]*$|\[\d+ rows x|sep=)"
_TOTAL = r"(?i)^(?:(?:grand |sub)?totals?|sum|average|mean)\b"
_TITLE = rf"^[#* ]*{HEADING}[ :*]*$"


@dataclass(frozen=True)
class Header:
    index: int
    separator: str
    is_known: bool
    """Whether it has names that mean something, such as `state`."""


def find_header(lines: list[str], job: Job) -> Header | None:
    """The header among a text's first lines, with the separator that suits it best."""
    found = []
    for separator in _SEPARATORS:
        if any(separator in line for line in lines):
            rows = [_split(line, separator) for line in lines]
            score, index = header_score(rows, job)
            if score and (separator != " " or score[0] > 1 or "  " in lines[index].strip()):
                found.append((score, Header(index, separator, score[0] > 1)))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def header_score(rows: Sequence[Sequence[str]], job: Job) -> tuple[tuple[int, ...], int]:
    """How much the likeliest row is like a header, and its index. An empty score is no header."""
    chosen = {*job.options.state, job.options.reward, job.options.episode}
    best: tuple[tuple[int, ...], int] = (), 0
    words = [[cell.strip() for cell in row[:MAX_COLUMNS] if cell.strip()] for row in rows]
    has_data = False
    for index, names in enumerate(words):
        roles = {name if name in chosen else role_of(name) for name in names} - {None}
        is_plain = not any(map(cells.is_number, names))
        is_known = len(roles) > 1 and (
            is_plain or sum(len(n) > 4 and bool(role_of(n)) for n in names) > 1
        )
        if (
            is_known
            and any(re.search(r"[:=] *\S", name) for name in names)
            or re.match(r"\w+[:=]$", "".join(names[:1]))
            and not names[-1].endswith(":")
        ):
            continue
        below = [row for row in words[index + 1 : index + 6] if any(map(cells.is_number, row))]
        fits = any(len(row) - len(names) in (0, 1) for row in below[:1])
        if is_known and (fits or not has_data):
            best = max(best, ((2, fits, len(roles), -index), index))
        elif is_plain and len(names) > 1 and fits and not has_data:
            is_even = all(len(row) == len(below[0]) for row in below)
            if is_even and not any(re.search(r"[:=→#{$]|->|\[['\"(\[]", name) for name in names):
                best = max(best, ((1, len(names), index), index))
        has_data |= len(names) > 1 and not is_plain and fits
    return best


def read(data: bytes, header: Header, job: Job) -> Rows:
    *titles, top, body = (data + b"\n" * (header.index >= data.count(b"\n", 0, 2**20))).split(
        b"\n", header.index + 1
    )
    separator = header.separator
    note_titles([_split(line.decode(), separator) for line in titles], job)
    names = _split(top.decode().removeprefix("#"), separator)
    check_shape(body.count(b"\n"), len(names))
    if separator == "," and b'"' not in body and (b"(" in body or b"[" in body):
        tuples = r"\((?:[^()\n]|\([^()\n]*\))*\)|\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]"
        body = (
            rewrite(as_text([body]), rf"(?m)(^|,) *((?:[\w.]*)(?:{tuples})) *", r'\1"\2"')[0]
            .as_buffer()
            .to_pybytes()
        )
    first_line = header.index + 2
    columns = _read_regular(body, separator, len(names))
    if columns is None:
        records = _records(body, separator, first_line, job)
        if separator == " ":  # pandas and R print row names that have no heading
            sample = list(islice(records, 5))
            names = [""] * any(len(row) == len(names) + 1 for row in sample[:1]) + names
            records = chain(sample, records)
        columns = gather(records, len(names), first_line, is_strict=separator == " ")
    return tidy(names, columns, first_line, job)


def note_titles(rows: Sequence[Sequence[str]], job: Job) -> None:
    """Take γ from the rows above the header, and announce those that could be steps."""
    text = as_text([" ".join(row).strip()[:1000] for row in rows])
    note_gamma(text, job)
    has_number = [len(row) > 1 and any(map(cells.is_number, row)) for row in rows]
    if len(odd := np.flatnonzero(np.array(has_number, bool) & ~_is_aside(text))):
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
                        f'{width}. Give each a value, in quotes if need be: 1,"(0, 1)",-0.5.'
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
    n_filled = sum(filled(column).view(np.int8) for column in columns[:100])
    suspect = (n_filled < len(columns[:100])) | np.asarray(pc.starts_with(columns[0], "#"))
    suspect |= np.asarray(pc.starts_with(columns[0], " "))
    suspect |= np.asarray(pc.ends_with(columns[-1], names[-1] or "\n"))
    suspect[[0, -1]] = True
    at = np.flatnonzero(suspect)
    some = [trim(column.take(at)) for column in columns]
    text = trim(join(some, " "))
    is_alone = sum(filled(column).astype(int) for column in some) == 1
    is_break = ~filled(text) | np.asarray(pc.equal(text, " ".join(names).strip()))
    is_heading = matches(text, _TITLE) & is_alone
    is_total = matches(text, _TOTAL)
    is_gamma = matches(text, rf"^[#\s]*(?:{GAMMA})$") & (
        is_alone | (np.asarray(n_filled)[at] < len(names))
    )
    is_note = matches(text, _DECORATION) | (is_alone & matches(text, r"^#\D")) | is_gamma
    note_gamma(text.filter(is_note), job)
    if len(totals := np.flatnonzero(is_total)):
        job.skipped(len(totals), first_line + at[totals[0]], text[totals[0]])

    keep = np.ones(size, bool)
    keep[at] = ~(is_break | is_heading | is_total | is_note)
    kept = np.flatnonzero(keep)

    def after(which: Flags) -> Flags:
        starts = np.zeros(len(kept) + 1, bool)
        starts[0] = starts[kept.searchsorted(at[which])] = True
        return starts[:-1]

    if len(kept) < size:
        columns = [column.filter(keep) for column in columns]
    rows = Rows(columns, lambda row: first_line + int(kept[row]), names)
    rows.splits["blank"] = after(is_break | is_total)
    if is_heading.any():
        rows.starts, rows.marked_by = after(is_heading), "headings"
    return _unpacked(rows, job)


def _unpacked(rows: Rows, job: Job) -> Rows:
    """The steps of a table whose rows are whole episodes, with a list in each cell."""
    named = dict(zip(rows.headings, rows.columns, strict=True))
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
    return matches(text, rf"{_DECORATION}|{_TITLE}|{_TOTAL}|^[#\s]*(?:{GAMMA})$")


def _split(line: str, separator: str) -> list[str]:
    line = line[:100_000]
    if separator == " ":
        gap = r'"([^"]*)"|(\([^()]*\)|\[[^\[\]]*\]|\S+)'
        return [quoted or bare for quoted, bare in re.findall(gap, line)]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _read_regular(body: bytes, separator: str, width: int) -> list[Text] | None:
    """The columns, if every line has all its fields. Arrow reads those much faster."""
    if separator == " " or (b'"' in body and b' "' in body):
        return None
    names = [str(k) for k in range(width)]
    with suppress(pa.ArrowInvalid):
        table = pyarrow.csv.read_csv(
            pa.py_buffer(body),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
        # A quote that is never closed would swallow rows without a word.
        if b'"' not in body or len(table) == body.count(b"\n") + (not body.endswith(b"\n")):
            return [column.combine_chunks() for column in table.columns]
    return None


def _records(body: bytes, separator: str, first_line: int, job: Job) -> Iterator[list[str]]:
    file = io.BytesIO(body)
    lines = map(bytes.decode, file)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    done = 0
    try:
        for row in (_split(line, " ") for line in lines) if separator == " " else reader:
            if done % 20_000 == 0:
                job.progress(0.6 * file.tell() / len(body))
            # A note may run over several lines of one cell, but whole rows may not.
            if reader.line_num > done + 1 and any(
                cell.partition("\n")[2].count(separator) >= len(row) - 1 > 0 for cell in row
            ):
                raise csv.Error
            done = max(reader.line_num, done + 1)
            yield row
    except csv.Error:
        raise ReadError(
            f"Line {first_line + done}: a quote is not closed, or a cell is far too long. "
            'A row looks like 1,"(0, 1)",-0.5.'
        ) from None

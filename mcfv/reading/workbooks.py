"""Excel workbooks. A small one can hold gigabytes, so it is measured before it is opened."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Ints
from mcfv.reading import headers, tables
from mcfv.reading.arrays import matches, rewrite
from mcfv.reading.model import Job, ReadError, check_size, quote
from mcfv.reading.rows import Rows

_DAMAGED = "The workbook is damaged, or is not .xlsx. Save it as .xlsx or CSV."
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
_CELL_BYTES = 8
"""What a cell counts for, even an empty one."""


def read(data: bytes, job: Job) -> dict[str, Rows]:
    """The table on each sheet that has one."""
    sheets = _open(_unzip(data), job)
    heads = {name: list(islice(_records(sheet), headers.HEAD)) for name, sheet in sheets.items()}
    found = {name: headers.find(head, job.options) for name, head in heads.items()}
    if not any(found.values()):
        raise ReadError("No sheet has a header row. Add one, such as episode, state, reward.")
    any_known = any(header and header.is_known for header in found.values())
    result = {}
    for name, header in found.items():
        if header is None or header.is_known != any_known:
            job.notices.append(f"Skipped the sheet {quote(name)}, which has no table of steps.")
            continue
        tables.note_titles(heads[name][: header.row], job)
        names, first_line = heads[name][header.row], header.row + 2
        body = islice(_records(sheets[name], job), header.row + 1, None)
        columns = tables.gather(body, len(names), first_line, is_strict=False)
        result[name] = tables.tidy(names, columns, first_line, job)
    return result


def _records(sheet: Any, job: Job | None = None) -> Iterator[list[str]]:
    for done, row in enumerate(sheet.iter_rows(preserve_errors=True)):
        if job and done % 10_000 == 0:
            job.progress(0.6 * min(done / sheet.height, 1))
        yield [_cell_text(cell) for cell in row]


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0! has a value


def _unzip(data: bytes) -> dict[str, bytes]:
    """The workbook's parts. None is read beyond the size that it declares."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_FAULTS:
        raise ReadError(_DAMAGED) from None
    check_size(sum(member.file_size for member in archive.infolist()), is_unpacked=True)
    try:
        return {m.filename: archive.open(m).read(m.file_size) for m in archive.infolist()}
    except _ZIP_FAULTS:
        raise ReadError(_DAMAGED) from None


def _open(parts: dict[str, bytes], job: Job) -> dict[str, Any]:
    """The sheets that are not empty. The library sees only the parts that were measured."""
    from python_calamine import CalamineError, CalamineWorkbook

    shared = b"".join(xml for name, xml in parts.items() if "sharedstrings" in name.lower())
    lengths = np.append(pc.binary_length(_after(shared, "si")), [0])
    grids = [xml for xml in parts.values() if b"sheetData" in xml]
    check_size(sum(_full_size(xml, lengths, job) for xml in grids), is_unpacked=True)
    if "xl/workbook.xml" not in parts:
        raise ReadError(_DAMAGED)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in filter(None, parts):
            archive.writestr(name, parts[name])
    file.seek(0)
    sheets, size = {}, 0
    try:
        book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            sheets[name] = sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            size += _CELL_BYTES * sheet.height * sheet.width
            check_size(size, is_unpacked=True)
    except (CalamineError, OSError):
        raise ReadError(_DAMAGED) from None
    return {name: sheet for name, sheet in sheets.items() if sheet.height}


def _full_size(xml: bytes, shared_lengths: Ints, job: Job) -> int:
    """A sheet's size as a full grid of cells, with its shared texts written out."""
    rows, cells = _after(xml, "row"), _after(xml, "c")
    if matches(cells, r"</f>\s*(?:<v ?/>|<v></v>|</c>)").any():
        job.notices.append("Formulas with no saved value are read as empty cells.")
    height = len(rows) * (not matches(rows[:1], r"^[^>]*\br=").all())
    for tags in rows, cells:
        numbers = _found(tags, r"""r=["'][A-Za-z]*(?P<x>\d{1,18})""").cast(pa.int64())
        height = max(height, pc.max(numbers).as_py() or 0)
    width = pc.max(pc.count_substring(rows, "<c")).as_py() or 0
    for letters in _found(cells, r"""r=["'](?P<x>[A-Za-z]{1,9})""").unique().to_pylist():
        column = sum((ord(letter) - 64) * 26**k for k, letter in enumerate(letters.upper()[::-1]))
        width = max(width, column)
    uses = _found(cells, r"""t=["']s["'][^>]*>\s*<v>(?P<x>\d{1,18})""").cast(pa.int64())
    return int(_CELL_BYTES * width * height + int(shared_lengths.take(uses, mode="clip").sum()))


def _after(xml: bytes, tag: str) -> Any:
    """What follows each opening tag of this name, whatever its namespace."""
    text = pa.array([xml], pa.binary())
    if re.search(rb"<\w+:(?:sst|worksheet)\b", xml[:2000]):
        text = rewrite(text, r"<\w+:", "<")
    return pc.split_pattern_regex(text, rf"<{tag}\b").flatten()[1:]


def _found(tags: Any, attribute: str) -> Any:
    """The group `x`, from each tag that has the attribute."""
    return pc.extract_regex(tags, rf"^[^>]*?\b{attribute}").drop_null().field("x").cast(pa.string())

"""Workbooks and Parquet files. Both are compressed, so they are measured before being unpacked."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.reading import headers, tables
from mcfv.reading.arrays import Text, as_text, join, matches, plain, rewrite
from mcfv.reading.model import MAX_BYTES, Job, ReadError, check_size, check_steps, quote
from mcfv.reading.rows import Rows, check_shape

_UNPACKED = " once unpacked"
_CELL_BYTES = 8
"""What a cell counts for, even an empty one."""


def read_workbook(data: bytes, job: Job) -> dict[str, Rows]:
    """The table on each sheet that has one."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _measure_workbook(data, job)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        OSError,
        ValueError,
    ) as error:
        if isinstance(error, ReadError):
            raise
        raise ReadError(
            "The workbook is damaged, or is not .xlsx. Save it as .xlsx or CSV."
        ) from None

    found = {}
    for name, sheet in sheets.items():
        if sheet.height:
            records = (
                [_cell_text(cell) for cell in row] for row in sheet.iter_rows(preserve_errors=True)
            )
            head = list(islice(records, headers.HEAD))
            found[name] = headers.find(head, job.options), head, records
    best = max((header[0] for header, *_ in found.values() if header), default=None)
    if best is None:
        raise ReadError("No sheet has a header row. Add one, such as episode, state, reward.")
    result = {}
    for name, (header, head, records) in found.items():
        if header is None or header.is_known < best:
            job.notices.append(f"Skipped the sheet {quote(name)}, which has no table of steps.")
            continue
        index = header.row
        tables.note_titles(head[:index], job)
        body = _reported(chain(head[index + 1 :], records), sheets[name].height, job)
        columns = tables.gather(body, len(head[index]), index + 2, is_strict=False)
        result[name] = tables.tidy(head[index], columns, index + 2, job)
    return result


def _reported(rows: Iterator[list[str]], total: int, job: Job) -> Iterator[list[str]]:
    for done, row in enumerate(rows):
        if done % 10_000 == 0:
            job.progress(0.6 * min(done / total, 1))
        yield row


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0! has a value


def _measure_workbook(data: bytes, job: Job) -> None:
    """Refuse a workbook whose XML, grid of cells or repeated text is too large."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), _UNPACKED)
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile
        parts = {m.filename.lower(): archive.read(m) for m in archive.infolist()}
    shared = _tails(parts.pop("xl/sharedstrings.xml", b""), "<si")
    lengths = np.append(pc.binary_length(shared), 0)
    size = 0
    for xml in parts.values():
        if b"sheetData" in xml:
            cells = _tails(xml, "<c ")
            place = pc.extract_regex(
                cells, r"""^[^>]*?\br=["'](?P<x>[A-Za-z]+)(?P<y>\d{1,18})"""
            ).drop_null()
            letters = (name.decode().upper() for name in place.field("x").unique().to_pylist())
            width = max(
                (
                    sum((ord(c) - 64) * 26**k for k, c in enumerate(name[:9][::-1]))
                    for name in letters
                ),
                default=0,
            )
            size += _CELL_BYTES * width * int(_integers(place.field("y")).max(initial=0))
            uses = pc.extract_regex(
                cells, r"""^[^>]*?\bt=["']s["'][^>]*><v>(?P<i>\d{1,18})"""
            ).drop_null()
            size += int(lengths.take(_integers(uses.field("i")), mode="clip").sum())
            check_size(size, _UNPACKED)
            if matches(cells, r"</f>\s*(?:<v ?/>|<v></v>|</c>)").any():
                job.notices.append("Formulas with no saved value are read as empty cells.")


def _tails(xml: bytes, tag: str) -> Any:
    """What follows each occurrence of an opening tag, whatever its namespace prefix."""
    text = pa.array([xml], pa.binary())
    if re.search(rb"<\w+:(?:sst|worksheet)\b", xml[:2000]):
        text = rewrite(text, r"<\w+:", "<")
    return pc.split_pattern(text, tag).flatten()[1:]


def _integers(digits: Any) -> Any:
    return np.asarray(digits.cast(pa.string()).cast(pa.int64()))


def read_parquet(data: bytes, job: Job) -> Rows:
    import pyarrow.parquet as pq

    try:
        about = pq.read_metadata(pa.BufferReader(data))
        check_steps(about.num_rows)
        check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        chunks = [group.column(k) for group in groups for k in range(about.num_columns)]
        check_size(sum(max(c.total_uncompressed_size, 4 * c.num_values) for c in chunks), _UNPACKED)
        # Text stays dictionary-encoded until its full size is known.
        texts = {
            c.path_in_schema
            for c in chunks
            if "BYTE_ARRAY" in c.physical_type and c.has_dictionary_page
        }
        file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=list(texts))
        # Values that share a prefix, or have a fixed size, can't be measured unread.
        unseen = [
            c for c in chunks if "DELTA_BYTE_ARRAY" in c.encodings or "FIXED" in c.physical_type
        ]
        batch_size = MAX_BYTES // (1 + sum(c.total_uncompressed_size for c in unseen))
        names = file.schema_arrow.names
        parts: list[list[Text]] = [[as_text([])] for _ in names]
        size = done = 0
        for batch in file.iter_batches(min(max(batch_size, 32), 2**16)):
            job.progress(0.5 * min(done / max(about.num_rows, 1), 1))
            batch.validate(full=True)
            done += len(batch)
            size += sum(map(_full_size, batch.columns))
            check_size(size, _UNPACKED)
            for part, column in zip(parts, batch.columns, strict=True):
                part.append(_as_cells(column))
    except (pa.ArrowException, OSError, UnicodeError):
        raise ReadError("The Parquet file is damaged. Write it again, or save it as CSV.") from None
    return tables.tidy(names, [pa.concat_arrays(part) for part in parts], 1, job)


def _is_list(array: Any) -> bool:
    return isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray)


def _full_size(array: Any) -> int:
    if pa.types.is_dictionary(array.type) and array.type.value_type in (pa.string(), pa.binary()):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    if pa.types.is_struct(array.type):
        return sum(map(_full_size, array.flatten()))
    return _full_size(array.values) if _is_list(array) else int(array.nbytes)


def _as_cells(array: Any) -> Text:
    """A column as the text that Python would print."""
    if pa.types.is_boolean(array.type):
        array = pc.if_else(array, "True", "False")
    elif pa.types.is_struct(array.type):
        array = _in_brackets(join(map(_as_cells, array.flatten()), ", "))
    elif _is_list(array):
        offsets = np.append(0, np.cumsum(pc.list_value_length(array).fill_null(0)))
        items = _as_cells(pa.array([""] * 0, pa.string()) if not offsets[-1] else array.flatten())
        array = _in_brackets(pc.binary_join(pa.ListArray.from_arrays(offsets, items), ", "))
    try:
        return plain(array).fill_null("")
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # such as images, which are never states
        return pa.repeat("", len(array))


def _in_brackets(text: Text) -> Text:
    return pc.binary_join_element_wise("[", text, "]", "")

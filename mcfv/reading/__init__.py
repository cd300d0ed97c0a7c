"""Read episodes as people write and log them. Nothing is ever evaluated.

Three grammars turn a file into rows of fields: `literals` (JSON and Python), `tables` (with
`binary` for workbooks and Parquet) and `sequences` (an episode a line). Then `layout` decides what
the rows mean, with `fields` for the columns and `boundaries` for the episodes. Start at `loading`.
"""

from mcfv.reading.cells import clean_label
from mcfv.reading.loading import HINTS, load, parse, read, read_bytes
from mcfv.reading.model import MAX_BYTES, SPLITS, Ambiguous, Options, Preview, ReadError, Reading

__all__ = [
    "HINTS",
    "MAX_BYTES",
    "SPLITS",
    "Ambiguous",
    "Options",
    "Preview",
    "ReadError",
    "Reading",
    "clean_label",
    "load",
    "parse",
    "read",
    "read_bytes",
]

"""A state is its text label. This module puts labels in the order that people expect."""

import re
import struct
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
# Inside a name only digits count: the hyphen in `room-2` is no minus sign.
_NUMBER_OR_DIGITS = re.compile(rf"(?<![\w.]){_NUMBER}|[0-9]+")


def state_order(labels: Sequence[str]) -> NDArray[np.intp]:
    """The indices that sort labels: numbers by value, then the rest naturally (s2, s10)."""
    keys = pa.array([_sort_key(label) for label in labels], pa.large_binary())
    # Unlike `sorted`, Arrow lets other threads run while it sorts millions of labels.
    return np.asarray(pc.sort_indices(keys), dtype=np.intp)


def place_of(label: str, labels: Sequence[str]) -> int | None:
    """Where a label stands among labels that are in state order, if it does."""
    place = bisect_left(labels, _sort_key(label), key=_sort_key)
    return place if label in labels[place : place + 1] else None


def _sort_key(label: str) -> bytes:
    """Bytes whose plain order is the label's natural order."""
    natural, numbers = _NUMBER_OR_DIGITS.subn(lambda m: _sortable(m[0]), label.casefold())
    is_number = numbers == 1 and len(natural) == len(_sortable("0"))
    # The comma that ends a tuple's field must sort before any letter of a longer field.
    natural = natural.replace(",", "\2").replace(")", "\1").replace("'", "")
    return f"{int(not is_number)}{natural}\0{label}".encode(errors="surrogatepass")


@lru_cache(maxsize=4096)
def _sortable(number: str) -> str:
    """Sixteen hex digits that sort as the number does."""
    (bits,) = struct.unpack(">Q", struct.pack(">d", float(number) + 0.0))
    return f"\3{bits ^ (2**64 - 1 if bits >> 63 else 2**63):016x}"

"""A state is its text label. This module spells labels, and puts them in a natural order."""

import re
import struct
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mcfv.spelling import NUMBER, STRING, WRAPPER

MAX_LABEL = 200

# Inside a name only digits count: the hyphen in `room-2` is no minus sign.
_NUMBER_OR_DIGITS = re.compile(rf"(?<![\w.]){NUMBER}|[0-9]+")
_TUPLE_PART = re.compile(rf"\s*({STRING}|[()\[\],]|[^()\[\],]+)")
_SIMPLE_STRING = re.compile(r"""^"([^'"\\]*)"$""")
_DEPTH_CHANGE = {"(": 1, "[": 1, ")": -1, "]": -1}
_IN_A_TUPLE = {"[": "(", "]": ")", ",": ", ", "true": "True", "false": "False", "null": "None"}
_IN_A_TUPLE |= {"np.True_": "True", "np.False_": "False"}


def label_of(state: object) -> str:
    """The label of a Python object: the same as if it were printed and read from a file."""
    if isinstance(state, np.ndarray):
        return label_of(tuple(state) if state.ndim else state[()])
    if not isinstance(state, list | tuple) or hasattr(state, "_fields"):
        return clean_label(str(state))
    fields = [repr(str(field)) if isinstance(field, str) else label_of(field) for field in state]
    return f"({fields[0]},)" if len(fields) == 1 else f"({', '.join(fields)})"


def clean_label(text: str) -> str:
    """The label that a text names: outer spaces go, and `(0,1)` and `[0, 1]` become `(0, 1)`."""
    text = text.strip()
    if ("(" not in text and "[" not in text) or len(text) > 10 * MAX_LABEL:
        return text
    cleaner = _as_tuple(re.sub(WRAPPER, r"\1", text, flags=re.ASCII))
    return text if cleaner == text else clean_label(cleaner)


def _as_tuple(text: str) -> str:
    """The text as Python prints a tuple, if it is one."""
    if not text.startswith(("(", "[")):
        return text
    if re.fullmatch(rf"\[\s*{NUMBER}(\s+{NUMBER})+\s*\]", text):  # as NumPy prints an array
        return f"({', '.join(text[1:-1].split())})"
    parts = [part.strip() for part in _TUPLE_PART.findall(text)]
    depths = list(accumulate(_DEPTH_CHANGE.get(part, 0) for part in parts))
    if "," not in parts or depths[-1] != 0 or min(depths[:-1]) < 1:
        return text
    parts = [_SIMPLE_STRING.sub(r"'\1'", _IN_A_TUPLE.get(part, part)) for part in parts]
    return "".join(parts).replace(", )", ",)")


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

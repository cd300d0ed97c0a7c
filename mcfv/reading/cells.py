"""What the text of one field means: a state's label, a number or a flag."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Flags, Floats, Ints
from mcfv.reading.arrays import Text, as_text, distinct, matches, rewrite, trim
from mcfv.reading.model import MAX_LABEL

UNSIGNED = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NUMBER = rf"[-+]?{UNSIGNED}"
STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
WRAPPER = (
    r"\b(?:(?:np|numpy|torch)\.)?(?:u?int\d\d?|float\d\d|str_|bool_?|array|tensor|deque)"
    r"""\(('[^'"()]*'|[\w.+-]+|\[(?:[^()"]|\([^()"]*\))*\])(?:,\s*\w+=[\w.:'<]+)*\)"""
)
"""NumPy's and PyTorch's ways to print a value, such as `np.int64(2)`. Group 1 is the value."""

_NO_REWARD = as_text(["", "-", "–", "—", "none", "null", "na", "n/a", "<na>"])
_TRUE = as_text(["true", "1", "1.0", "1,0", "yes", "y", "t", "x", "np.true_", "wahr", "vrai"])
_FALSE = as_text(["false", "0", "0.0", "0,0", "no", "n", "f", "np.false_", "falsch", "faux"])
_CONSTANTS = {"true": "True", "false": "False", "null": "None"}
_CONSTANTS |= {"np.True_": "True", "np.False_": "False"}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"} | {c: c for c in "\\/'\""}
_SIMPLE_STRING = re.compile(r"""^"([^'"\\]*)"$""")
_TUPLE_TOKEN = re.compile(rf"\s*({STRING}|[()\[\],]|[^()\[\],]+)")


def clean_label(text: str) -> str:
    """A state's label: outer spaces go, and `(0,1)` and `[0, 1]` both become `(0, 1)`."""
    text = text.strip()
    while len(text) <= 10 * MAX_LABEL and (cleaner := _respelled_label(text)) != text:
        text = cleaner
    return text


def _respelled_label(text: str) -> str:
    text = re.sub(WRAPPER, r"\1", text, flags=re.ASCII)
    if not text.startswith(("(", "[")):
        return text
    if re.fullmatch(rf"\[\s*{NUMBER}(\s+{NUMBER})+\s*\]", text):  # as NumPy prints an array
        return f"({', '.join(text[1:-1].split())})"
    tokens = [token.strip() for token in _TUPLE_TOKEN.findall(text)]
    depths = list(accumulate((token in ("(", "[")) - (token in (")", "]")) for token in tokens))
    if "," not in tokens or depths[-1] != 0 or min(depths[:-1]) < 1:
        return text
    spelling = _CONSTANTS | {"[": "(", "]": ")", ",": ", "}
    tokens = [_SIMPLE_STRING.sub(r"'\1'", spelling.get(token, token)) for token in tokens]
    return "".join(tokens).replace(", )", ",)")


def labels(text: Text) -> tuple[Ints, list[str]]:
    """A code for each cell, and each code's label. Equal labels have equal codes."""
    codes, values = distinct(text)
    values = trim(values)
    # There may be millions of tuples of numbers, so those are respelled all at once.
    if (is_simple := matches(values, rf"^[(\[]{NUMBER}(?:, ?{NUMBER})+[)\]]$")).any():
        respelled = rewrite(rewrite(values, r"^.(.*).$", r"(\1)"), ", ?", ", ")
        values = pc.if_else(is_simple, respelled, values)
    merged, names = distinct(map_some(values, matches(values, r"^\[|\(") & ~is_simple, clean_label))
    return merged[codes], strings(names)


def unquote(text: Text) -> Text:
    """Cells of Python or JSON, with each string replaced by what it holds."""
    codes, values = distinct(text)
    values = trim(values)
    values = map_some(values, matches(values, rf"^(?:{STRING})$"), _string_value)
    return pa.DictionaryArray.from_arrays(codes, values)


def numbers(text: Text) -> Floats:
    """Each cell's number, or NaN where it has none."""
    if pa.types.is_string(text.type) and matches(text[:50], f"^{NUMBER}$").all():
        with suppress(pa.ArrowInvalid):
            return np.asarray(text.cast(pa.float64()))
    codes, values = distinct(text)
    values = trim(values)
    if not matches(values, f"^{NUMBER}$").all():
        values = _respelled(values)
    top = rewrite(values, rf"^({NUMBER}) ?/ ?{UNSIGNED}$", r"\1")
    bottom = rewrite(values, rf"^{NUMBER} ?/ ?({UNSIGNED})$|(?s:^.+$)", r"\1")
    with np.errstate(all="ignore"):
        return (_floats(top, math.nan) / _floats(bottom, 1))[codes]


def is_number(text: str) -> bool:
    """Whether one cell looks like a number, however it is spelled."""
    return bool(re.fullmatch(r"[-+−–]?\.?\d([\d.,/]{0,30}[\d.])?(e[-+]?\d+)?", text.strip(), re.I))


def blanks(text: Text) -> Flags:
    """Which cells say that there is no value."""
    return _is_in(text, _NO_REWARD)


def flags(text: Text) -> Flags | None:
    """Each cell as true or false, or None if the column holds something else."""
    text = pc.dictionary_encode(text)
    is_true = _is_in(text, _TRUE)
    return is_true if (is_true | _is_in(text, _FALSE) | blanks(text)).all() else None


def strings(text: Text) -> list[str]:
    """The cells as a list, converted in parts so that other threads get their turn."""
    parts = (text[start : start + 100_000].to_pylist() for start in range(0, len(text), 100_000))
    return [cell for part in parts for cell in part]


def map_some(text: Text, chosen: Flags, function: Callable[[str], str]) -> Text:
    """The cells, with a function applied to the chosen ones."""
    changed = as_text([function(cell) for cell in strings(text.filter(chosen))])
    return pc.replace_with_mask(text, chosen, changed)


def _respelled(values: Text) -> Text:
    """Numbers as a computer writes them. `1,000` is left alone unless the others settle it."""
    for pattern, replacement in (
        (WRAPPER, r"\1"),
        (r"[−–‐‑]", "-"),
        (r"^\[([^,]*)\]$|^\$(.*)\$$|^'(.*)$", r"\1\2\3"),
        (r"^([-+]) ", r"\1"),
        (r"(\d)[ _'’\x{a0}\x{202f}](\d\d\d)", r"\1\2"),
        (r"(\d)[ _'’\x{a0}\x{202f}](\d\d\d)", r"\1\2"),
    ):
        values = rewrite(values, pattern, replacement)
    comma_groups = matches(values, r"^[-+]?[1-9]\d{0,2}(,\d\d\d)+(\.\d*)?$")
    dot_groups = matches(values, r"^[-+]?[1-9]\d{0,2}(\.\d\d\d)+(,\d*)?$")
    has_comma = matches(values, r"^[-+]?[\d.]+,\d+([eE][-+]?\d+)?$") & ~comma_groups
    has_point = matches(values, r"^[-+]?[\d,]*\.\d+$|,\d\d\d,") & ~dot_groups
    if has_comma.any() and not has_point.any():
        return rewrite(pc.if_else(dot_groups, rewrite(values, r"\.", ""), values), ",", ".")
    if has_point.any() and not has_comma.any():
        return pc.if_else(comma_groups, rewrite(values, ",", ""), values)
    return pc.if_else(has_comma, rewrite(values, ",", "."), values)


def _floats(values: Text, otherwise: float) -> Floats:
    usable = pc.if_else(matches(values, f"^{NUMBER}$"), values, str(otherwise))
    return np.asarray(usable.cast(pa.float64()))


def _is_in(text: Text, words: Text) -> Flags:
    codes, values = distinct(text)
    return np.asarray(pc.is_in(pc.utf8_lower(trim(values)), words))[codes]


def _string_value(source: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, match[0])

    if "\\" not in source or len(source) > 100 * MAX_LABEL:
        return source[1:-1]
    text = re.sub(r"(?a)\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)", unescape, source)
    # JSON writes an emoji as two escapes, which UTF-16 joins.
    return text[1:-1].encode("utf-16", "surrogatepass").decode("utf-16", "replace")

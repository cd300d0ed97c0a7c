"""The one definition each of a number, an arrow, a bracket and a string.

The patterns mean the same to Python's `re` and to Arrow.
"""

import re
import unicodedata

UNSIGNED = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NUMBER = rf"[-+]?{UNSIGNED}"
_HEADS = "→⟶⇒⟹↦⇨➔➙➜➝➞➡⭢⇝↝⇢\uf0e0"  # the last is PowerPoint's own
# A shaft has a longest length, so that looking for arrows in a long rule of dashes stays linear.
ARROW = rf"-{{1,20}}>|={{1,20}}>|-{{0,20}}[{_HEADS}]"
ARROW += r"|\\(?:to|mapsto|(?:[lL]ong)?[rR]ightarrow)\b"
OPENING, CLOSING = "([{", ")]}"
STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
WRAPPER = (
    r"\b(?:(?:np|numpy|torch)\.)?(?:u?int\d\d?|float\d\d|str_|bool_?|array|tensor|deque)"
    r"""\(('[^'"()]*'|[\w.+-]+|\[(?:[^()"]|\([^()"]*\))*\])(?:,\s*\w+=[\w.:'<]+)*\)"""
)
"""NumPy's and PyTorch's ways to print a value, such as `np.int64(2)`. Group 1 is the value."""

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")
_ON_A_KEYBOARD = {full: chr(full - 0xFEE0) for full in range(0xFF01, 0xFF5F)} | str.maketrans(
    {"—": "--", "─": "--", "：": ": ", "，": ", ", "、": ", ", "،": ", ", "。": ". ", "…": "..."}
    | dict.fromkeys("−–‐‑", "-")
    | dict.fromkeys("\u00a0\u2002\u2003\u2009\u202f\u3000", " ")
    | dict(zip("⟨⟩【】“”‘’", "()[]\"\"''", strict=True))
)


def either(*patterns: str) -> str:
    """A pattern for any one of these, so that each can have its own line and example."""
    return f"(?:{'|'.join(patterns)})"


def visible(text: str) -> str:
    """The text without invisible characters, and with its accents composed."""
    return text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def keyboard(text: str) -> str:
    """The text with its dashes, spaces and full-width characters as a keyboard types them."""
    return text if text.isascii() else visible(text).translate(_ON_A_KEYBOARD)

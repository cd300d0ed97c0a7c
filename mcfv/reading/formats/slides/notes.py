"""What may follow a line's last step. Each rule says how many tokens it recognises there."""

import re
from collections.abc import Sequence

from mcfv.reading.formats.slides.counts import COUNT
from mcfv.reading.text.tokens import MARKS, SEPARATORS, Token, text_of
from mcfv.reading.text.words import END, GAMMA, TOTAL

CUT_OFF = re.compile(r"(?i)cut|truncat|time ?(?:out|limit)|timed|incomplete|unfinished")
FIGURE = re.compile(rf"{TOTAL}|G\w? ?=|(?i:length)|\d+ steps?$|{GAMMA}")
"""A note that gives a number about the episode, and not a count of episodes."""
_WORDS = re.compile(r"[^\W\d_]{3}[^\d,()]*")


def closing_note(tokens: Sequence[Token]) -> int:
    if len(tokens) < 2 or tokens[-2].kind == "arrow":
        return 0
    return _in_brackets(tokens) or _figure(tokens) or _count_in_words(tokens) or _count(tokens)


def _in_brackets(tokens: Sequence[Token]) -> int:
    """`(terminal)`, `(x3)` or `(γ = 0.9)`. After a name, other words may be part of the name."""
    before, last = tokens[-2:]
    if not last.inner or before.kind in SEPARATORS or not (last.gap or before.kind == "number"):
        return 0
    note = text_of(last.inner)[:200]
    is_known = re.match(END, note) or CUT_OFF.match(note) or FIGURE.match(note)
    is_remark = _WORDS.fullmatch(note) and before.kind != "name"
    return 1 if is_known or is_remark or COUNT.search(note) else 0


def _figure(tokens: Sequence[Token]) -> int:
    """`, Total: 3`, unless steps are written that way too."""
    if len(tokens) < 6 or tokens[-2].kind not in MARKS or tokens[-4].kind not in SEPARATORS:
        return 0
    is_only_mark = not any(token.kind in MARKS for token in tokens[:-2])
    return 4 if is_only_mark and FIGURE.match(text_of(tokens[-3:])) else 0


def _count_in_words(tokens: Sequence[Token]) -> int:
    """`twice` or `3 times`, with any comma or dash before it."""
    size = {"twice": 1, "times": 2}.get(tokens[-1].text, 0)
    if not size or len(tokens) < 4 or not tokens[-size].gap:
        return 0
    return size + 1 if tokens[-size - 1].kind in (",", "-", "--") else size


def _count(tokens: Sequence[Token]) -> int:
    """`x3` or `× 3`. Where only spaces separate, or after a separator, it could be a state."""
    before, last = tokens[-2:]
    if last.text[0] == "x" and last.gap and before.kind not in SEPARATORS:
        size = 1
    elif before.text == "×" or (before.text in ("x", "*") and before.gap and len(tokens) > 3):
        size = 2
    else:
        return 0
    has_separators = any(token.kind in SEPARATORS for token in tokens)
    return size if has_separators and COUNT.fullmatch(text_of(tokens[-size:])) else 0

"""What may follow a line's last step. Each rule says how many tokens it recognises there."""

import re
from collections.abc import Sequence

from mcfv.reading.formats.slides.counts import COUNT, ONLY_A_COUNT, UnclearCount
from mcfv.reading.text.tokens import MARKS, SEPARATORS, Token, text_of
from mcfv.reading.text.words import END, GAMMA, TOTAL

CUT_OFF = re.compile(r"(?i)cut|truncat|time ?(?:out|limit)|timed|incomplete|unfinished")
FIGURE = re.compile(rf"{TOTAL}|G\w? ?=|(?i:length)|\d+ steps?$|{GAMMA}")
"""A note that gives a number about the episode, and not a count of episodes."""
_DASHES = ("-", "--")
_WORDS = re.compile(r"[^\W\d_]{3}[^\d,()]*")


def closing_note(tokens: Sequence[Token]) -> int:
    if len(tokens) < 2 or tokens[-2].kind == "arrow":
        return 0
    return _in_brackets(tokens) or _figure(tokens) or _end_word(tokens) or _count(tokens)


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
    """`Total: 3`, or `= 3` after a reward, unless steps are written that way too."""
    if len(tokens) < 6 or tokens[-2].kind not in MARKS:
        return 0
    if any(token.kind in MARKS for token in tokens[:-2]):
        return 0
    if [token.kind for token in tokens[-3:]] == ["number", "=", "number"] and tokens[-2].gap:
        return 2
    if not FIGURE.match(text_of(tokens[-3:])):
        return 0
    if tokens[-4].kind in SEPARATORS:
        return 4
    return 3 if tokens[-4].kind == "number" else 0


def _end_word(tokens: Sequence[Token]) -> int:
    """`- terminal`, after a reward."""
    is_after_a_reward = (
        len(tokens) > 3 and tokens[-3].kind == "number" and tokens[-2].kind in _DASHES
    )
    return 2 if is_after_a_reward and re.fullmatch(rf"{END}\w*", tokens[-1].text) else 0


def _count(tokens: Sequence[Token]) -> int:
    """`x3`, `× 3` or `seen twice`, with any dash before it. After a comma, `x3` is a state."""
    if not COUNT.search(text_of(tokens[-2:])):
        return 0
    for size in range(min(len(tokens) - 1, 6), 0, -1):
        before, first, text = tokens[-size - 1], tokens[-size], text_of(tokens[-size:])
        if not ((first.gap or first.text == "×") and ONLY_A_COUNT.fullmatch(text)):
            continue
        could_be_a_step = re.fullmatch(r"[xXnN] ?[:=]? ?\w+", text)
        if before.kind in (",", *_DASHES) and not could_be_a_step:
            return size + 1
        if before.kind in SEPARATORS or len(tokens) < size + 2 - bool(before.inner):
            return 0
        if could_be_a_step and not any(t.kind in (*SEPARATORS, "group") for t in tokens):
            if text[0] == "x" and not any(token.text[0].islower() for token in tokens[:-size]):
                raise UnclearCount(text)
            return 0
        return size
    return 0

"""What may stand before a line's first step. Each rule says how many tokens it recognises there."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from mcfv.reading.formats.slides.counts import COUNT, NUMBER_OF_THINGS, RANGE
from mcfv.reading.text.tokens import MARKS, NAMES, SEPARATORS, WALLS, Token, text_of
from mcfv.reading.text.words import EPISODE, HEADING, role_of

EPISODE_WORD, HEADING_WORDS = re.compile(EPISODE), re.compile(HEADING)
_BULLETS = ("-", "--", "*", "+", ">", "#", "•", "●", "○", "◦", "▪", "■", "‣", "·")
_LETTERING = re.compile(r"\d+|[a-zA-Z]|[ivx]+|[IVX]+")
_WORDS_AND_A_NUMBER = re.compile(r"[^\d,()\[\]+]*(?<!-)[\d.]*\w*(?: \([^\d()]*\)| \(\d+ \w+\))?")


def bullet(tokens: Sequence[Token]) -> int:
    """A dash or a dot before a space, or any unusual symbol before a name."""
    first, second = tokens[:2]
    if second.kind in WALLS and (first.text in _BULLETS or first.text == "o"):
        return 1
    if first.kind in _BULLETS and second.gap and second.kind not in SEPARATORS:
        return 1
    is_unusual = first.kind == first.text and not first.text.isascii()
    is_circled = len(first.text) == 1 and unicodedata.category(first.text) == "No"
    return 1 if (is_unusual or is_circled) and second.kind in ("name", "string", "(", *WALLS) else 0


def numbering(tokens: Sequence[Token]) -> int:
    """`1.`, `1)`, `1 -`, `a.`, `(a)`, `[1]` or `#1`, before the first state."""
    first, second = tokens[:2]
    if first.kind == "number" and first.text[:-1].isdigit() and first.text.endswith("."):
        size = 1
    elif second.kind in (".", ")", "-") and _LETTERING.fullmatch(first.text):
        size = 2 if second.kind != "-" or (second.gap and first.kind == "number") else 0
    elif first.kind in ("(", "[", "#") and _LETTERING.fullmatch(second.text):
        size = 2 if first.kind == "#" else 3
    else:
        return 0
    if not 0 < size < len(tokens) or (size == 3 and tokens[2].kind not in (")", "]")):
        return 0
    after = tokens[size]
    if after.kind == "number":  # a numbered state, but not a reward
        return size if after.gap and after.text[0].isdigit() and tokens[size - 1].kind != "-" else 0
    is_apart = after.gap or after.kind in WALLS or tokens[size - 1].kind not in (".", "-")
    return size if is_apart and after.kind not in (",", "arrow", ";", "-", "+", *MARKS) else 0


def count(tokens: Sequence[Token]) -> int:
    """`3 ×`, `(x3)` or `3 episodes of`, before the first state."""
    if len(tokens) > 1 and tokens[0].inner and COUNT.fullmatch(text_of(tokens[0].inner)):
        return 1 if tokens[1].kind in NAMES else 0
    if len(tokens) < 3 or not (tokens[0].kind == "number" or tokens[2].text == "of"):
        return 0
    size = 3 if tokens[2].text in ("of", "with") else 2
    is_before_a_state = size < len(tokens) and tokens[size].kind in NAMES
    return size if is_before_a_state and COUNT.fullmatch(text_of(tokens[:2])) else 0


def label(tokens: Sequence[Token]) -> int:
    """A name for the line, up to and with its mark: `Episode 1:`, `τ₁ =` or `3 episodes:`."""
    for at, token in enumerate(tokens[1:12], 1):
        if token.kind in MARKS:
            name, rest = tokens[:at], tokens[at + 1 :]
            is_label = _could_name_a_line(name, token) and _begins_steps(name, token, rest)
            return at + 1 if is_label else 0
        if 1 < at < 5 and _ends_a_heading(tokens, at):
            return at if token.kind in NAMES else at + 1
        if token.kind in SEPARATORS and token.kind != ",":
            break
    return 0


def _could_name_a_line(name: Sequence[Token], mark: Token) -> bool:
    first, last, text = name[0].text.lower(), name[-1].text, text_of(name)
    if first == "episodes":
        return True
    if first == "episode":  # `Episode 1, length 2:` may, but `Episode 1, 5, B:` has a step in it
        return all(after.kind == "name" for token, after in pairwise(name) if token.kind == ",")
    names_a_field = role_of(last) and (mark.kind == "=" or len(name) == 1)  # `t = 0`, `States: A`
    if names_a_field or role_of(first) == "r":
        return False
    is_count = RANGE.fullmatch(text) or ("," not in text and COUNT.search(text))
    return bool(
        is_count or NUMBER_OF_THINGS.fullmatch(text) or _WORDS_AND_A_NUMBER.fullmatch(text[:200])
    )


def _begins_steps(name: Sequence[Token], mark: Token, rest: Sequence[Token]) -> bool:
    """Whether what follows a mark is a state. In `A: 1` it is a reward, and in `11:30` neither."""
    if not rest or rest[0].kind != "number":
        return True
    is_episode = name[0].text.lower() == "episode" and len(name) == 2
    if len(rest) > 1 and (is_episode or (rest[0].gap and rest[1].kind in MARKS)):
        return True
    has_more_marks = any(t.kind == mark.kind and u.gap for t, u in pairwise(rest))
    has_rewards = any(
        token.kind == "number" or (token.kind == "arrow" and not token.gap) for token in rest[1:]
    )
    return bool(rest[0].gap) and has_rewards and not has_more_marks


def _ends_a_heading(tokens: Sequence[Token], at: int) -> bool:
    """Whether a heading ends before this token, as in `Episode 1 - A` or `Episode 1 A, 5`."""
    token, after = tokens[at], tokens[at + 1 : at + 2]
    if token.kind in ("-", "--", ".", *WALLS):
        ends = bool(after and after[0].kind in NAMES and (after[0].gap or token.kind in WALLS))
    elif token.kind == "name":
        is_sure = tokens[0].text.lower() == "episode" or tokens[at - 1].text.endswith(".")
        ends = is_sure and not any(later.kind in MARKS for later in tokens[at:12])
    else:
        return False
    return ends and bool(HEADING_WORDS.fullmatch(text_of(tokens[:at])))


def is_heading(tokens: Sequence[Token]) -> bool:
    """Whether a whole line is a heading, such as `Episode 2` or `Episode 2 (won)`."""
    if tokens and tokens[-1].kind == "group" and any(t.kind == "name" for t in tokens[-1].inner):
        tokens = tokens[:-1]
    text = text_of(tokens).rstrip(".")
    return bool(HEADING_WORDS.fullmatch(text) or (text[:1].isalpha() and RANGE.fullmatch(text)))

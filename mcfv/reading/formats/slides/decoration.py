"""One line, parted into its steps and the decoration that stands before or after them.

Each rule takes the line's tokens and says how many of them it recognises, going by position.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from mcfv.reading.text.markup import MARKUP, without_layout, without_markup
from mcfv.reading.text.tokens import Token, nest, text_of, tokenise
from mcfv.reading.text.words import END, EPISODE, GAMMA, HEADING, NUMBER_WORDS, TOTAL, role_of
from mcfv.spelling import CLOSING, OPENING

MARKS = (":", "=")
WALLS = ("\t", "|")
SEPARATORS = (",", "arrow", ";", *WALLS)
NAMES = ("name", "string", "group")

_BULLETS = ("-", "--", "*", "+", ">", "#", "•", "●", "○", "◦", "▪", "■", "‣", "·")
_LETTERING = re.compile(r"\d+|[a-zA-Z]|[ivx]+|[IVX]+")
_EPISODE = re.compile(EPISODE)
_HEADING = re.compile(HEADING)
_N = rf"\d+|{'|'.join(NUMBER_WORDS)}"
_COUNT = re.compile(
    rf"(?i)\b({_N}) ?(?:[x×*]|times|copies|(?:\w+ )?{EPISODE}s?|trajectories)(?!\w)"
    rf"|(?:\bx|[×*]|\b(?:repeat\w*|count|n) ?[:=]?) ?({_N})\b|\b(once|twice)\b"
)
_RANGE = re.compile(rf"(?i)(?:{EPISODE}s? ?)?(\d+) ?(?:-+|to|through|\.\.+) ?(\d+)")
_SOUNDS_LIKE_A_COUNT = re.compile(rf"(?i)\b(?:times|repeat\w*|again|each|{EPISODE}s .*\d)")
_CUT_OFF = re.compile(r"(?i)(?:cut|truncat|time ?(?:out|limit)|timed|incomplete|unfinished)")
_ENDED = re.compile(END)
_FIGURE = re.compile(rf"(?:{TOTAL}|G\w? ?=|(?i:length)|\d+ steps?$|{GAMMA})")


class Unclear(ValueError):
    """Decoration that may change the episodes, but does not say how."""


@dataclass(slots=True)
class Line:
    tokens: list[Token]
    """The steps, with brackets nested."""
    prefixes: list[str] = field(default_factory=list)
    """What stood before the steps, as it would begin a state's name if it were part of one."""
    heading: str = ""
    repeats: int | None = None
    is_cut_off: bool = False
    notes: list[str] = field(default_factory=list)
    """Closing notes and comments."""


def parse(text: str) -> Line:
    line = Line(tokenise(text))
    has_markup = MARKUP.search(text)
    if has_markup:
        line.tokens = without_layout(line.tokens)
    while line.tokens and line.tokens[0].kind in WALLS:
        del line.tokens[0]
    if "#" in text or "//" in text or "%" in text:
        _take_comment(line)
    while len(line.tokens) > 1 and (size := _bullet(line.tokens) or _numbering(line.tokens)):
        _take_prefix(line, size)
    kinds = {token.kind for token in line.tokens}
    if has_markup:
        line.tokens = without_markup(line.tokens)
    elif not kinds.isdisjoint(OPENING + CLOSING):
        line.tokens = nest(line.tokens)
    if size := _count(line.tokens):
        line.repeats = _repeats(_take_prefix(line, size))
    if ":" in kinds or "=" in kinds or _EPISODE.search(text, 0, 40):
        _take_labels(line)
    while size := _closing_note(line.tokens):
        _take_note(line, size)
    return line


def _take_comment(line: Line) -> None:
    """`#`, `//` and `%` begin a comment when they stand apart. `# Episode 1` is a heading."""
    tokens = line.tokens
    for at, token in enumerate(tokens):
        stands_apart = all(t.gap or t.kind == "#" for t in tokens[at + 1 : at + 2])
        if at == 0 and token.kind == "#" and _HEADING.match(text_of(tokens[:9]).lstrip("# ")):
            line.tokens = tokens[next(k for k, t in enumerate(tokens) if t.kind != "#") :]
            return
        is_start = token.kind in ("#", "//") and (token.gap or at == 0)
        if stands_apart and (is_start or (token.kind == "%" and at == 0)):
            remark = text_of(tokens[at + 1 :])
            if at and _COUNT.fullmatch(remark):
                line.repeats = _repeats(remark)
            else:
                line.notes.append(text_of(tokens[at:]))
            del tokens[at:]
            return


def _bullet(tokens: Sequence[Token]) -> int:
    """A dash or a dot before a space, or any unusual symbol before a name."""
    first, second = tokens[:2]
    if second.kind in WALLS and (first.text in _BULLETS or first.text == "o"):
        return 1
    if first.kind in _BULLETS and second.gap and second.kind not in SEPARATORS:
        return 1
    is_unusual = first.kind == first.text and not first.text.isascii()
    is_circled = len(first.text) == 1 and unicodedata.category(first.text) == "No"
    return 1 if (is_unusual or is_circled) and second.kind in ("name", "string", "(", *WALLS) else 0


def _numbering(tokens: Sequence[Token]) -> int:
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


def _count(tokens: Sequence[Token]) -> int:
    """`3 ×`, `(x3)` or `3 episodes of`, before the first state."""
    if len(tokens) > 1 and tokens[0].inner and _COUNT.fullmatch(text_of(tokens[0].inner)):
        return 1 if tokens[1].kind in NAMES else 0
    if len(tokens) < 3 or tokens[0].kind != "number":
        return 0
    size = 3 if tokens[2].text == "of" else 2
    is_before_a_state = size < len(tokens) and tokens[size].kind in NAMES
    return size if is_before_a_state and _COUNT.fullmatch(text_of(tokens[:2])) else 0


def _label(tokens: Sequence[Token]) -> int:
    """A name for the line, up to and with its mark: `Episode 1:`, `τ₁ =` or `3 episodes:`."""
    could_be_a_heading = bool(tokens and _EPISODE.match(tokens[0].text))
    for at, token in enumerate(tokens[:12]):
        if token.kind in MARKS and at:
            name, rest = tokens[:at], tokens[at + 1 :]
            return (
                at + 1
                if _could_name_a_line(name, token) and _begins_steps(name, token, rest)
                else 0
            )
        if (
            could_be_a_heading
            and 1 < at < 5
            and _ends_a_heading(tokens, at)
            and _HEADING.fullmatch(text_of(tokens[:at]))
        ):
            return at if token.kind in NAMES else at + 1
        if token.kind in SEPARATORS and token.kind != ",":
            break
    return 0


def _could_name_a_line(name: Sequence[Token], mark: Token) -> bool:
    if name[0].text.lower() in ("episode", "episodes"):  # as in `Episode 1, length 2:`
        return all(
            b.kind == "name" or name[0].text[-1] == "s" for a, b in pairwise(name) if a.kind == ","
        )
    if role_of(name[0].text) == "r" or (
        role_of(name[-1].text) and (mark.kind == "=" or len(name) == 1)
    ):
        return False  # it names a field or a list, as in `t = 0`, `States: A` or `R(A) = 1`
    text = text_of(name)
    is_words = re.fullmatch(r"[^\d,()\[\]+]*(?<!-)[\d.]*\w*(?: \([^\d()]*\)| \(\d+ \w+\))?", text)
    return bool(is_words or _RANGE.fullmatch(text) or ("," not in text and _COUNT.search(text)))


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
    """Whether a heading may end before this token, as in `Episode 1 - A` or `Episode 1 A, 5`."""
    token, after = tokens[at], tokens[at + 1 : at + 2]
    if token.kind in ("-", "--", ".", *WALLS):
        return bool(after and after[0].kind in NAMES and (after[0].gap or token.kind in WALLS))
    is_episode = tokens[0].text.lower() == "episode" or tokens[at - 1].text.endswith(".")
    return token.kind == "name" and is_episode and not any(t.kind in MARKS for t in tokens[at:12])


def _is_heading(tokens: Sequence[Token]) -> bool:
    """Whether a whole line is a heading, such as `Episode 2` or `Episode 2 (won)`."""
    if tokens and tokens[-1].kind == "group" and any(t.kind == "name" for t in tokens[-1].inner):
        tokens = tokens[:-1]
    text = text_of(tokens).rstrip(".")
    return bool(_HEADING.fullmatch(text) or (text[:1].isalpha() and _RANGE.fullmatch(text)))


def _closing_note(tokens: Sequence[Token]) -> int:
    """`(terminal)`, `(x3)`, `(γ = 0.9)` or `×3`, after the last step."""
    if len(tokens) > 3 and tokens[-1].text == "twice":
        return 2 if tokens[-2].kind in (",", "-", "--") else 1
    if len(tokens) < 2 or tokens[-2].kind in SEPARATORS:
        return 0
    if len(tokens) > 5 and tokens[-2].kind in MARKS and tokens[-4].kind in SEPARATORS:
        is_only_mark = not any(token.kind in MARKS for token in tokens[:-2])  # as in `, Total: 3`
        return 4 if is_only_mark and _FIGURE.match(text_of(tokens[-3:])) else 0
    if len(tokens) > 3 and tokens[-1].text == "times" and tokens[-2].gap:
        return 3 if tokens[-3].kind in (",", "-", "--") else 2
    before, last = tokens[-2:]
    if last.kind == "group" and (last.gap or before.kind == "number"):
        note = text_of(last.inner)
        is_words = re.fullmatch(r"[^\W\d_]{3}[^\d,()]*", note) and before.kind != "name"
        is_known = _ENDED.match(note) or _CUT_OFF.match(note) or _FIGURE.match(note)
        return 1 if is_words or is_known or _COUNT.search(note) else 0
    if last.kind == "name" and last.gap and _COUNT.fullmatch(last.text):
        return 1 if any(token.kind in SEPARATORS for token in tokens) else 0
    if before.text in ("×", "*") or (before.text == "x" and before.gap and len(tokens) > 3):
        is_count = last.text.isdigit() and (before.gap or before.text == "×")
        return 2 if is_count and any(token.kind in SEPARATORS for token in tokens) else 0
    return 0


def _take_prefix(line: Line, size: int) -> str:
    prefix, line.tokens = text_of(line.tokens[:size]), line.tokens[size:]
    if line.tokens and line.tokens[0].kind in WALLS:
        del line.tokens[0]
    line.prefixes.append(prefix + (line.tokens[0].gap if line.tokens else ""))
    return prefix


def _take_labels(line: Line) -> None:
    if size := _label(line.tokens):
        _take_label(line, size)
    if line.heading and (size := _label(line.tokens)):  # as in `Run 1: τ = …`
        _take_label(line, size)
    if not line.heading and len(line.tokens) < 5 and _is_heading(line.tokens):
        _take_label(line, len(line.tokens))


def _take_label(line: Line, size: int) -> None:
    label = _take_prefix(line, size).rstrip(":= ")
    if not line.tokens:  # with no steps after it, the label may be a remark or a state
        line.notes.append(label)
    if heading := _HEADING.match(label):
        line.heading, label = (
            heading[0],
            label if _RANGE.fullmatch(label) else label[heading.end() :],
        )
    if label and (line.tokens or line.heading or _RANGE.fullmatch(label) or _COUNT.search(label)):
        if re.fullmatch(r"x\d+", label):
            raise Unclear(label)
        line.repeats = _repeats(label) or line.repeats
        line.is_cut_off |= bool(_CUT_OFF.match(label.strip(" (")))


def _take_note(line: Line, size: int) -> None:
    taken, line.tokens = line.tokens[-size:], line.tokens[:-size]
    words = text_of(taken[0].inner or [token for token in taken if token.kind not in SEPARATORS])
    note = f"({words})"
    line.is_cut_off |= bool(_CUT_OFF.match(words))
    if not _FIGURE.match(words) and (repeats := _repeats(note)):
        line.repeats = repeats
    elif not line.is_cut_off:
        line.notes.append(note)


def _repeats(text: str) -> int | None:
    """How many episodes a label or a note stands for, if it says."""
    if span := _RANGE.fullmatch(text):
        repeats = int(span[2][:12]) - int(span[1][:12]) + 1
    elif count := _COUNT.search(text):
        word = (count[1] or count[2] or count[3]).lower()
        word = {"once": "one", "twice": "two"}.get(word, word)
        repeats = int(word[:12]) if word.isdigit() else NUMBER_WORDS.index(word) + 1
    elif _SOUNDS_LIKE_A_COUNT.search(text):
        repeats = 0
    else:
        return None
    if repeats < 1:
        raise Unclear(text)
    return repeats

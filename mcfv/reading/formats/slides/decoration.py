"""One line, parted into its steps and the decoration that stands before or after them."""

import re
from dataclasses import dataclass, field

from mcfv.reading.formats.slides import prefixes
from mcfv.reading.formats.slides.counts import (
    COUNT,
    OF_EPISODES,
    ONLY_A_COUNT,
    RANGE,
    UnclearCount,
    repeats_in,
    repeats_in_note,
)
from mcfv.reading.formats.slides.notes import CUT_OFF, FIGURE, closing_note
from mcfv.reading.formats.slides.prefixes import EPISODE_WORD, HEADING_WORDS
from mcfv.reading.text.markup import MARKUP, without_layout, without_markup
from mcfv.reading.text.tokens import MARKS, SEPARATORS, WALLS, Token, nest, text_of, tokenise
from mcfv.spelling import CLOSING, OPENING

_MOST_IN_A_ROW = 4
"""Of bullets and numbers before the steps, or of notes after them."""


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
    line, has_markup = Line(tokenise(text.lstrip(" \t|"))), MARKUP.search(text)
    if has_markup:
        line.tokens = without_layout(line.tokens)
    kinds = {token.kind for token in line.tokens}
    if not kinds.isdisjoint(("#", "//", "%")):
        _take_comment(line)
    while len(line.tokens) > 1 and len(line.prefixes) < _MOST_IN_A_ROW:
        if not (size := prefixes.bullet(line.tokens) or prefixes.numbering(line.tokens)):
            break
        _take_prefix(line, size)
    if has_markup:
        line.tokens = without_markup(line.tokens)
    elif not kinds.isdisjoint(OPENING + CLOSING):
        line.tokens = nest(line.tokens)
    if size := prefixes.count(line.tokens):
        line.repeats = repeats_in(_take_prefix(line, size))
    if not kinds.isdisjoint(MARKS) or EPISODE_WORD.search(text, 0, 40):
        _take_labels(line)
    for _ in range(_MOST_IN_A_ROW):
        if not (size := closing_note(line.tokens)):
            break
        _take_note(line, size)
    return line


def _take_comment(line: Line) -> None:
    """`#`, `//` and `%` begin a comment when they stand apart. `# Episode 1` is a heading."""
    tokens = line.tokens
    if text_of(tokens[:1]) == "#" and HEADING_WORDS.match(text_of(tokens[:9]).lstrip("# ")):
        line.tokens = tokens[next(at for at, token in enumerate(tokens) if token.kind != "#") :]
        return
    for at, token in enumerate(tokens):
        could_begin = (
            token.kind in ("#", "//", "%") if at == 0 else token.kind in ("#", "//") and token.gap
        )
        if could_begin and all(after.gap or after.kind == "#" for after in tokens[at + 1 : at + 2]):
            remark = text_of(tokens[at + 1 :])
            if at and ONLY_A_COUNT.fullmatch(remark):
                line.repeats = repeats_in(remark)
            elif at and OF_EPISODES.search(remark):
                raise UnclearCount(remark)
            else:
                line.notes.append(text_of(tokens[at:]))
            del tokens[at:]
            return


def _take_prefix(line: Line, size: int) -> str:
    prefix, line.tokens = text_of(line.tokens[:size]), line.tokens[size:]
    if line.tokens and line.tokens[0].kind in WALLS:
        del line.tokens[0]
    line.prefixes.append(prefix + (line.tokens[0].gap if line.tokens else ""))
    return prefix


def _take_labels(line: Line) -> None:
    if size := prefixes.label(line.tokens):
        _take_label(line, size)
    if line.heading and prefixes.label(line.tokens) == 2:  # as in `Run 1: τ = …`
        _take_label(line, 2)
    if not line.heading and len(line.tokens) < 5 and prefixes.is_heading(line.tokens):
        _take_label(line, len(line.tokens))


def _take_label(line: Line, size: int) -> None:
    label = _take_prefix(line, size).rstrip(":= ")
    if not line.tokens:  # with no steps after it, the label may be a remark or a state
        line.notes.append(label)
    is_range = RANGE.fullmatch(label)
    if heading := HEADING_WORDS.match(label):
        line.heading = heading[0]
        label = label if is_range else label[heading.end() :]
    if re.fullmatch(r"x\d+", label):  # a count, or the episode's name
        raise UnclearCount(label)
    if label and (line.tokens or line.heading or is_range or COUNT.search(label)):
        is_note = line.heading and not is_range
        repeats = repeats_in_note(label.strip(" (),-")) if is_note else repeats_in(label)
        line.repeats = repeats or line.repeats
        line.is_cut_off |= bool(CUT_OFF.match(label.strip(" (")))


def _take_note(line: Line, size: int) -> None:
    taken, line.tokens = line.tokens[-size:], line.tokens[:-size]
    note = text_of(taken[0].inner or [token for token in taken if token.kind not in SEPARATORS])
    if CUT_OFF.match(note):
        line.is_cut_off = True
    elif not FIGURE.match(note) and (repeats := repeats_in_note(note.lstrip("- "))):
        line.repeats = repeats
    else:
        line.notes.append(f"({note})")

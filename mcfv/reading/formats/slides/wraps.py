"""Where an episode stops: it may run on to the next line, or share its line with another."""

import re
from dataclasses import replace
from typing import NamedTuple

from mcfv.reading.formats.slides.decoration import Line
from mcfv.reading.formats.slides.page import Page, Run
from mcfv.reading.model import Job
from mcfv.reading.text.tokens import COMMA, JOINTS, NAMES, WALLS, Token

_END_MARK = re.compile(r"(?mi)[>→,\d] {0,9}\b(?:end|termina\w+|T)[ .$}]*$")
_LISTS_A_FIELD = re.compile(r"(?i)\s*(?:rewards?|actions?|r|a)\s*[:=]")
_SEMICOLON = Token(";", ";")


class Above(NamedTuple):
    line: Line
    source: str


def marks_ends(text: str) -> bool:
    """Whether the last line and another end in a word such as `end`."""
    others, _, last = text.rstrip().rpartition("\n")
    return bool(_END_MARK.search(last[-99:]) and _END_MARK.search(others))


def runs_on(above: Above, line: Line, source: str, page: Page, job: Job) -> bool:
    """Whether this line carries on the one above. Where that is open, the page says so."""
    before = above.line
    has_own_prefix = any(prefix.strip() != ">" for prefix in line.prefixes)  # not a quotation's
    if has_own_prefix or before.repeats or before.is_cut_off:
        return False
    if line.tokens[0].kind == "arrow":
        are_bullets = before.tokens[0].kind == page.runs[-1].tokens[0].kind == "arrow"
        return not are_bullets
    last = before.tokens[-1].kind
    is_padded = len(before.tokens) > 1 and before.tokens[-2].kind == ","  # as spreadsheets do
    is_open = last in JOINTS and not is_padded
    lacks_end = page.marks_ends and last in ("number", "group") and not line.repeats
    could_run_on = is_open or before.prefixes or lacks_end
    if not could_run_on or job.options.split == "line" or _LISTS_A_FIELD.match(source):
        return False

    is_indented = _indent(source) > _indent(above.source)
    ends_alike = line.tokens[-1].kind == last
    is_shown = is_indented or (is_open and before.prefixes) or (last == "arrow" and not ends_alike)
    if is_shown or job.options.split == "wrapped":
        return True
    if not (is_open and ends_alike):
        page.open_line = page.open_line or page.runs[-1].line
    return False


def _indent(source: str) -> int:
    return len(source) - len(source.lstrip())


def join(run: Run, line: Line) -> None:
    """Add a line to the run, with one comma or arrow where they meet."""
    first, *rest = line.tokens
    ends_open, starts_open = run.tokens[-1].kind in JOINTS, first.kind in JOINTS
    if ends_open and starts_open:
        run.tokens.pop()
    elif not (ends_open or starts_open) and any(t.kind in JOINTS for t in run.tokens[:50]):
        run.tokens.append(COMMA)
    run.tokens += [replace(first, gap=" "), *rest]
    run.repeats, run.is_cut_off = line.repeats, line.is_cut_off


def trim(run: Run) -> None:
    """Take off what leads into nothing. A last arrow or `...` says that the episode was cut off."""
    tokens, end = run.tokens, len(run.tokens)
    while end > 1 and tokens[end - 1].kind in (",", ";", ".", "arrow", "dots", *WALLS):
        run.is_cut_off |= tokens[end - 1].kind in ("arrow", "dots")
        end -= 1
    start = 1 if tokens[0].kind == "arrow" and end > 1 else 0  # an arrow as a bullet
    # The arrow after a reward that is written on it is still needed.
    if end < len(tokens) and tokens[end].kind == "arrow" and not tokens[end].gap:
        end += 1
    if start or end < len(tokens):
        run.tokens = tokens[start:end]


def part_at_terminals(run: Run) -> None:
    """A line that ends in `-> terminate` may hold other episodes that do, side by side."""
    tokens, end = run.tokens, run.tokens[-1].text
    if not end.lower().startswith("termina"):
        return
    run.tokens = tokens[:2]
    for arrow, name, token in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_after_an_end = arrow.kind == "arrow" and name.text == end
        if is_after_an_end and token.text in ("and", ",", *WALLS):
            run.tokens.append(_SEMICOLON)
        elif is_after_an_end and token.kind in NAMES:
            run.tokens += [_SEMICOLON, token]
        else:
            run.tokens.append(token)

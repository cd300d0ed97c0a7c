"""Where an episode stops: it may run on to the next line, or share its line with another."""

import re
from typing import NamedTuple

from mcfv.reading.formats.slides.line import Line
from mcfv.reading.formats.slides.pieces import WALL
from mcfv.reading.limits import LINE_START
from mcfv.reading.model import Job
from mcfv.spelling import ARROW, either

_LINE_END = 24  # characters, enough for an arrow or a word such as `terminate`
_END_MARK = re.compile(r"(?mi)[>→,\d] {0,9}\b(?:end|termina\w+|T)[ .$}]*$")
_LISTS_A_FIELD = re.compile(r"(?i)\s*(?:rewards?|actions?|r|a)\s*[:=]")
_ARROW = re.compile(rf"(?:{ARROW}) ?")
_JOINT = re.compile(rf",|{ARROW}")
_ARROW_AT_THE_END = re.compile(rf"(?:{ARROW})$")
_LAST_MARK = either(r"[ ,;.\t|]", rf"(?<= )(?:{ARROW})", r"(?<=\d)(?:->|→)")
_LEADS_NOWHERE = re.compile(rf"{_LAST_MARK}*+$")
_TERMINATES = rf"(?:{ARROW}) ?(?i:termina)\w+\b"
_SIDE_BY_SIDE = re.compile(rf"({_TERMINATES})(?: and |[ ,\t|]+)(?=[\w(\[\"'])")


class Above(NamedTuple):
    """The last line of steps, and how it was typed."""

    line: Line
    source: str


def marks_ends(text: str) -> bool:
    """Whether the last line and another end in a word such as `end`."""
    others, _, last = text.rstrip().rpartition("\n")
    return bool(_END_MARK.search(last[-_LINE_END:]) and _END_MARK.search(others))


def runs_on(above: Above, line: Line, source: str, marks_ends: bool, job: Job) -> bool | None:
    """Whether this line carries on the one above, or None if the text leaves that open."""
    before = above.line
    if _is_labelled(line) or before.repeats or before.is_cut_off:
        return False
    if _ARROW.match(line.steps):
        return not _ARROW.match(before.steps)  # else the arrows are bullets
    joint = _open_end(before.last)
    lacks_end = marks_ends and before.last[-1] in "0123456789)]" and not line.repeats
    could_run_on = joint or _is_labelled(before) or lacks_end
    if not could_run_on or job.options.split == "line" or _LISTS_A_FIELD.match(source):
        return False

    is_indented = _indent(source) > _indent(above.source)
    ends_alike = joint and joint == _open_end(line.steps)
    is_shown = is_indented or (joint and before.prefixes) or (joint == "arrow" and not ends_alike)
    if is_shown or job.options.split == "wrapped":
        return True
    return False if ends_alike else None


def _is_labelled(line: Line) -> bool:
    return any(prefix != "> " for prefix in line.prefixes)  # each line of a quotation has that


def _open_end(steps: str) -> str:
    """The joint that steps end in, if any. Two commas are only a spreadsheet's padding."""
    if steps.endswith(","):
        return "" if steps.endswith((",,", ", ,")) else ","
    return "arrow" if _ARROW_AT_THE_END.search(steps[-_LINE_END:]) else ""


def _indent(source: str) -> int:
    return len(source) - len(source.lstrip())


def join(first: Line, line: Line) -> None:
    """Add a line to the one that it carries on, with one separator where they meet."""
    text = line.steps
    ends_open, starts_open = _open_end(first.last), _JOINT.match(text)
    if ends_open and starts_open:
        text = text[starts_open.end() :]
    elif not (ends_open or starts_open):
        text = _separator(first.steps) + text
    first.more += filter(None, [text.strip()])
    first.repeats, first.is_cut_off = line.repeats, line.is_cut_off


def _separator(steps: str) -> str:
    if _JOINT.search(steps):
        return ", "
    return "| " if re.search(WALL, steps) else ""


def finish(line: Line) -> None:
    """Take off what leads into nothing. A last arrow or `...` says that the episode was cut off."""
    steps = " ".join([line.steps, *line.more]) if line.more else line.steps
    if bullet := _ARROW.match(steps):
        steps = steps[bullet.end() :] or steps
    if not steps[-1].isalnum() and steps[-1] not in ")]":
        tail = _LEADS_NOWHERE.search(steps, max(len(steps) - LINE_START, 1))
        steps, rest = (steps[: tail.start()], tail[0]) if tail else (steps, "")
        line.is_cut_off |= "..." in rest or bool(_ARROW.search(rest) or _open_end(steps))
    if "termina" in steps[-_LINE_END:].lower():  # as in `A+1 -> terminate  B+2 -> terminate`
        steps = _SIDE_BY_SIDE.sub(r"\1; ", steps)
    line.steps = steps

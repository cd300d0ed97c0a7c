"""What may stand before a line's first step: bullets and numbers, then a count, then a label."""

import re

from mcfv.reading.formats.slides import notes
from mcfv.reading.formats.slides.counts import COUNT, RANGE, episodes_named, repeats_in
from mcfv.reading.formats.slides.line import Line
from mcfv.reading.formats.slides.pieces import IN_BRACKETS
from mcfv.reading.model import Job
from mcfv.reading.text.words import EPISODE, HEADING, role_of
from mcfv.spelling import ARROW, either

_NAME = r"""(?:[^\W\d]|["'(\[{$\\])"""
_STATE = rf"(?:{_NAME}|\d)"
_LETTERING = r"(?:\d+|[a-zA-Z]|[ivx]+|[IVX]+)"
_BULLET = re.compile(
    either(
        rf"(?:[-*+>•●○◦▪■‣·]|--)[ \t|]+(?![,;]|{ARROW})",  # • A
        r"o(?:\t| (?=[A-Z]))",  # o A, as Word has it
        rf"(?!{ARROW})(?:[^\w\0-\x7f]|[①-⓿❶-➓])[ \t|]*(?={_NAME})",  # any unusual symbol
        rf"(?:{_LETTERING}[.)]|[(\[]{_LETTERING}[)\]])[ \t|]+(?![-+,;:=]|{ARROW})",  # (a) A
        rf"(?:\d+[.)]|[(\[]?{_LETTERING}[)\]])(?={_NAME})",  # 1.A
        rf"(?:\d+ - |#\d+[ \t|]+)(?={_NAME})(?!{IN_BRACKETS})",  # 1 - A, or #1 A
    )
)
_COUNT = re.compile(rf"(\(?{COUNT.pattern}\)?)(?: of| with)? ?(?={_NAME})")
_WORDS = rf"(?:(?!{ARROW})[^:=;+\t|]){{1,80}}?"
_LABEL = re.compile(rf"({_WORDS}) ?([:=])(?!=*>)[ \t|]*")
"""Group 1 is the words, and group 2 the mark after them."""
SHORT_LABEL = re.compile(r"[^\W\d]{1,2} ?[:=] ?")
"""`τ =` or `B:`, which is a state with a slip after it if other lines have no such label."""
_HEADING = re.compile(HEADING)
_NOTED_HEADING = rf"{HEADING}(?: \([^()]*[^\W\d][^()]*\))?"
_UNMARKED_HEADING = re.compile(
    either(
        rf"({_NOTED_HEADING})\.?$",  # Episode 1 (won), alone on its line
        rf"((?=(?i:ep|[a-z]+s )){RANGE.pattern})\.?$",  # Episodes 2-4, likewise
        rf"({HEADING})(?: --? |\. | ?[\t|][ \t|]*)(?={_NAME})",  # Game 1 - A
        r"((?i:episode|ep\.) ?\d+);? (?=[^\W\d][^:=]*$)",  # Episode 1 A
    )
)
_WORDS_AND_A_NUMBER = re.compile(r"[^\d,()\[\]]*(?<!-)[\d.]*\w*")
_NUMBER = re.compile(r"[-+]? ?[\d./]+")
_NUMBERED = either(HEADING, r"[^\W\d]{1,9}\d+(?= )", r"\d+")  # Game 1, E1 or 1
_ROW_NUMBER = re.compile(rf"{_NUMBERED}([ ,;\t|]+)(?={_STATE})(?!{IN_BRACKETS})")


def take_bullets(line: Line) -> None:
    """`-`, `●`, `1.`, `1)`, `1 -`, `a.`, `(a)`, `[1]` or `#1`."""
    while len(line.prefixes) < 3 and (found := _BULLET.match(line.steps)):
        _take(line, found)


def take_labels(line: Line, job: Job) -> None:
    """`3 ×`, `Episode 1:`, `τ₁ =`, `3 episodes:` or `Episode 1 -`."""
    if (found := _COUNT.match(line.steps)) and _is_a_count(found):
        line.repeats = repeats_in(found[1].strip("()"))
        _take(line, found)
    if (found := _LABEL.match(line.steps)) and _is_a_label(found):
        _take(line, found)
        _understand(found[1], line, job)
        found = _LABEL.match(line.steps) if line.heading else None
        if found and " " not in found[1] and _is_a_label(found):
            _take(line, found)  # as in `Run 1: τ = …`
            _understand(found[1], line, job)
    elif found := _UNMARKED_HEADING.match(line.steps):
        _take(line, found)
        _understand(next(filter(None, found.groups())), line, job)


def row_number(steps: str) -> tuple[int, str, str] | None:
    """In `1 A+1`, `E1 A+1` or `Game 1, A, 1`: the number, what sets it apart, and the rest."""
    if not (found := _ROW_NUMBER.match(steps)) or not (digits := re.search(r"\d{1,12}", found[0])):
        return None
    return int(digits[0]), found[1], steps[found.end() :]


def _take(line: Line, prefix: re.Match[str]) -> None:
    line.prefixes.append(prefix[0].replace("\t", " "))
    line.steps = line.steps[prefix.end() :]


def _is_a_count(found: re.Match[str]) -> bool:
    """`x3 A` could begin with a state, and `3 episodes in all:` is a label."""
    is_apart = found[0][-1] in " ×)*" or found.string[found.end()] == "("
    is_sure = found[0][0] == "(" or found[0][0].isdigit() or found[0].endswith(("of ", "with "))
    return is_apart and is_sure and not re.match(r"[a-z ]*:", found.string[found.end() :])


def _is_a_label(found: re.Match[str]) -> bool:
    """Whether the words before a mark name the line, and are not its first field or step."""
    name, mark, rest = found[1], found[2], found.string[found.end() :]
    if _HEADING.fullmatch(name):
        return _begins_steps(found, rest)
    if name.count("(") + name.count("[") != name.count(")") + name.count("]"):
        return False
    if "," in name and not name.lower().startswith("episode"):
        return False
    return not _names_a_field(name, mark) and _begins_steps(found, rest)


def _names_a_field(name: str, mark: str) -> bool:
    """As in `States:`, `t =` or `A B with rewards:`."""
    first, *others = name.split() or [""]
    if others and mark == ":":
        return role_of(first) == "r" or (len(others[-1]) > 1 and role_of(others[-1]) == "r")
    return role_of([first, *others][-1]) not in (None, "e") or role_of(first) == "r"


def _begins_steps(label: re.Match[str], rest: str) -> bool:
    """Whether what follows a mark is a state. In `A: 1` it is a reward, and in `11:30` neither."""
    if not (number := _NUMBER.match(rest)):
        return True
    after = rest[number.end() :]
    if re.fullmatch(r"(?i)episode \d+", label[1]):
        return bool(after)
    has_more_marks = f"{label[2]} " in after and not after.startswith((":", "="))
    return label[0].endswith(" ") and bool(re.search(r"\d", after)) and not has_more_marks


def _understand(label: str, line: Line, job: Job) -> None:
    """A label counts episodes, or is a name and perhaps a note."""
    if _HEADING.fullmatch(label):
        line.heading = label
        return
    if re.fullmatch(r"x\d+", label):  # a count, or the episode's name
        line.unknown_note = label
        return
    if repeats := episodes_named(label):
        is_heading = re.match(EPISODE, label)  # as in `Episodes 2-4`
        line.repeats, line.heading = repeats, label if is_heading else line.heading
        return
    name = _HEADING.match(label) or _WORDS_AND_A_NUMBER.match(label)
    if name and name.re is _HEADING:
        line.heading = name[0]
    elif not line.steps:
        line.steps = line.prefixes.pop()  # with nothing after it, it is a remark or a state
        return
    elif COUNT.search(label.partition("(")[0]) or (label[0].isdigit() and " " in label):
        name = None  # as in `5 patients`
    if rest := label[name.end() if name else 0 :]:
        notes.understand(rest.strip(" (),-") or label, line, job)

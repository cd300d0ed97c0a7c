"""Long texts that a program wrote: comments or γ, then an episode a line, every step alike.

The parser reads the first steps. If their fields are simply their words, so are all the others.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa

from mcfv.reading.limits import FIELDS_A_STEP, HEAD, check_steps
from mcfv.reading.model import Job, ReadError
from mcfv.reading.rows import Lists
from mcfv.reading.text.arrays import as_text, changes, matches
from mcfv.reading.text.words import GAMMA, HEADING
from mcfv.spelling import NUMBER, UNSIGNED

_NAME = r"[A-Za-z][A-Za-z0-9_]*|\(-?[0-9]+(?:, ?-?[0-9]+)+\)"
_STATE = rf"(?:{_NAME}|[0-9]+)"
_WORD = re.compile(f"{_NAME}|{NUMBER}")
_HEADING, _ROW_NUMBER = "Episode [0-9]+: ", "[0-9]+[.)] "
_TOP = re.compile(rf"(?:(?:# (?!\W*{HEADING}).*|{GAMMA}|)\n){{,{HEAD}}}")
_WHOLE_STEPS = (
    rf"{_STATE} ?[+-]{UNSIGNED}",
    rf"{_STATE}: {NUMBER}",
    rf"{_STATE} ?\({NUMBER}\)",
    rf"\((?:{_NAME}), {NUMBER}\)",
)
_STEPS_AND_JOINTS = [
    *product(_WHOLE_STEPS, (" -> ", " → ", ", ")),
    (rf"{_STATE} -\({NUMBER}\)", "-> "),
    *((joint.join([_STATE, NUMBER]), joint) for joint in (", ", ",", " ", "\t")),
    *((joint.join([_STATE, _STATE, NUMBER]), joint) for joint in (", ", ",")),
]
_COULD_BE_A_REMARK = rf"^(?:{_HEADING}|{_ROW_NUMBER})?(?:[A-Za-z_]{{3,}}|G\w*):? {NUMBER}$"
"""A line such as `Total: 3` or `Page 2`, which only the parser can judge."""
_FIRST = 50
"""How many lines the parser reads, and how many steps of each."""
_BATCH = 100_000
"""Words go to Arrow this many at a time, so that other visitors get their turn."""


def read(text: str, job: Job, parse: Callable[[str, Job], list[Lists]]) -> Lists | None:
    """What `parse` gives, several times faster, if the text is regular."""
    top = found[0] if (found := _TOP.match(text)) else ""
    lines = text[len(top) :].rstrip().split("\n")
    if not (firsts := _first_steps(lines)):
        return None
    try:
        readings = parse(top + "\n".join(firsts), Job(job.options, lambda _: None))
    except ReadError:
        return None
    if len(readings) != 1 or readings[0].doubts or readings[0].left_out:
        return None
    if _as_words(firsts, job).cells != (sample := readings[0]).cells:
        return None
    parse(top, job)  # for its γ, and to list it as left out
    first_line = top.count("\n") + 1
    return replace(_as_words(lines, job), width=sample.width, line=lambda k: first_line + k)


def _first_steps(lines: list[str]) -> list[str]:
    """The starts of the first lines, or nothing unless all lines are written in one way."""
    cells = as_text(lines)
    if matches(cells, _COULD_BE_A_REMARK).any():
        return []
    for heading, (step, joint) in product(("", _HEADING, _ROW_NUMBER), _STEPS_AND_JOINTS):
        for end in "", joint + _STATE:
            whole = f"^{heading}{step}(?:{joint}{step})*{end}$"
            if matches(cells[:1], whole).all() and matches(cells, whole).all():
                start = re.compile(f"{heading}{step}(?:{joint}{step}){{,{_FIRST}}}{end}")
                return [match[0] for match in map(start.match, lines[:_FIRST]) if match]
    return []


def _as_words(lines: list[str], job: Job) -> Lists:
    has_headings = re.match(_HEADING, lines[0])
    is_numbered = re.match(_ROW_NUMBER, lines[0])
    parts, lengths, numbers, done = [], [], [], 0
    batch: list[str] = []
    for index, line in enumerate(lines):
        words = _WORD.findall(line)
        if has_headings:
            _, number, *words = words
            numbers.append(number)
        elif is_numbered:
            del words[0]
        batch += words
        lengths.append(len(words))
        if len(batch) > _BATCH:
            job.progress(0.7 * index / len(lines))
            check_steps(done := done + len(batch), FIELDS_A_STEP // 2)
            parts.append(as_text(batch))
            batch = []
    cells = pa.concat_arrays([*parts, as_text(batch)])
    lists = Lists(cells, np.array(lengths), int)
    lists.groups["blank"] = np.zeros(len(lines), np.intp)
    if has_headings:
        lists.groups["runs"], lists.marked_by = changes(np.array(numbers)).cumsum(), "headings"
    return lists

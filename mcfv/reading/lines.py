"""Lines from slides and notes, without their LaTeX, Markdown, labels and comments."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow.compute as pc

from mcfv.episodes import Flags, Ints
from mcfv.reading import arrays
from mcfv.reading.arrays import (
    Text,
    as_cell,
    changes,
    distinct,
    filled,
    matches,
    rewrite,
    trim,
)
from mcfv.reading.model import MAX_DEPTH, Job, ReadError, check_steps
from mcfv.reading.words import GAMMA, HEADING, note_gamma

ARROW = "\x01"
"""Stands for every kind of arrow."""
REWARD = r"(?:\d+[.,/]\d+|\d+\.?|\.\d+)(?:[eE][-+]?\d+)?"
_HEAD = r"(?:-+>|=+>|[→⟶⇒⟹➔➜➝↦])"
_ABOVE = r"\\(?:xrightarrow|overset|stackrel)"
_BULLET = r"(?:[-*•] +|(?:\d+|[a-z]|[ivx]+)[.)] +|\((?:\d+|[a-zA-Z]|[ivx]+)\) +)?"
_PLAIN_TEXT = (
    (r"^(?:```.*|[-=*_|: ]{3,}|\\(?:begin|end)\{.*)$", ""),
    (r"\\(?:text\w*|math\w+|operatorname)\{([^{}]*)\}", r"\1"),
    (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"_\{([-+][^{}]*)\}", r" \1"),
    (r"_\{([^{}]*)\}", r"_\1"),
    (r"\\[lc]?dots|\.\.\.", "…"),
    (rf"{_ABOVE}\[([^\[\]]+)\]\{{([^{{}}]*)\}}", rf",\2,\1{ARROW}"),
    (rf"{_ABOVE}\{{([^{{}}]*)\}}(?:\{{?\\\w*(?:to|arrow)\}}?)?", rf",\1{ARROW}"),
    (r"\\(?:to|mapsto|(?:[lL]ong)?[rR]ightarrow)\b", ARROW),
    (r"\\(?:left|right|item)\b|\\[()\[\]\\]|\*\*|[$`]|^&|&$", ""),
    (r"\\(?:[,;:! ]|q?quad)|[\x{a0}\x{2009}\x{202f}]| &", " "),
    (r"\\langle|⟨|\\\{", "("),
    (r"\\rangle|⟩|\\\}", ")"),
    (r" [—─]+", " --"),
    (r"[−–—─]", "-"),
    (rf"-+ ?[(\[]([^()\[\]]*)[)\]] ?-*{_HEAD}", rf",\1{ARROW}"),  # A -(1)-> B
    (rf"-- ?([^\s>-][^>]{{0,30}}?|-{REWARD}) ?-*{_HEAD}", rf",\1{ARROW}"),  # A --1--> B
    (_HEAD, ARROW),
)
"""Rewrites that take the many ways to write a line down to one."""


@dataclass(frozen=True)
class Pieces:
    """Pieces of text, each with the number of its line and of the list that it is part of."""

    text: Text
    line: Ints
    group: Ints

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, keep: Flags) -> Self:
        return type(self)(self.text.filter(keep), self.line[keep], self.group[keep])

    def rewrite(self, pattern: str, replacement: str) -> Self:
        return replace(self, text=rewrite(self.text, pattern, replacement))

    def cut(self, separators: str) -> tuple[Self, Ints]:
        """The smaller pieces that are not empty, and which piece each came from."""
        check_steps(pc.sum(pc.count_substring(self.text, separators[0]), min_count=0).as_py() // 5)
        text, source = arrays.cut(self.text, separators)
        keep = filled(text)
        return type(self)(text, self.line[source], self.group[source])[keep], source[keep]

    def announce_skipped(self, job: Job) -> None:
        if len(self):
            job.skipped(len(self), self.line[0], self.text[0])


def plain_lines(data: bytes, job: Job) -> tuple[Pieces, Ints, Ints]:
    """The lines in plain notation, the headings' line numbers, and each line's paragraph."""
    check_steps(data.count(b"\n") // 4)
    if matches(as_cell(data), rf"[(\[]{{{MAX_DEPTH + 1}}}")[0]:
        raise ReadError(f"Brackets are nested more than {MAX_DEPTH} deep. Use simpler states.")
    text = trim(arrays.split_lines(as_cell(data)))
    paragraph = np.append(0, (~filled(text)).cumsum())
    numbers = np.flatnonzero(filled(text)) + 1
    codes, text = distinct(text.take(numbers - 1))
    note_gamma(text, job)
    for done, (pattern, replacement) in enumerate(_PLAIN_TEXT):
        job.progress(0.4 * done / len(_PLAIN_TEXT))
        text = rewrite(text, pattern, replacement)
    has_separator = matches(text, rf"[,;{ARROW}]")
    text = pc.if_else(has_separator, rewrite(text, r"\t", " "), rewrite(text, r"[\t|]", ","))
    text = rewrite(trim(text), rf"^{_BULLET}#* *({HEADING})|^{_BULLET}", r"\1")

    # In "Game 1, 0, Game 2, 1" the games are states.
    is_heading = matches(text, rf"^{HEADING}(?:$|[ :.=)])")
    is_heading &= ~matches(text, rf"^{HEADING}(?: *[,{ARROW}]|[^:=.]*{HEADING})")
    titles = distinct(rewrite(text, rf"^({HEADING}).*|.*", r"\1"))[0][codes]
    headings = numbers[is_heading[codes]][changes(titles[is_heading[codes]])]
    title = rf"^{HEADING}(?: *\([^()]*\) *:| *\([^(),]*\)$|[ :.=)]*(?:- )?)"
    text = pc.if_else(is_heading, rewrite(text, title, ""), text)
    text = rewrite(text, rf"\s(?:#|//)\s.*|^(?:#\D|//|%).*|^#$|(?:{GAMMA})|{HEADING}:", "")
    text = rewrite(rewrite(text, r"\(\)$", ""), r"^[,;:\s]+|[.,;\s]+$", "").take(codes)
    return Pieces(text, numbers, numbers)[filled(text)], headings, paragraph


def without_prose(lines: Pieces, job: Job) -> Pieces:
    """The lines without their labels, and without the titles and remarks around them."""
    label = rf"^[^,:=(\[{ARROW}]+[:=] *([^:= ]+[, {ARROW}][^:=]*|[^:=\d .+-][^:=]*)$"
    # Names may go, as in "s=A, r=1, s=B", if there are no others and they come in the usual order.
    name = r"\b(?:[sarR]|(?i:[sar](?:_?\d+|_t|[₀-₉]+))) ?= ?|\b(?i:state|action|reward) ?[=:] ?"
    unnamed = lines.rewrite(name, "").rewrite(label, r"\1")
    is_unusual = matches(lines.text, r"(?i)^r\w* ?[=:]|\br\w* ?[=:][^=:]*\ba\w* ?[=:]")
    is_unusual |= matches(unnamed.text, "=")
    lines = replace(lines, text=pc.if_else(is_unusual, lines.text, unnamed.text))
    number = rf"[-+]?{REWARD}"
    after_name = rf"[,;] *{number} *(?:[,;)\]]|$)|\w[-+]{REWARD}(?:$|[,; ])"
    is_data = matches(lines.text, rf"{ARROW}|{after_name}|^\S+ {number} \S+ {number}")
    if not is_data.any():
        is_data = matches(lines.text, rf"(?:^|[ :=(]){number}(?:$|[ ,;)])")
    if not is_data.any():
        return lines

    # "B 1" is a step and "Homework 1" is a title, going by the names in the other lines.
    has_digit, sure = matches(lines.text, r"\d"), lines.text.filter(is_data)
    is_inside = (is_data.cumsum() > 0) & (is_data[::-1].cumsum()[::-1] > 0)
    keep = is_data | (is_inside & (has_digit | matches(lines.text, ",")))
    for index in np.flatnonzero(has_digit & ~keep)[:20]:
        word = re.findall(r"\w+", str(lines.text[index])[:100] + " x")[0]
        keep[index] = len(word) < 3 or matches(sure, rf"(?:^|\W){word}(?:\W|$)").any()
    # "Week 3, 2024" is a title if no later line has a name like it.
    if len(lines) > 1 and re.fullmatch(r"[A-Za-z]{3,} [^,]{1,60}, \d{4}", str(lines.text[0])):
        keep[0] = matches(lines.text[1:], r"[A-Za-z] \w+ *,").any()
    lines[~keep].announce_skipped(job)
    return lines[keep]

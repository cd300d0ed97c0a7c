"""Episodes as slides write them: a line each, with commas or arrows between the steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from mcfv.episodes import Flags, Ints
from mcfv.reading import cells, flat
from mcfv.reading.arrays import (
    Text,
    as_text,
    changes,
    cut,
    distinct,
    filled,
    matches,
    pick,
    positions,
    rewrite,
    run_ends,
    run_lengths,
    trim,
)
from mcfv.reading.model import Job, ReadError, check_steps, quote
from mcfv.reading.rows import Rows, side_by_side
from mcfv.reading.words import GAMMA, HEADING, note_gamma, role_of

ARROW = "\x1e"
"""Stands for every kind of arrow."""
_REWARD = r"(?:\d+[.,/]\d+|\d+\.?|\.\d+)(?:[eE][-+]?\d+)?"
_HEAD = r"(?:-+>|=+>|[→⟶⇒⟹➔➜➝↦])"
_PLAIN_TEXT = (
    (r"^\s*(?:```.*|[-=*_]{3,}|\\(?:begin|end)\{.*)\s*$", ""),
    (r"\\(?:text\w*|math\w+|operatorname)\{([^{}]*)\}", r"\1"),
    (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"_\{([^{}]*)\}", r"_\1"),
    (r"\\xrightarrow\[([^\]]+)\]\{([^{}]*)\}", rf",\2,\1{ARROW}"),
    (
        r"\\(?:xrightarrow|overset|stackrel)(?:\[\])?\{([^{}]*)\}(?:\{?\\\w*(?:to|arrow)\}?)?",
        rf",\1{ARROW}",
    ),
    (r"\\(?:to|mapsto|(?:[lL]ong)?[rR]ightarrow)\b", ARROW),
    (r"\\(?:left|right|item)\b|\\[()\[\]\\]|\*\*|[$`]|^\s*&|&\s*$", ""),
    (r"\\(?:[,;:! ]|q?quad)|[\x{a0}\x{2009}\x{202f}]| &", " "),
    (r"\\langle|⟨", "("),
    (r"\\rangle|⟩", ")"),
    (r"[−–—─]", "-"),
    (r"(?i)\b(?:[sar](?:_?\d+|[₀-₉]+)?|state|action|reward) ?= ?([^\s\[])", r"\1"),
    (rf"-+ ?[(\[]([^()\[\]]*)[)\]] ?-*{_HEAD}", rf",\1{ARROW}"),  # A -(1)-> B
    (rf"(?:--| - ) ?([^\s>-][^>\x1e]*?|-{_REWARD}) ?-*{_HEAD}", rf",\1{ARROW}"),  # A --1--> B
    (_HEAD, ARROW),
    (r"\t", ","),
)
"""Rewrites that take LaTeX, Markdown and the many arrows down to one plain notation."""
_BULLET = r"(?:[-*•] +|\d+[.)] +|\(\d+\) +)?"
_TITLE = rf"^{_BULLET}#* *{HEADING}(?: *\([^()]*\) *(?::|$)|[ :.=)]*(?:- )?)"
_OPEN = (r"^[(\[<](.*)[)\]>]$", r"\1", ",")
_COMMAS = ("^$", "", ",")
_SPACES = ("^$", "", " ")
_SUFFIX = (
    rf"^([^,]*[^,\s:+-]|[(\[].*[)\]])(?: *([-+]) ?({_REWARD})| *\(([-+]?{_REWARD})\)"
    rf"| *[:=] *([-+]?{_REWARD}))$",
    rf"\1{ARROW}\2\3\4\5",
    ARROW,
)
_CUTS = (
    (),
    (_SUFFIX,),
    (_COMMAS,),
    (_OPEN,),
    (_SPACES,),
    (_SPACES, _SUFFIX),
    (_SPACES, _OPEN),
    (_COMMAS, _OPEN),
    (_OPEN, _OPEN),
    (_OPEN, _SUFFIX),
)
"""Ways to cut the pieces of a line into fields. The first that gives every step a reward wins."""


@dataclass(frozen=True)
class _Pieces:
    """Pieces of text, each with the number of its line and of the list that it is part of."""

    text: Text
    line: Ints
    group: Ints

    def __getitem__(self, keep: Flags) -> Self:
        return type(self)(self.text.filter(keep), self.line[keep], self.group[keep])

    def cut(self, separators: str) -> tuple[Self, Ints]:
        """The smaller pieces that are not empty, and which piece each came from."""
        text, source = cut(self.text, separators)
        check_steps(len(text) // flat.MAX_FIELDS)
        keep = filled(text)
        return type(self)(text, self.line[source], self.group[source])[keep], source[keep]


def read(data: bytes, job: Job) -> Rows:
    lines, headings, paragraph = _lines(data, job)
    if not len(lines.text):
        return Rows([], int)
    codes, words = distinct(rewrite(lines.text, r"^(\w+) *[:=].*|.*", r"\1"))
    roles = np.array([role_of(word) or "" for word in cells.strings(words)])[codes]
    is_table = matches(lines.text, r"^(?i:rewards?) *[:=].*[^\s] *[:=]|^[rR]\(.*\) *=")
    if is_table.any():
        return _with_reward_table(lines[is_table], lines[~is_table & (roles != "a")], job)
    if "s" in roles and "r" in roles:
        return _parallel_lines(lines, roles, job)

    pieces = _split(_without_prose(lines, job))
    if not len(pieces.text):
        return Rows([], int)
    numbers = pieces.line[changes(pieces.group)]
    section = headings.searchsorted(numbers, "right")
    is_grouped = bool(len(headings)) and not changes(section).all()
    has_arrows = matches(lines.text, ARROW).any()
    rows = flat.read(_fields(pieces, job), job, one_step_each=is_grouped and not has_arrows)

    starts = rows.splits["line"]
    index = starts.cumsum() - 1
    rows.splits["blank"] = changes(paragraph[numbers][index])
    if len(headings):
        rows.splits["runs"] = changes(section[index])
        if is_grouped and not starts.all() and not job.options.split:
            answers = {"each line": {"split": "line"}, "each heading": {"split": "runs"}}
            raise job.ask("Does each line begin an episode, or each heading?", answers)
        rows.starts, rows.marked_by = rows.splits["runs"], "headings" if is_grouped else "line"
    elif len(numbers) == 1 or matches(lines.text, rf"{ARROW} *(?i:end|termina\w+|T)$").all():
        rows.starts, rows.marked_by = starts, "line"
    return rows


def _lines(data: bytes, job: Job) -> tuple[_Pieces, Ints, Ints]:
    """The lines in plain notation, the headings' line numbers, and each line's paragraph."""
    check_steps(data.count(b"\n") // 4)
    text = trim(pc.split_pattern(as_text([data]), "\n").flatten())
    paragraph = np.append(0, (~filled(text)).cumsum())
    numbers = np.flatnonzero(filled(text)) + 1
    codes, text = distinct(text.take(numbers - 1))
    note_gamma(text, job)
    for done, (pattern, replacement) in enumerate(_PLAIN_TEXT):
        job.progress(0.4 * done / len(_PLAIN_TEXT))
        text = rewrite(text, pattern, replacement)
    text = trim(text)
    is_heading = matches(text, rf"^{_BULLET}#* *{HEADING}(?:$|[ :.=)])")
    is_heading &= ~matches(text, rf"^{HEADING} *[,{ARROW}]")
    titles = distinct(rewrite(text, rf"^{_BULLET}#* *({HEADING}).*|.*", r"\1"))[0][codes]
    headings = numbers[is_heading[codes]][changes(titles[is_heading[codes]])]
    text = pc.if_else(is_heading, rewrite(text, _TITLE, ""), rewrite(text, f"^{_BULLET}", ""))
    text = rewrite(text, rf"\s(?:#|//)\s.*|^(?:#|//|%).*|(?:{GAMMA})", "")
    text = rewrite(text, r"^[.,;:\s]+|(?:[.,;\s]|\(\))+$", "").take(codes)
    return _Pieces(text, numbers, numbers)[filled(text)], headings, paragraph


def _without_prose(lines: _Pieces, job: Job) -> _Pieces:
    """The lines without their labels, and without the titles and remarks around them."""
    label = rf"^[^,:=(\[{ARROW}]+[:=] *([^:=]*[, {ARROW}][^:=]*|[^:=\d.+-][^:=]*)$"
    text = rewrite(lines.text, label, r"\1")
    is_data = matches(
        text, rf"{ARROW}|[,;] *[-+]?{_REWARD} *(?:[,;)]|$)|\w[-+]{_REWARD}(?:$|[,; ])"
    )
    if not is_data.any():
        is_data = matches(text, rf"(?:^|[ :=(])[-+]?{_REWARD}(?:$|[ ,;)])") & ~matches(text, ":$")
    is_inside = (is_data.cumsum() > 0) & (is_data[::-1].cumsum()[::-1] > 0)
    keep = is_data | (is_inside & matches(text, r"[\d,]")) | (not is_data.any())
    if not keep.all():
        skipped = lines[~keep]
        job.skipped(len(skipped.text), skipped.line[0], skipped.text[0])
    return replace(lines, text=text)[keep]


def _split(lines: _Pieces) -> _Pieces:
    """Lists end at lines and semicolons. Their pieces end at arrows or else at commas."""
    opened = sum(np.asarray(pc.count_substring(lines.text, bracket)) for bracket in "([")
    closed = sum(np.asarray(pc.count_substring(lines.text, bracket)) for bracket in ")]")
    if len(odd := lines.line[opened != closed]):
        raise ReadError(f"Line {odd[0]}: a bracket is not closed. {flat.EXAMPLE}")
    separator = next((s for s in (ARROW, ",") if matches(lines.text, s).any()), ";")
    if separator != ";" and matches(lines.text, ";").any():
        lines = lines.cut(";")[0]
    continues = matches(lines.text, f"^{ARROW}")
    if not (is_open := matches(lines.text, f"{ARROW}$"))[-1:].all():
        continues |= np.roll(is_open, 1)
    lines = replace(lines, group=(~continues).cumsum())
    if len(odd := lines.line[matches(lines.text, rf"^[^(\[]*{separator} *{separator}")]):
        raise ReadError(f"Line {odd[0]} has an empty field. {flat.EXAMPLE}")
    return lines.cut(separator)[0]


def _candidates(pieces: _Pieces) -> Iterator[flat.Lines]:
    """The lists of fields that each way of cutting gives."""
    starts = changes(pieces.group)
    numbers = pieces.line[starts]
    codes, text = distinct(pieces.text)
    for cuts in _CUTS:
        fields = _Pieces(text, np.arange(len(text)), np.arange(len(text)))
        sizes = np.ones(len(text), np.intp)
        for pattern, replacement, separator in cuts:
            fields, source = replace(fields, text=rewrite(fields.text, pattern, replacement)).cut(
                separator
            )
            if np.count_nonzero(changes(source)) == len(source):
                break
        else:
            sizes = np.bincount(fields.group, minlength=len(text))
            check_steps(sizes[codes].sum() // flat.MAX_FIELDS)
            index = np.repeat((sizes.cumsum() - sizes)[codes], sizes[codes]) + positions(
                sizes[codes]
            )
            lengths = np.add.reduceat(sizes[codes], np.flatnonzero(starts))
            if not lengths.all():
                continue
            # Parts of equal size, such as the pairs in (A, 1) -> (B, 2), are the steps.
            parts = run_lengths(changes(source)) if cuts else sizes
            width = int(parts.max())
            is_step = 1 < width <= flat.MAX_FIELDS and np.isin(parts, (1, width)).all()
            is_step &= (lengths % width < 2).all() and (len(cuts) > 1 or not starts.all())
            if len(cuts) == 1 and (sizes[codes][~run_ends(starts)] != width).any():
                is_step = False
            yield flat.Lines(
                pick(cells.unquote(fields.text), index),
                lengths,
                lambda i: int(numbers[i]),
                width if is_step else 0,
            )


def _fields(pieces: _Pieces, job: Job) -> flat.Lines:
    """The first way of cutting that gives every step a reward, or else the nearest."""
    best, best_fit = None, -1.0
    for lines in _candidates(pieces):
        job.progress(0.6)
        if (fit := lines.best_fit()) > best_fit:
            best, best_fit = lines, fit
        if fit == 1:
            break
    assert best is not None
    if not job.options.fields and best.width == 2:
        if matches(pieces.text, r"^[(\[]\d+, *\d+[)\]]$").all():
            question = "Are these (state, reward) pairs? If they are states, add their rewards."
            raise job.ask(question, {"state, reward pairs": {"fields": "s,r"}})
        words = pieces.text.unique()
        if len(words) > 1 and len(rewrite(words, r"[ -]\d+$", "").unique()) == 1:  # Room 1, Room 2
            raise ReadError(f"Line {best.line(0)} has states but no rewards. {flat.EXAMPLE}")
    return best


def _listed(lines: _Pieces) -> _Pieces:
    """The items of lines such as `States: A, B, C`, which arrows, commas or spaces separate."""
    text = rewrite(rewrite(lines.text, r"^\w+ *[:=] *", ""), r"^\[([^\]]*)\]$|^\{(.*)\}$", r"\1\2")
    text = pc.if_else(
        matches(text, rf"[;{ARROW}]"), rewrite(text, r"(\d),(\d+ *(?:;|$))", r"\1.\2"), text
    )
    items = replace(lines, text=text).cut(f",;{ARROW}")[0]
    return items.cut(" ")[0] if len(items.text) == len(lines.text) else items


def _parallel_lines(lines: _Pieces, roles: NDArray[np.str_], job: Job) -> Rows:
    """A line of states over a line of rewards."""
    if len((others := lines[roles == ""]).text):
        job.skipped(len(others.text), others.line[0], others.text[0])
    lists = {}
    for role, name in ("s", "states"), ("a", "actions"), ("r", "rewards"):
        if role in roles:
            items, numbers = _listed(lines[roles == role]), lines.line[roles == role]
            sizes = np.bincount(numbers.searchsorted(items.line), minlength=len(numbers))
            lists[name] = cells.unquote(items.text), sizes
    return side_by_side(lists, lambda episode: int(numbers[min(episode, len(numbers) - 1)]))


def _with_reward_table(table: _Pieces, lines: _Pieces, job: Job) -> Rows:
    """States alone, with a line such as `rewards: A=1, B=-2` that gives each state's reward."""
    table = replace(
        table, text=rewrite(rewrite(table.text, r" *[:=] *", "="), r"(?i)\br\(([^=]*)\)=", r"\1=")
    )
    table = replace(table, text=rewrite(table.text, r"^(?i:rewards?=)?", "rewards="))
    entries = _listed(table)
    reward_of: dict[str, str] = {}
    for entry, number in zip(cells.strings(entries.text), entries.line, strict=True):
        name, _, reward = entry.rpartition("=")
        name = cells.clean_label(name.strip("'\""))
        if not (name and cells.is_number(reward)) or reward_of.setdefault(name, reward) != reward:
            raise ReadError(
                f"Line {number}: {quote(entry)} does not give a state its one reward. "
                "The line looks like rewards: A=1, B=-2."
            )
    states = _listed(lines)
    codes, names = cells.labels(cells.unquote(states.text))
    is_known = np.array([name in reward_of for name in names], bool)[codes]
    is_prose = ~np.isin(states.line, states.line[is_known])
    if is_prose.any():
        skipped = lines[np.isin(lines.line, states.line[is_prose])]
        job.skipped(len(skipped.text), skipped.line[0], skipped.text[0])
    codes, numbers = codes[~is_prose], states.line[~is_prose]
    columns = [
        pick(as_text(column), codes) for column in (names, [reward_of.get(n, "") for n in names])
    ]
    starts = changes(numbers)
    return Rows(
        columns,
        lambda row: int(numbers[row]),
        ["state", "reward"],
        starts,
        "line",
        {"line": starts},
    )

"""Episodes as slides write them: a line each, with commas or arrows between the steps."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from mcfv.episodes import Flags, Ints
from mcfv.reading import arrays, cells, flat
from mcfv.reading.arrays import as_text, changes, distinct, matches, pick, rewrite
from mcfv.reading.lines import ARROW, REWARD, Pieces, plain_lines, without_prose
from mcfv.reading.model import Job, ReadError, check_steps, quote
from mcfv.reading.rows import Rows, side_by_side
from mcfv.reading.words import name_steps, role_of

_REWARD_TABLE = r"^(?i:rewards?) *[:=] *\{? *(?:\([^()]*\)|[^\[,:=]+)[:=]|^[rR]\(.*\) *="
_NAME = r"\b[A-Za-z_][\w']{0,30}"

_NUMBERS_ONLY = rf"^[-+]?{REWARD}(?:[,; ]+[-+]?{REWARD})*$"
_NAMES_ONLY = rf"^{_NAME}(?:[,; {ARROW}]+{_NAME})+$"
_TWO_STEPS = r"^[^(\[]\S* +[-+]\(?[-+]?\d|^\(.*\) *[-+]?\d|\([-+]?[\d.]+\) *\w|\) +\w"
# A cut is a rewrite, and then the separator to cut at.
_COMMAS = ("^$", "", ",")
_SPACES = ("^$", "", " ")
_BRACKETS = (r"^[(\[<](.*)[)\]>]$", r"\1", ",")
_SUFFIX = (  # A+1, A (1) or A: 1
    rf"^([^,+]*[^,\s:+-]|[(\[].*[)\]])"
    rf"(?: *([-+]) ?({REWARD})| *\(([-+]?{REWARD})\)| *[:=] *([-+]?{REWARD}))$",
    rf"\1{ARROW}\2\3\4\5",
    ARROW,
)
_CUTS = (
    (),
    (_SUFFIX,),
    (_COMMAS,),
    (_BRACKETS,),
    (_COMMAS, _BRACKETS),
    (_BRACKETS, _BRACKETS),
    (_BRACKETS, _SUFFIX),
    (_SPACES,),
    (_SPACES, _SUFFIX),
    (_SPACES, _BRACKETS),
)
"""Ways to cut the pieces of a line into fields. The first that gives every step a reward wins."""


def is_claimed(lines: list[str]) -> bool:
    """Whether the first lines hold a notation that could be taken for a table or a literal."""
    text = as_text(lines)
    states = matches(text, r"(?i)^[| ]*states? *[,;|\t]")
    rewards = matches(text, r"(?i)^[| ]*rewards? *[,;|\t][ ,;|\t]*[-+−.\d]")
    return bool(matches(text, _REWARD_TABLE).any() or (states.sum() == rewards.sum() > 0))


def read(data: bytes, job: Job) -> Rows:
    lines, headings, paragraph = plain_lines(data, job)
    if (is_table := matches(lines.text, _REWARD_TABLE)).any():
        return _with_reward_table(lines[is_table], lines[~is_table], job)
    if rows := _named_fields(lines, headings, paragraph, job):
        return rows
    codes, words = distinct(
        rewrite(lines.text, r"^([A-Za-z]{2,}) *[:=,;].*|^([sSrR]) *:.*|.*", r"\1\2")
    )
    roles = np.array([role_of(word) or "" for word in cells.strings(words)], str)[codes]
    if "s" not in roles:  # a line of names over a line of rewards needs no labels
        has_rewards = (roles == "r") | matches(lines.text, _NUMBERS_ONLY)
        is_names = np.append(has_rewards[1:], False) & matches(lines.text, _NAMES_ONLY)
        if has_rewards.sum() == is_names.sum() > 0:
            roles = np.where(has_rewards, "r", np.where(is_names, "s", ""))
    if "s" in roles and "r" in roles:
        return _parallel_lines(lines, roles, job)
    if not len(pieces := _split(without_prose(lines, job))):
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
        rows.starts = rows.splits["runs"] = changes(section[index])
        rows.marked_by = "headings" if is_grouped else "line"
        if is_grouped and not starts.all() and not job.options.split:
            answers = {"each line": {"split": "line"}, "each heading": {"split": "runs"}}
            error = job.ask("Does each line begin an episode, or each heading?", answers)
            raise error.showing(rows.preview())
    elif len(numbers) == 1 or matches(lines.text, rf"{ARROW} *(?i:end|termina\w+|T)$").all():
        rows.starts, rows.marked_by = starts, "line"
    return rows


def _split(lines: Pieces) -> Pieces:
    """Lists end at lines and semicolons. Their pieces end at arrows, or else at commas."""
    opened = sum(np.asarray(pc.count_substring(lines.text, bracket)) for bracket in "([")
    closed = sum(np.asarray(pc.count_substring(lines.text, bracket)) for bracket in ")]")
    if len(odd := lines.line[opened != closed]):
        raise ReadError(f"Line {odd[0]}: a bracket is not closed. {flat.EXAMPLE}")
    separator = next((each for each in (ARROW, ",") if matches(lines.text, each).any()), ";")
    _check_no_gaps(lines, separator)
    if separator != ";" and matches(lines.text, ";").any():
        lines = lines.cut(";")[0]
    continues = matches(lines.text, f"^{ARROW}")
    if not (is_open := matches(lines.text, f"{ARROW}$"))[-1:].all():
        continues |= np.roll(is_open, 1)
    return replace(lines, group=(~continues).cumsum()).cut(separator)[0]


def _check_no_gaps(lines: Pieces, separator: str) -> None:
    if len(odd := lines.line[matches(lines.text, f"{separator} *{separator}")]):
        raise ReadError(f"Line {odd[0]} has an empty field. {flat.EXAMPLE}")


def _fields(pieces: Pieces, job: Job) -> flat.Lines:
    """The first way of cutting that gives every step a reward, or else the nearest."""
    best_fit = -1.0
    for lines, is_uncut in _candidates(pieces):
        job.progress(0.6)
        if (fit := lines.best_fit() * (1 - is_uncut.mean())) > best_fit:
            best, best_fit, uncut = lines, fit, pieces[is_uncut]
        if fit == 1:
            break
    if len(uncut) and best_fit > 0:
        problem = f"{quote(uncut.text[0])} has no reward, or is not written like the other steps"
        raise ReadError(f"Line {uncut.line[0]}: {problem}. {flat.EXAMPLE}")
    names = distinct(best.cells)[1]
    for name in names.filter(matches(names, _TWO_STEPS))[:1]:
        job.notices.append(f"{quote(name)} is read as one name. Is a comma or an arrow missing?")
    if best.width == 2 and not job.options.fields:
        if matches(pieces.text, r"^[(\[]\d+, *\d+[)\]]$").all():
            question = "Are these (state, reward) pairs? If they are states, add their rewards."
            error = job.ask(question, {"state, reward pairs": {"fields": "s,r"}})
            raise error.showing(best.preview(2))
        names = pieces.text.unique()
        if len(names) > 1 and len(rewrite(names, r"(\w\w)[ -]\d+$", r"\1").unique()) == 1:
            raise best.no_rewards()  # Room 1 -> Room 2
    return best


def _candidates(pieces: Pieces) -> Iterator[tuple[flat.Lines, Flags]]:
    """The lists of fields that each way of cutting gives, and the pieces that it fails to cut."""
    starts = changes(pieces.group)
    numbers, is_inner = pieces.line[starts], ~arrays.run_ends(starts)
    codes, text = distinct(pieces.text)
    # Where nothing else separates the pieces, spaces come first.
    for cuts in sorted(_CUTS, key=lambda cuts: starts.all() and _SPACES not in cuts):
        fields = Pieces(text, np.arange(len(text)), np.arange(len(text)))
        parts = np.ones(len(text), np.intp)
        for pattern, replacement, separator in cuts:
            fields, source = fields.rewrite(pattern, replacement).cut(separator)
            parts = arrays.run_lengths(changes(source))
            if (parts == 1).all():
                break
        else:
            sizes = np.bincount(fields.group, minlength=len(text))
            firsts, sizes = (sizes.cumsum() - sizes)[codes], sizes[codes]
            check_steps(sizes.sum() // 5)
            if not sizes.all():
                continue
            index = np.repeat(firsts, sizes) + arrays.positions(sizes)
            lengths = np.add.reduceat(sizes, np.flatnonzero(starts))
            lines = flat.Lines(
                pick(cells.unquote(fields.text), index), lengths, lambda i: int(numbers[i])
            )
            # Parts of one size, such as the pairs in (A, 1) -> (B, 2), are the steps.
            width = int(np.bincount(parts[parts > 1], minlength=1).argmax())
            most = flat.MAX_FIELDS if _BRACKETS in cuts or lines.fit(2) < 1 else 3
            is_even = np.isin(parts, (1, width)).all() and 1 < width <= most
            if is_even and (len(cuts) > 1 or is_inner.any() or cuts == (_SUFFIX,)):
                lines.width = width
            yield lines, is_inner & (sizes == 1) & bool(cuts)


def _named_fields(lines: Pieces, headings: Ints, paragraph: Ints, job: Job) -> Rows | None:
    """A step a line, as a script prints them: `state=0, action=1, reward=0.5`."""
    found = [re.findall(rf"({_NAME}) ?[=:]", line[:500]) for line in lines.text[:20].to_pylist()]
    names = next((names for names in found if name_steps(as_text(names))), [])
    roles = [role_of(name) for name in names]
    if roles.count("s") != 1 or len(set(names)) < len(names):
        return None
    states = np.asarray(pc.count_substring_regex(lines.text, rf"\b{names[roles.index('s')]} ?[=:]"))
    if states.max() > 1:
        return None
    lines[states == 0].announce_skipped(job)
    lines = lines[states == 1]
    value = rf"(\([^()]*\)|\[[^\[\]]*\]|.*?)(?:[,; {ARROW}]+{_NAME} ?[=:].*)?$"
    columns = [rewrite(lines.text, rf"^.*?\b{name} ?[=:] *{value}|.*", r"\1") for name in names]
    rows = Rows(list(map(cells.unquote, columns)), lambda row: int(lines.line[row]), names)
    rows.splits["blank"] = changes(paragraph[lines.line])
    if len(headings):
        rows.starts, rows.marked_by = (
            changes(headings.searchsorted(lines.line, "right")),
            "headings",
        )
    return rows


def _listed(lines: Pieces) -> Pieces:
    """The items of lines such as `States: A, B, C`, which arrows, commas or spaces separate."""
    _check_no_gaps(lines, "[,;]")
    lines = lines.rewrite(r"^\w+ *[:=] *", "").rewrite(r"^\[([^\]]*)\]$|^\{(.*)\}$", r"\1\2")
    items = lines.cut(next((s for s in (ARROW, ";") if matches(lines.text, s).all()), ARROW + ","))
    return items[0].cut(" ")[0] if len(items[0]) == len(lines) else items[0]


def _parallel_lines(lines: Pieces, roles: NDArray[np.str_], job: Job) -> Rows:
    """A line of states over a line of rewards."""
    lines[~np.isin(roles, ("s", "a", "r"))].announce_skipped(job)
    lists = {}
    for role, name in ("s", "states"), ("a", "actions"), ("r", "rewards"):
        if role in roles:
            chosen = lines[roles == role].rewrite(r"(?i)^(states?|actions?|rewards?) *[,;]", r"\1:")
            items, numbers = _listed(chosen), chosen.line
            sizes = np.bincount(numbers.searchsorted(items.line), minlength=len(numbers))
            lists[name] = cells.unquote(items.text), sizes
    return side_by_side(lists, lambda episode: int(numbers.take(episode, mode="clip")))


def _with_reward_table(table: Pieces, lines: Pieces, job: Job) -> Rows:
    """States alone, with a line such as `rewards: A=1, B=-2` that gives each state's reward."""
    table = table.rewrite(" *[:=] *", "=").rewrite(r"(?i)\br\(([^=]*)\)=", r"\1=")
    entries = _listed(table.rewrite("^(?i:rewards?=)?", "rewards="))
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
    if not any(" " in name.replace(", ", "") for name in reward_of):
        states = states.cut(" ")[0]
    codes, names = cells.labels(cells.unquote(states.text))
    is_known = np.array([name in reward_of for name in names], bool)[codes]
    lines[~np.isin(lines.line, states.line[is_known])].announce_skipped(job)
    keep = np.isin(states.line, states.line[is_known])
    codes, numbers = codes[keep], states.line[keep]
    rewards = [reward_of.get(name, "") for name in names]
    columns = [pick(as_text(names), codes), pick(as_text(rewards), codes)]
    starts = changes(numbers)
    return Rows(
        columns,
        lambda row: int(numbers[row]),
        ["state", "reward"],
        starts,
        "line",
        {"line": starts},
    )

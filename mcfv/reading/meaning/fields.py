"""Steps with unnamed fields: the one reading that fits, or a question."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mcfv.episodes import count
from mcfv.reading.limits import FIELDS_A_STEP, SAMPLE
from mcfv.reading.meaning import shapes
from mcfv.reading.meaning.columns import TRANSITIONS
from mcfv.reading.model import EXAMPLE, FIELD_ROLES, MOST_LISTED, Job, ReadError, listed, quote
from mcfv.reading.rows import Found, Lists, Rows
from mcfv.reading.text.arrays import each_matches, plain, positions
from mcfv.reading.text.labels import in_turn, labels
from mcfv.reading.text.numbers import are_numbers, are_whole, numbers
from mcfv.reading.text.words import BOOLEAN, FIELD_LIST, blanks, note_gamma, role_of

_FLAT = {1: "r", 2: "sr", 3: "sar"}


class Fit(NamedTuple):
    rows: Rows
    letters: str
    """A key of FIELD_ROLES for each field, or nothing if the columns have names."""
    lists: Lists | None = None


def settle(found: Found, job: Job) -> Fit:
    told = "".join(job.options.letters)
    if isinstance(found, Rows):
        fits = _of_rows(found, told)
    else:
        fits = [fit._replace(lists=lists) for lists in found for fit in _of_lists(lists, told)]
        fits = fits or [_nearest(found[0], told, job)]
    if not told and fits[0].letters:
        named = list(_as_remarks_name_them(fits[0], job))
        fits = [fit for fit in fits if named and all(_same(fit, n) for n in named)] or fits + named
    fit, *others = [fit for k, fit in enumerate(fits) if not any(_same(fit, f) for f in fits[:k])]
    job.preview = fit.rows.preview()
    if not told and any(_are_transitions(each.rows) for each in fits):
        raise ReadError(TRANSITIONS)
    if others or not (told or fit.letters[:1] in ("", "s")):
        raise _ask([fit, *others], job)
    if fit.lists:
        _settle_doubts(fit.lists, job)
    return fit


def _as_remarks_name_them(fit: Fit, job: Job) -> Iterator[Fit]:
    """The same rows, with their fields as a comment such as `# (reward, state)` names them."""
    for names in re.findall(FIELD_LIST, "\n".join(job.remarks)):
        roles = (role_of(name) or "_" for name in names.split(","))
        letters = "".join(role if role in FIELD_ROLES else "_" for role in roles)
        is_a_step = letters.count("s") == letters.count("r") == 1
        if not is_a_step or len(letters) != len(fit.letters):
            continue
        if are_numbers(fit.rows.columns[letters.index("r")][:SAMPLE]).any():
            yield fit._replace(letters=letters)


def _are_transitions(rows: Rows) -> bool:
    """Whether the third of four unnamed fields holds probabilities that sum to 1 for each state."""
    if rows.names or len(rows.columns) != 4 or len(rows) > SAMPLE:
        return False
    chances, codes = numbers(rows.columns[2]), in_turn(rows.columns[0])
    is_chance = (chances >= 0).all() and not are_whole(chances)
    return bool(is_chance and np.allclose(np.bincount(codes, chances), 1, atol=0.011))


def _of_rows(rows: Rows, told: str) -> list[Fit]:
    if told and len(told) != len(rows.columns):
        raise ReadError(
            f"The option fields names {count(len(told), 'field')}, but a step has "
            f'{len(rows.columns)}. Name each, with _ for one to skip, as in "s,_,r".'
        )
    if told or rows.names:
        return [Fit(rows, told)]
    if not (fits := ["sr"] if len(rows.columns) == 2 else shapes.fitting(rows)):
        raise ReadError(f"{rows.place(0)} has states but no rewards. A step looks like (A, 1).")
    return [Fit(rows, letters) for letters in fits]


def _of_lists(lists: Lists, told: str) -> Iterator[Fit]:
    """Each way to cut flat lists into steps that gives every step a reward."""
    if told:
        if lists.width in (0, len(told)) and _first_misfit(lists, told) is None:
            yield Fit(lists.rows(len(told)), told)
        return
    length = _common_length(lists)
    widths = _widths(lists, length)
    for width in widths:
        if length == width + 1 > 2 and not lists.names and _ends_in_known_states(lists):
            yield Fit(lists.rows(length), f"{_FLAT.get(width, 's_r')}n")  # each line is one step
        elif width == lists.width or width == length:
            yield from _of_rows(lists.rows(width), "")
        else:
            yield Fit(lists.rows(width), _FLAT[width])
    if length > 2 and length not in widths and not lists.width:
        yield from _as_a_step_each(lists.rows(length), has_rivals=bool(widths))


def _widths(lists: Lists, length: int) -> list[int]:
    """How many fields a step could have. `length` is that of every list, if they are alike."""
    if lists.width:
        return [lists.width]
    if length and each_matches(lists.cells[2:length], BOOLEAN).any():
        return []  # a flag shows that each list is one step
    widths = [width for width in _FLAT if _first_misfit(lists, _FLAT[width]) is None]
    if length > 1 and lists.marked_by == "headings" and (np.diff(lists.groups["runs"]) == 0).any():
        widths = [width for width in widths if width > 1]  # a step a line, under headings
    if 1 in widths or len(widths) < 2:
        return widths
    return [width for width in widths if _has_like_states(lists, width)] or widths


def _as_a_step_each(rows: Rows, has_rivals: bool) -> Iterator[Fit]:
    """The shapes that lines of one length fit, if each is a step."""
    transitions = len(rows) - (1 if rows.starts is None else int(rows.starts.sum()))
    mixed = [k for k, c in enumerate(rows.columns) if k and len(set(are_numbers(c[:SAMPLE]))) > 1]
    if any(each_matches(column, r"^[-+]?[\d.]+ ").any() for column in rows.columns[1:]):
        return  # `2 (3)` or `-1 B` is a damaged reward, and no field to skip
    for letters in shapes.fitting(rows):
        rewards = rows.columns[letters.index("r")]
        if has_rivals:
            is_shown = letters[0] in "et" or (
                "n" in letters and "_" not in letters and transitions > 1
            )
        else:
            is_shown = not mixed or "n" in letters or "d" in letters
        if any(letters[k] in "_a" and not blanks(rows.columns[k]).any() for k in mixed):
            continue  # a reward with a slip in it, among others
        if is_shown and (are_numbers(rewards) | blanks(rewards)).all():
            yield Fit(rows, letters)


def _common_length(lists: Lists) -> int:
    """The length of all the lists, if there are several and each could be one step. Else 0."""
    length = int(lists.lengths[0])
    is_even = len(lists.lengths) > 1 and (lists.lengths == length).all()
    return length if is_even and length <= FIELDS_A_STEP and lists.marked_by != "line" else 0


def _first_misfit(lists: Lists, letters: str) -> int | None:
    """The first cell that does not fit steps of this shape. A terminal state may end a list."""
    width, place = len(letters), positions(lists.lengths)
    is_number, field = lists.is_number, place % len(letters)
    is_wrong = (field == letters.index("r")) & ~is_number
    if letters == "sar" and (is_action := field == 1).any():  # all numbers, or all names
        is_damaged = each_matches(lists.cells, r"^[-+.\d]") & ~is_number
        is_wrong |= is_action & (is_damaged | (is_number != is_number[is_action.argmax()]))
    is_short = (lists.lengths % width > 1) | (lists.lengths < width)
    is_wrong[lists.lengths.cumsum()[is_short] - 1] = True
    return int(is_wrong.argmax()) if is_wrong.any() else None


def _has_like_states(lists: Lists, width: int) -> bool:
    """Whether, in steps of this width, the states are all names or all numbers."""
    place, is_number = positions(lists.lengths), lists.is_number
    is_last = place == np.repeat(lists.lengths, lists.lengths) - 1
    is_named_end = is_last & ~is_number  # "end" may follow numbered states
    return len(np.unique(is_number[(place % width == 0) & ~is_named_end])) == 1


def _ends_in_known_states(lists: Lists) -> bool:
    codes = labels(lists.cells)[0].reshape(len(lists.lengths), -1)
    return bool(np.isin(codes[:, -1], codes[:, 0]).any())


def _nearest(lists: Lists, told: str, job: Job) -> Fit:
    """When nothing fits: the shape that gets furthest, so that the error names the real fault."""
    if not lists.is_number.any():
        raise ReadError(f"Line {lists.line(0)} has states but no rewards. {EXAMPLE}")
    letters = told or max(("sr", "sar"), key=lambda shape: _first_misfit(lists, shape) or 0)
    rows, at = lists.rows(len(letters)), _first_misfit(lists, letters)
    job.preview = rows.preview()
    if at is None:
        return _of_rows(lists.rows(lists.width or len(letters)), letters)[0]
    index = int(lists.lengths.cumsum().searchsorted(at, "right"))
    role = letters[positions(lists.lengths)[at] % len(letters)]
    cell = quote(plain(lists.cells[at : at + 1])[0])
    if role == "r":
        step = ", ".join(plain(lists.cells[at - letters.index("r") : at + 1]).to_pylist())
        problem = f": {cell} is not a finite number, but stands for the reward in {quote(step)}"
    else:
        problem = (
            f" is not a list of steps: at {cell}, its fields stop making steps of {len(letters)}"
        )
    raise ReadError(f"Line {lists.line(index)}{problem}. {EXAMPLE}")


def _same(one: Fit, other: Fit) -> bool:
    """Whether two readings have the same states and rewards."""

    def cells(fit: Fit, role: str) -> object:
        return plain(fit.rows.columns[fit.letters.index(role)]) if role in fit.letters else None

    is_as_long = len(one.rows) == len(other.rows)
    return is_as_long and all(cells(one, role) == cells(other, role) for role in "ser")


def _ask(fits: list[Fit], job: Job) -> ReadError:
    def example(fit: Fit) -> str:
        parts = [
            (FIELD_ROLES[x], fit.rows.cell(k, 0)) for k, x in enumerate(fit.letters) if x in "etsr"
        ]
        return ", ".join(f"{role} {quote(cell)}" for role, cell in parts)

    if len({fit.letters for fit in fits}) < len(fits):
        ways = ", or with ".join(dict.fromkeys(map(example, fits)))
        return ReadError(
            f"{fits[0].rows.place(0)} on can be read in more than one way, starting with {ways}. "
            "Write each step as A -(1.5)-> B, with no decimal commas or row numbers."
        )
    answers = {}
    for fit in fits:
        roles = ", ".join(FIELD_ROLES[letter] for letter in fit.letters.rstrip("_"))
        answers[f"{roles}: the first has {example(fit)}"] = {"fields": ",".join(fit.letters)}
    widths = {len(fit.letters) for fit in fits}
    if len(widths) == 1 and all(fit.letters[0] == "s" for fit in fits):
        return job.ask(f"Which of the {min(widths)} fields is the reward?", answers)
    return job.ask("What are the fields of a step?", answers)


def _remarks_or_episodes(loose: list[tuple[int, str]]) -> str:
    """One answer goes for all such lines, so the question names them all."""
    (line, text), *others = loose
    question = f"Line {line}: is {quote(text)} a remark, or an episode of one step?"
    if names := listed(text for _, text in others[:MOST_LISTED]):
        question += f" The same goes for {names}. If only some are remarks, put # before those."
    return question


def _settle_doubts(lists: Lists, job: Job) -> None:
    """Ask about what the notation left open."""
    for line, text in lists.left_out:
        note_gamma(text, job)
        job.leave_out(line, text, could_be_steps=True)
    for doubt in lists.doubts:
        job.doubt(doubt)
    if lists.loose and not job.options.totals:
        raise job.ask(
            _remarks_or_episodes(lists.loose),
            {"a remark, to leave out": {"totals": "rows"}, "an episode": {"totals": "none"}},
        )
    job.totals += [text for _, text in lists.loose[:MOST_LISTED]]
    if lists.open_line and not job.options.split:
        raise job.ask(
            f"Does the episode on line {lists.open_line} run on to the next line?",
            {"it runs on": {"split": "wrapped"}, "each line is an episode": {"split": "line"}},
        )

"""Which column is the state, which the reward, and what the others are for."""

from collections import defaultdict
from typing import TypeAlias

import numpy as np
import pyarrow.compute as pc

from mcfv.episodes import Flags, count
from mcfv.reading import cells
from mcfv.reading.arrays import Text, as_text, distinct, filled, join, matches, plain, rewrite, trim
from mcfv.reading.model import FIELD_ROLES, Ambiguous, Job, ReadError, listed, quote
from mcfv.reading.rows import Rows
from mcfv.reading.words import role_of

Roles: TypeAlias = defaultdict[str, list[int]]
"""The columns that play each role of FIELD_ROLES."""
_SAMPLE = 2000


def assign(rows: Rows, job: Job) -> Roles:
    options = job.options
    if rows.names and not options.fields:
        return _by_name(rows, job)
    if options.state or options.reward or options.episode:
        raise ReadError(
            "The options state, reward and episode choose columns by name, and fields chooses "
            f"them by place. {'Use one or the other' if rows.names else 'These have no names'}: "
            'set only fields, such as "s,a,r".'
        )
    letters = options.letters or rows.letters or _by_content(rows, job)
    if len(letters) != len(rows.columns):
        raise ReadError(
            f"The option fields names {count(len(letters), 'field')}, but a step has "
            f'{len(rows.columns)}. Name each, with _ for one to skip, as in "s,_,r".'
        )
    roles: Roles = defaultdict(list)
    for index, letter in enumerate(letters):
        roles[letter].append(index)
    return roles


def state_text(rows: Rows, columns: list[int]) -> Text:
    """The state in each row. Several columns make a tuple."""
    if len(columns) == 1:
        return rows.columns[columns[0]]
    parts = [trim(plain(rows.columns[k])) for k in columns]
    is_whole = np.all([filled(part) for part in parts], axis=0)
    return pc.if_else(is_whole, pc.binary_join_element_wise("(", join(parts, ", "), ")", ""), "")


def follows(states: Text, next_states: Text) -> Flags:
    """For each row but the first, whether its state is the one that the row before led to."""
    (codes, names), (next_codes, next_names) = cells.labels(states), cells.labels(next_states)
    # pandas writes whole numbers as 3.0 in a column that has blanks.
    same = distinct(rewrite(as_text(names + next_names), r"^(-?\d+)\.0$", r"\1"))[0]
    return np.asarray(same[codes[1:]] == same[len(names) + next_codes[:-1]])


def _by_name(rows: Rows, job: Job) -> Roles:
    names, options = rows.headings, job.options
    roles: Roles = defaultdict(list)
    chosen = {
        "s": [_column(name, names) for name in dict.fromkeys(options.state)],
        "r": [_column(name, names) for name in [options.reward] if name is not None],
        "e": [_column(name, names) for name in [options.episode] if name is not None],
    }
    taken = {index for columns in chosen.values() for index in columns}
    for index, name in enumerate(rows.names or ()):
        if index not in taken:
            roles[role_of(name) or "_"].append(index)
    if chosen["s"] and role_of(names[chosen["s"][0]]) != "s":
        roles["n"] = []  # it follows some other column
    roles.update({role: columns for role, columns in chosen.items() if columns})

    columns = f"The columns are {listed(names)}."
    if missing := [FIELD_ROLES[role] for role in "sr" if not roles[role]]:
        question = f"No {' or '.join(missing)} column was found. Which column holds the "
        question += f"{', and which the '.join(missing)}? {columns}"
        hint = f"Set the option{'s' * (len(missing) - 1)} {' and '.join(missing)}."
        raise job.ask(question, {}, hint)
    for role in "sre":
        first, *others = [rows.columns[k] for k in roles[role]] or [None]
        if not chosen[role]:
            if not all(plain(other).equals(plain(first)) for other in others):
                option = FIELD_ROLES[role]
                answers = {
                    f"the column {quote(names[k])}": {
                        option: (names[k],) if role == "s" else names[k]
                    }
                    for k in roles[role][:6]
                }
                raise job.ask(f"Which column holds the {option}?", answers)
            roles[role] = roles[role][:1]
    # A count of steps is a safer order than a time.
    roles["t"].sort(key=lambda k: names[k].casefold() in ("time", "k"))
    return roles


def _column(name: str, names: list[str]) -> int:
    for spelling in (str.strip, lambda text: text.strip().casefold()):
        if spelling(name) in (known := list(map(spelling, names))):
            return known.index(spelling(name))
    raise ReadError(f"There is no column {quote(name)}. The columns are {listed(names)}.")


def _by_content(rows: Rows, job: Job) -> list[str]:
    """The role of each unnamed field, as far as the data proves it. The first is the state."""
    width = len(rows.columns)
    if width == 2:
        return ["s", "r"]
    sample = [plain(column[:_SAMPLE]) for column in rows.columns]
    numeric = [k for k in range(1, width) if not np.isnan(cells.numbers(sample[k])).all()]
    if not numeric:
        raise ReadError(f"Line {rows.line(0)} has states but no rewards. A step looks like (A, 1).")
    letters = ["s", *"_" * (width - 1)]

    goes_on = np.ones(len(rows) - 1, bool) if rows.starts is None else ~rows.starts[1:]
    ends = [k for k in range(2, width) if _holds_booleans(sample[k])]
    for k, letter in zip(ends, "dc", strict=False):
        letters[k] = letter
        goes_on &= ~matches(plain(rows.columns[k]), "(?i)true")[:-1]

    candidates = [k for k in range(1, min(width, 5)) if letters[k] == "_" and [k] != numeric]
    if following := _next_state(rows, goes_on, candidates):
        if (width, following) == (3, 2) and len(sample[0].unique()) == 1:
            raise _ask_for_reward(letters, numeric, job)  # one state may equal a reward by chance
        letters[following] = "n"
        # After (s, a, r, s') or (s, a, s', r) come flags, or Sarsa's next action.
        numeric = [k for k in numeric if k != following]
        numeric = [k for k in numeric if k < 4] or numeric
        done = cells.flags(rows.columns[4]) if width > 4 and letters[4] == "_" else None
        if done is not None and done.any() and not (ends or (done[:-1] & goes_on).any()):
            letters[4] = "d"

    free = [k for k in range(1, width) if letters[k] == "_"]
    is_triple = len(numeric) == 2 and numeric in (free[:2], [1, 2])
    first, *others = (plain(rows.columns[k]) for k in numeric)
    if not (is_triple or all(map(first.equals, others))):
        raise _ask_for_reward(letters, numeric, job)
    letters[numeric[-1]] = "r"
    if letters[1] == "_":
        letters[1] = "a"
    # Names that mostly lead to the following state may show where episodes end.
    for k in [k for k in free if letters[k] == "_" and k not in numeric and not following][:1]:
        if 3 * follows(sample[0], sample[k]).sum() > len(sample[0]):
            letters[k] = "n"
    return letters


def _holds_booleans(column: Text) -> bool:
    is_word = matches(column, r"(?i)^\s*(np\.)?(true|false)_?\s*$")
    return bool(is_word.any() and (is_word | ~filled(column)).all())


def _ask_for_reward(letters: list[str], candidates: list[int], job: Job) -> Ambiguous:
    answers = {
        f"field {k + 1} is the reward": {"fields": ",".join([*letters[:k], "r", *letters[k + 1 :]])}
        for k in candidates[:6]
    }
    return job.ask(f"Which of the {len(letters)} fields is the reward?", answers)


def _next_state(rows: Rows, within: Flags, candidates: list[int]) -> int | None:
    """The one field that matches the following state, over at least two transitions."""

    def agrees(k: int, size: int) -> bool:
        found = follows(rows.columns[0][:size], rows.columns[k][:size])
        return bool(found[within[: size - 1]].all())

    found = [k for k in candidates if agrees(k, _SAMPLE) and agrees(k, len(rows))]
    return found[0] if len(found) == 1 and np.count_nonzero(within) > 1 else None

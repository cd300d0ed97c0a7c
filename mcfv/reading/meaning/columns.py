"""Which column is the state, which the reward, and what the others are for."""

import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
import pyarrow.compute as pc

from mcfv.episodes import Flags, Floats, Ints
from mcfv.reading.limits import FIRST_NAMES
from mcfv.reading.model import FIELD_ROLES, LOG_OF_TOTALS, Job, ReadError, listed, quote
from mcfv.reading.rows import Rows
from mcfv.reading.text.arrays import Text, as_text, distinct, filled, join, plain, trim
from mcfv.reading.text.labels import labels
from mcfv.reading.text.numbers import numbers
from mcfv.reading.text.words import blanks, role_of

Roles: TypeAlias = defaultdict[str, list[int]]
"""The columns that play each role of FIELD_ROLES."""

RUNNING_TOTAL = re.compile(
    r"(?i)[ck]um|running|so.far|to.date|total|gesamt|累|\bsum|ep(isode)?.rew|return"
)
"""In the name of a column of rewards, as in `Reward (cumulative)`."""
TRANSITIONS = (
    "This is a table of transitions, not of episodes. To sample episodes from it, paste it under "
    "Simulate, New world, or pass it to mcfv.World.parse."
)
_MOST_ALIKE = 6  # columns that a question offers
_PROBABILITY = re.compile(r"(?i)p|pr|prob(?:ability|abilities|s)?|chance|p ?\(.*\)")


@dataclass(frozen=True)
class Table:
    """Rows whose columns have roles, with each one's state and reward."""

    rows: Rows
    roles: Roles
    names: Text
    """The label of each code."""
    codes: Ints
    rewards: Floats
    is_blank: Flags
    """Where there is no reward at all, as opposed to a bad one."""

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, index: Ints) -> Self:
        codes, rewards, is_blank = self.codes[index], self.rewards[index], self.is_blank[index]
        return replace(
            self, rows=self.rows.take(index), codes=codes, rewards=rewards, is_blank=is_blank
        )

    def column(self, role: str) -> Text:
        return self.rows.columns[self.roles[role][0]]

    def heading(self, role: str) -> str:
        return self.rows.headings[self.roles[role][0]]

    def state(self, row: int | np.integer) -> str:
        return str(self.names[self.codes[row]])

    @property
    def spare(self) -> list[int]:
        """The first of the columns that have a name but no role."""
        return self.roles["_"][:FIRST_NAMES] if self.rows.names else []

    @property
    def is_exact(self) -> bool:
        """Whether a program wrote the states, so that they hold no slips of typing."""
        return not self.rows.exact.isdisjoint(self.roles["s"])

    @property
    def is_download(self) -> bool:
        """Whether this could be a downloaded episode file, which must read back unasked."""
        return self.is_exact and not self.rows.names and self.rows.unit == "Line"


def tabulate(rows: Rows, letters: str, job: Job) -> Table:
    """The rows with roles: those that the letters give, or else those of the columns' names."""
    if letters and (job.options.state or job.options.reward or job.options.episode):
        raise ReadError(
            "The options state, reward and episode choose columns by name, and fields chooses "
            f"them by place. {'Use one or the other' if rows.names else 'These have no names'}: "
            'set only fields, such as "s,a,r".'
        )
    roles: Roles = defaultdict(list) if letters else _by_name(rows, job)
    for index, letter in enumerate(letters):
        roles[letter].append(index)
    text = rows.columns[roles["r"][0]]
    with ThreadPoolExecutor(1) as other_core:
        reading = other_core.submit(numbers, text)
        codes, names = _states([rows.columns[k] for k in roles["s"]], len(rows))
    is_blank = np.isnan(rewards := reading.result())
    if is_blank.any():
        is_blank[is_blank] = blanks(text.filter(is_blank))
    return Table(rows, roles, names, codes, rewards, is_blank)


def _states(columns: list[Text], size: int) -> tuple[Ints, Text]:
    """Each row's code, and each code's label. Several columns make a tuple."""
    if not columns:
        return np.zeros(size, np.intp), as_text(["t0"])
    if len(columns) == 1:
        return labels(columns[0])
    parts = [trim(values).take(codes) for codes, values in map(distinct, columns)]
    is_whole = np.all([filled(part) for part in parts], axis=0)
    tuples = pc.binary_join_element_wise("(", join(parts, ", "), ")", "")
    return labels(pc.if_else(is_whole, tuples, ""))


def column_named(name: str, rows: Rows) -> int:
    for spelling in (str.strip, lambda text: text.strip().casefold()):
        if spelling(name) in (known := list(map(spelling, rows.headings))):
            return known.index(spelling(name))
    raise ReadError(f"There is no column {quote(name)}. The columns are {listed(rows.headings)}.")


def _by_name(rows: Rows, job: Job) -> Roles:
    names, options = rows.headings, job.options
    given = {"s": options.state, "r": [options.reward], "e": [options.episode]}
    chosen = {
        role: list(dict.fromkeys(column_named(name, rows) for name in wanted if name is not None))
        for role, wanted in given.items()
    }
    taken = {index for columns in chosen.values() for index in columns}
    roles: Roles = defaultdict(list)
    for index, name in enumerate(rows.names or ()):
        if index not in taken:
            roles[role_of(name) or "_"].append(index)
    if chosen["s"] and role_of(names[chosen["s"][0]]) != "s":
        roles["n"] = []  # it follows some other column
    roles["r"] = [k for k in roles["r"] if not RUNNING_TOTAL.search(names[k])] or roles["r"]
    roles.update({role: columns for role, columns in chosen.items() if columns})
    if options.split == "done" and chosen["e"] and not roles["d"]:  # the column holds the flags
        roles["d"], roles["e"] = chosen["e"], []
    _check_is_steps(rows, roles, job)
    for role in "sre":
        if not chosen[role]:
            roles[role] = _only_one(rows, role, roles[role], job)
    # A count of steps is a safer order than a time.
    roles["t"].sort(key=lambda k: names[k].casefold() in ("time", "timestamp", "k"))
    return roles


def _check_is_steps(rows: Rows, roles: Roles, job: Job) -> None:
    """Refuse other kinds of table, and ask for a column that is missing."""
    names = [name.casefold() for name in rows.headings]
    has_moves = "to" in names or roles["n"]
    is_a_log = roles["e"] or roles["t"] or roles["d"] or job.options.split
    if has_moves and not is_a_log and any(map(_PROBABILITY.fullmatch, names)):
        raise ReadError(TRANSITIONS)
    if all(len({rows.names[k] for k in roles[x]}) < len(roles[x]) for x in "sr" if rows.names):
        raise ReadError(
            "Several tables stand side by side. Put them one under the other, each under a "
            "heading such as Episode 1."
        )
    if not (missing := [FIELD_ROLES[role] for role in "sr" if not roles[role]]):
        return
    question = f"No {' or '.join(missing)} column was found. "
    if not roles["s"] and roles["e"] and len(rows.columns[roles["e"][0]].unique()) == len(rows):
        question += f"With a row for each episode, {LOG_OF_TOTALS}"
    else:
        question += f"Which column holds the {', and which the '.join(missing)}?"
    hint = f"Set the option{'s' if len(missing) > 1 else ''} {' and '.join(missing)}."
    raise job.ask(f"{question} The columns are {listed(rows.headings)}.", {}, hint)


def _only_one(rows: Rows, role: str, columns: list[int], job: Job) -> list[int]:
    """The first of the columns that have a role's name, if the others are the same."""
    if all(plain(rows.columns[k]).equals(plain(rows.columns[columns[0]])) for k in columns[1:]):
        return columns[:1]
    option, names = FIELD_ROLES[role], [rows.headings[k] for k in columns[:_MOST_ALIKE]]
    answers = {f"the column {quote(n)}": {option: (n,) if role == "s" else n} for n in names}
    raise job.ask(f"Which column holds the {option}?", answers)

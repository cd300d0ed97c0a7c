"""The shapes that a step with unnamed fields can have, each checked against the data."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from mcfv.episodes import Flags
from mcfv.reading.limits import FIELDS_A_STEP, SAMPLE
from mcfv.reading.rows import Rows
from mcfv.reading.text.arrays import Text, changes, each_matches, plain, run_ends, trim
from mcfv.reading.text.labels import follows, in_turn
from mcfv.reading.text.numbers import are_numbers, are_whole, numbers
from mcfv.reading.text.words import BOOLEAN, TRUE, blanks, flags


class Evidence:
    """What the data says about each field. `k` is a field's place."""

    def __init__(self, rows: Rows) -> None:
        self.rows, self.sample = rows, [trim(plain(column[:SAMPLE])) for column in rows.columns]
        self.starts = np.arange(len(rows)) == 0 if rows.starts is None else rows.starts
        self.is_marked = bool(self.starts[1:].any())
        self.has_numbers = cache(lambda k: bool(are_numbers(self.sample[k]).any()))
        self.flags = cache(lambda k: each_matches(rows.columns[k], TRUE))

    def is_boolean(self, k: int) -> bool:
        is_word = each_matches(self.sample[k], BOOLEAN)
        return bool(is_word.any() and (is_word | blanks(self.sample[k])).all())

    def is_like_actions(self, k: int) -> bool:
        """Actions are names, or whole numbers from −1 up."""
        values = numbers(self.sample[k])
        values = values[~np.isnan(values)]
        return are_whole(values) and bool((values >= -1).all())

    def is_flag(self, k: int, letters: str) -> bool:
        """True and False are flags. 0 and 1 are if the 1s are just where episodes end."""
        if self.is_boolean(k):
            return True
        if flags(self.sample[k]) is None or not self.has_numbers(k):
            return False
        found = self.flags(k)
        if letters[k] == "c":
            return True
        if self.is_marked or not found[:-1].any():
            return bool(found.any() and (found <= run_ends(self.starts)).all())
        return "n" not in letters or not self._follows(letters.index("n"), len(found)).all()

    def is_next_state(self, k: int, letters: str) -> bool:
        """Whether it names the following state. Numbers must do so at least twice."""
        goes_on = ~self.starts[1:]
        for end in (at for at, letter in enumerate(letters) if letter in "dc"):
            goes_on = goes_on & ~self.flags(end)[:-1]
        agrees = self._follows(k, SAMPLE)[goes_on[: SAMPLE - 1]]
        if not agrees.all():
            # Where nothing marks the episodes, the chain breaks between them.
            is_varied = not self.has_numbers(k) or len(self.sample[k].unique()) > 2
            return not self.is_marked and "d" not in letters and is_varied and agrees.mean() >= 0.5
        ends = run_ends(self.starts)[:SAMPLE]
        ends_in_none = (blanks(self.sample[k]) & ~blanks(self.sample[k - 1]))[ends].all()
        is_shown = len(agrees) > 1 or ends_in_none or not self.has_numbers(k)
        return bool(is_shown and self._follows(k, len(self.rows))[goes_on].all())

    def is_proven_next_state(self, k: int) -> bool:
        """Whether it can't be chance: with two states, a reward may well equal the next one."""
        agrees = self._follows(k, SAMPLE)[~self.starts[1:SAMPLE]]
        return len(agrees) > 1 and bool(agrees.all()) and len(self.sample[k].unique()) > 2

    def is_count(self, k: int) -> bool:
        """Whether it goes 0, 1, 2, … or 1, 2, 3, … and starts again with each episode."""
        steps = numbers(self.sample[k])
        goes_up = np.diff(steps) == 1
        is_counting = steps[0] in (0, 1) and (goes_up | (steps[1:] == steps[0])).all()
        agrees = not self.is_marked or (goes_up != self.starts[1:SAMPLE]).all()
        return bool(is_counting and agrees and goes_up.sum() > 1)

    def is_id(self, k: int) -> bool:
        column = self.sample[k]
        agrees = (changes(in_turn(column)) == self.starts[:SAMPLE]).all()
        return is_like_ids(column) and (agrees or not self.is_marked)

    def _follows(self, k: int, size: int) -> Flags:
        return follows(self.rows.columns[0][:size], self.rows.columns[k][:size])

    def allows(self, letters: str) -> bool:
        """Whether each field can play its role. Flags come first: the next state needs them."""
        checks: dict[str, Callable[[int], bool]] = {
            "r": self.has_numbers,
            "d": lambda k: self.is_flag(k, letters),
            "c": lambda k: self.is_flag(k, letters),
            "n": lambda k: self.is_next_state(k, letters),
            "t": self.is_count,
            "e": self.is_id,
        }
        return all(check(letters.index(role)) for role, check in checks.items() if role in letters)


def is_like_ids(column: Text) -> bool:
    """Whether its values come in runs, and none comes back."""
    codes = in_turn(column[:SAMPLE])
    return bool(1 < changes(codes).sum() == len(np.unique(codes)) < len(codes))


class Shape(NamedTuple):
    letters: str
    """A key of FIELD_ROLES for each field."""
    check: Callable[[Evidence], bool] = lambda _: True
    """What else the data must show, beyond each field's role."""


def _third_is_no_next_state(data: Evidence) -> bool:
    return not (data.has_numbers(1) and data.is_proven_next_state(2))


def _third_is_the_likelier_action(data: Evidence) -> bool:
    is_likelier = not data.is_like_actions(1) and data.is_like_actions(2)
    return not data.has_numbers(2) or (is_likelier and not data.is_proven_next_state(2))


def _third_is_like_done(data: Evidence) -> bool:
    """A goal's reward of 1 looks the same, so it takes several episodes or an odd action."""
    is_repeated = data.flags(2).sum() > 1 and data.is_marked
    is_whole = not each_matches(data.sample[2], r"\.").any()
    return data.is_boolean(2) or not data.is_like_actions(1) or (is_repeated and is_whole)


def _third_is_a_running_total(data: Evidence) -> bool:
    """Whether it grows by the second field, at two steps that show it or more."""
    rewards, totals = numbers(data.sample[1]), numbers(data.sample[2])
    earlier = np.where(data.starts[:SAMPLE], 0, np.roll(totals, 1))
    is_sum = np.isfinite(rewards).all() and np.allclose(totals, earlier + rewards)
    return bool(is_sum and np.count_nonzero(earlier) > 1)


def _states_vary(k: int) -> Callable[[Evidence], bool]:
    return lambda data: len(data.sample[k].unique()) > 1


SHAPES = (
    Shape("sr"),
    Shape("sar", _third_is_no_next_state),
    Shape("sra", _third_is_the_likelier_action),
    Shape("sr_", _third_is_a_running_total),
    Shape("srd", _third_is_like_done),
    *map(Shape, ("srn", "snr", "sarn", "sanr", "sard", "srnd", "srdc")),
    *map(Shape, ("sarnd", "sanrd", "sardn", "sardc", "sarndc")),
    Shape("esr", _states_vary(1)),
    Shape("tsr", _states_vary(1)),
    *map(Shape, ("etsr", "esar", "tsar", "esrd", "etsar", "etsrd")),
)


def fitting(rows: Rows) -> list[str]:
    """The shapes that fit and give different values."""
    data, width = Evidence(rows), len(rows.columns)
    fits = [
        letters.ljust(width, "_")
        for letters, check in SHAPES
        if _spans(letters, width) and data.allows(letters) and check(data)
    ]
    if not any(_is_shown(letters, data) for letters in fits):
        fits += _by_reward_alone(data)
    best: dict[tuple[int, int], str] = {}
    for letters in sorted(fits, key=lambda letters: -sum(letter in "ndc" for letter in letters)):
        best.setdefault((letters.index("s"), letters.index("r")), letters)
    return sorted(best.values(), key=lambda letters: (letters[0] != "s", letters.index("r")))


def _spans(letters: str, width: int) -> bool:
    """After a step of four or more fields may come others, such as an info or a next action."""
    return len(letters) == width or 3 < len(letters) < width


def _is_shown(letters: str, data: Evidence) -> bool:
    """Whether the data bears a shape out. Counts, ids and 0-or-1 flags only suggest one."""
    has_flag = "d" in letters and data.is_boolean(letters.index("d"))
    return letters[0] == "s" and (len(letters) < 4 or "n" in letters or has_flag)


def _by_reward_alone(data: Evidence) -> list[str]:
    """The state first, and then a shape for each field of numbers that differs from the others."""
    width, shapes = len(data.sample), []
    numeric = [k for k in range(1, width) if data.has_numbers(k)]
    for k in numeric[:FIELDS_A_STEP]:
        if not any(
            plain(data.rows.columns[k]).equals(plain(data.rows.columns[j]))
            for j in numeric
            if j < k
        ):
            letters = ["s", "a", *"_" * (width - 2)]
            letters[k] = "r"
            for end, role in zip(filter(data.is_boolean, range(2, width)), "dc", strict=False):
                letters[end] = role
            shapes.append("".join(letters))
    return shapes

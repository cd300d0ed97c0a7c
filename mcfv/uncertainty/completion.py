"""What V would be if the episodes that were cut off had gone on.

A cut-off return lacks its tail. Completing it puts V(S_T) in place of the last step's return R_T.
With w = γ^(T−f) for a visit at step f of a cut-off episode, and 0 in one that ended,

    V(s) = mean(G_f − w·R_T + w·V(S_T)).

V stands on both sides, so this is a linear system. Its only true unknowns are the *stops*: the
states in which episodes were cut off.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mcfv.basics.linear import fixed_point, leads_to
from mcfv.episodes import Episodes, Flags, Floats, Ints

MOST_UNSEEN = 0.1
"""There is no answer if more of a value than this rests on tails that no episode shows."""
MOST_SHIFT = 0.25
"""The share of its half-width that an interval may be off by. It then holds 92% of the time."""


@dataclass(frozen=True, eq=False)
class Completion:
    """What cutting off did to each state's value."""

    share: Floats
    """The share of its returns that were cut off."""
    shift: Floats
    """The completed value less V, or NaN where there is no answer."""
    doubt: Floats
    """How much further the tails that no episode shows might move it."""

    def falsifies(self, half_widths: Floats) -> Flags:
        """Which of these intervals about V are too far off to show. NaN stands for none."""
        is_near = abs(self.shift) + self.doubt <= MOST_SHIFT * half_widths
        return np.isfinite(half_widths) & ~is_near


def complete(episodes: Episodes, gamma: float, steps: Ints, values: Floats, n: Ints) -> Completion:
    """Complete the values that are the means of the n returns from these steps."""
    size = len(values)
    steps, ends = _cut_off_visits(episodes, steps)
    codes, last_codes = episodes.codes[steps], episodes.codes[ends]
    share = np.bincount(codes, minlength=size) / np.maximum(n, 1)
    if gamma == 0 or not len(steps):  # no return lacks anything
        return Completion(share, np.zeros(size), np.zeros(size))

    w = (gamma ** np.arange(episodes.lengths.max()))[ends - steps]
    # Part way through an episode, the state that it stops in may have no value yet.
    tails = np.nan_to_num(values[last_codes] - episodes.rewards[ends])
    first_shift = np.bincount(codes, w * tails, size) / np.maximum(n, 1)
    stops, stop_of = _stops(last_codes, size)
    weights = sparse.csr_array((w / n[codes], (codes, stop_of)), (size, len(stops)))

    # A value is settled by returns that end or are discounted. A stop that leads to none is stuck:
    # its equation says no more than V = V.
    is_anchored = np.bincount(codes[w == 1], minlength=size) < n
    among_stops = weights[stops]
    is_stuck = ~leads_to(among_stops, is_anchored[stops])
    moves = sparse.csr_array(sparse.diags_array(np.where(is_stuck, 0.0, 1.0)) @ among_stops)

    def passed_back(gains: Floats) -> Floats:
        """What each state gets from the stops, if they gain this much and pass it on."""
        return np.asarray(weights @ fixed_point(moves, gains, np.arange(len(stops))))

    shift = first_shift + passed_back(np.where(is_stuck, 0.0, first_shift[stops]))
    if not is_stuck.any():
        return Completion(share, shift, np.zeros(size))
    if gamma == 1:  # an unseen tail could be of any size
        shift[weights[:, leads_to(among_stops, is_stuck)].sum(axis=1) > 0] = np.nan
        return Completion(share, shift, np.zeros(size))
    unseen = passed_back(np.where(is_stuck, gamma, 0.0))
    largest = abs(np.nan_to_num(values + shift)).max()
    return Completion(share, np.where(unseen <= MOST_UNSEEN, shift, np.nan), unseen * largest)


def _cut_off_visits(episodes: Episodes, steps: Ints) -> tuple[Ints, Ints]:
    """Those of these steps that are in cut-off episodes, and the last step of each's episode."""
    per_episode = np.diff(steps.searchsorted(episodes.offsets))
    ends = episodes.offsets[1:][episodes.cut_off] - 1
    return steps[episodes.cut_off.repeat(per_episode)], ends.repeat(per_episode[episodes.cut_off])


def _stops(last_codes: Ints, size: int) -> tuple[Ints, Ints]:
    """The distinct codes, in the order of their last appearance, and each code's place in them."""
    latest = np.full(size, -1)
    np.maximum.at(latest, last_codes, np.arange(len(last_codes)))
    stops = last_codes[np.sort(latest[latest >= 0])]
    place = np.zeros(size, np.intp)
    place[stops] = np.arange(len(stops))
    return stops, place[last_codes]

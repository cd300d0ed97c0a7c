"""Mistakes in which visits count."""

from functools import partial

import numpy as np

from mcfv.practice.mistakes.mistake import FIRST, VALUES, Mistake
from mcfv.practice.work import Work
from mcfv.returns import discounted_returns
from mcfv.visits import first_visits


def _slice_one_short(w: Work) -> Work:
    since_first = np.arange(w.episodes.n_steps) - w.first_in_state
    # At step 0, states[:-1] is all but the last step.
    return w.counting(np.where(w.k == 0, w.left == 0, since_first <= 1))


def _tested_against_other_end(w: Work) -> Work:
    return w.counting(w.k[w.first_in_state] >= w.left)


def _state_changes(w: Work) -> Work:
    return w.counting((w.k == 0) | (w.episodes.codes != np.roll(w.episodes.codes, 1)))


def _first_pairs(w: Work) -> Work:
    _, reward_codes = np.unique(w.episodes.rewards, return_inverse=True)
    pairs = reward_codes * len(w.episodes.labels) + w.episodes.codes
    return w.counting(first_visits(pairs, w.episodes.lengths))


def _stopped_at_repeat(w: Work, backwards: bool) -> Work:
    repeats = np.where(w.offered & ~w.unseen(backwards), 1.0, 0.0)
    ahead = discounted_returns(repeats, w.episodes.offsets, 1)
    if backwards:
        return w.counting(ahead == 0)
    behind = ahead[np.arange(len(ahead)) - w.k] - ahead + repeats
    return w.counting(behind == 0)


def _seen_not_reset(w: Work) -> Work:
    steps = np.flatnonzero(w.counted)
    counted = np.zeros_like(w.counted)
    counted[steps] = first_visits(w.episodes.codes[steps], np.array([len(steps)]))
    return w.counting(counted)


VISITS = (
    Mistake(
        "last-visit",
        "Last visits, not first visits",
        "Each state's last visit was kept, as happens if you skip repeats while going backwards.",
        lambda w: w.counting(w.unseen(backwards=True)),
        VALUES,
        common=True,
    ),
    Mistake(
        "skipped-repeat-rewards",
        "Rewards of repeated states left out",
        "G is updated only inside the “not seen yet” test of a backward loop, so only last visits "
        "count and the other steps' rewards are lost.",
        lambda w: w.counting(w.unseen(backwards=True)).summing_only_counted(),
        FIRST,
        common=True,
    ),
    Mistake(
        "every-visit",
        "Every visit counted",
        "Averaging the returns after all visits is a valid method, but another one: first-visit "
        "takes one return per state from each episode.",
        lambda w: w.counting(w.offered),
        FIRST,
        common=True,
    ),
    Mistake(
        "first-visit",
        "Only first visits counted",
        "That is a valid method, but another one: every-visit also averages the repeats' returns.",
        lambda w: w.counting(w.unseen()),
        ("every",),
        common=True,
    ),
    Mistake(
        "start-state-only",
        "Only the starting state updated",
        "An episode gives a return for every state that it visits, not just the one it starts in.",
        lambda w: w.counting(w.k == 0),
        VALUES,
        common=True,
    ),
    Mistake(
        "end-state-only",
        "Only the last state updated",
        "The update runs once, at the last step, but every state visited gets a return.",
        lambda w: w.counting(w.left == 0),
        VALUES,
    ),
    Mistake(
        "visit-test-one-short",
        "The first-visit test stops a step early",
        "A slice already leaves out its end, so the earlier steps are states[:t], not [:t - 1].",
        _slice_one_short,
        FIRST,
    ),
    Mistake(
        "visit-test-reversed-index",
        "The first-visit test counts from the wrong end",
        "enumerate(reversed(…)) counts from the last step, so its index is not the step's number.",
        _tested_against_other_end,
        FIRST,
    ),
    Mistake(
        "visit-test-inverted",
        "Only repeats counted",
        "The first-visit test is the wrong way round: a visit counts if the state is not earlier.",
        lambda w: w.counting(~w.counted),
        FIRST,
    ),
    Mistake(
        "visit-test-previous-only",
        "Only the previous step tested",
        "A first visit is in a state that no earlier step was in, not just the step before.",
        _state_changes,
        FIRST,
    ),
    Mistake(
        "visit-test-on-pairs",
        "Pairs tested, not states",
        "The test compares (state, reward) pairs, so a repeat with another reward looks new.",
        _first_pairs,
        FIRST,
    ),
    Mistake(
        "revisited-states-skipped",
        "Revisited states left out",
        "A state that comes twice in an episode still gets a return, from its first visit.",
        lambda w: w.counting(w.counted & w.unseen(backwards=True)),
        FIRST,
    ),
    Mistake(
        "stopped-at-repeat",
        "The loop ends at a repeat",
        "A repeat should be passed over (`continue`), but it ends the episode (`break`).",
        partial(_stopped_at_repeat, backwards=False),
        FIRST,
    ),
    Mistake(
        "backward-loop-stopped-at-repeat",
        "The backward loop ends at a repeat",
        "The loop runs from the end and breaks at a state it has seen, so earlier steps are lost.",
        partial(_stopped_at_repeat, backwards=True),
        FIRST,
    ),
)

# A choice of its own, since it combines with any of the above.
MEMORY = (
    Mistake(
        "seen-not-reset",
        "The “seen” set carried between episodes",
        "It was not emptied, so each state got one return in all instead of one per episode.",
        _seen_not_reset,
        FIRST,
        common=True,
    ),
)

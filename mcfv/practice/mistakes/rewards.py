"""Mistakes in which reward a step takes."""

import numpy as np

from mcfv.episodes import Floats
from mcfv.practice.mistakes.mistake import VALUES, Mistake
from mcfv.practice.work import Work
from mcfv.reading.text.numbers import number_of


def _next_rewards(w: Work) -> Floats:
    return np.where(w.left > 0, np.roll(w.episodes.rewards, -1), 0.0)


def _states_as_rewards(w: Work) -> Work:
    return w.taking(np.array([number_of(label) for label in w.episodes.labels])[w.episodes.codes])


REWARD = (
    Mistake(
        "own-reward-skipped",
        "The step's own reward left out",
        "The reward after a state is earned on leaving it, so it is the first term of its return.",
        lambda w: w.taking(_next_rewards(w)),
        common=True,
    ),
    Mistake(
        "last-reward-dropped",
        "The last reward left out",
        "The sum stops one step early, so the reward that ends the episode is missing.",
        lambda w: w.taking(np.where(w.left > 0, w.rewards, 0.0)),
        common=True,
    ),
    Mistake(
        "book-index",
        "The book's index used on these lists",
        "Sutton & Barto call a step's reward R[t + 1], but here it stands beside its state, at t.",
        lambda w: w.going_through(w.left > 0).taking(_next_rewards(w)),
        VALUES,
    ),
    Mistake(
        "previous-reward",
        "The previous step's reward taken",
        "rewards[t - 1] belongs to the step before, and at step 0 it wraps round to the last.",
        lambda w: w.taking(w.episodes.rewards[w.previous]),
    ),
    Mistake(
        "reward-on-arrival",
        "The reward for arriving taken",
        "Each step was given the reward that led to it, but its own is the one for leaving.",
        lambda w: w.taking(np.where(w.k > 0, w.episodes.rewards[w.previous], 0.0)),
    ),
    Mistake(
        "final-reward-only",
        "Only the last reward used",
        "A return sums the reward of every step from its own on, not just the episode's outcome.",
        lambda w: w.taking(np.where(w.left == 0, w.rewards, 0.0)),
    ),
    Mistake(
        "last-reward-twice",
        "The last reward counted twice",
        "G starts at the last reward, and the loop then adds it again. It should start at 0.",
        lambda w: w.taking(np.where(w.left == 0, (1 + w.gamma) * w.rewards, w.rewards)),
    ),
    Mistake(
        "return-starts-at-one",
        "G starts at 1",
        "Nothing follows an episode's end, so G starts at 0.",
        lambda w: w.taking(np.where(w.left == 0, w.rewards + w.gamma, w.rewards)),
    ),
    Mistake(
        "rewards-reversed",
        "Rewards in reverse order",
        "Only one of the two lists was reversed, so states and rewards no longer line up.",
        lambda w: w.taking(w.episodes.rewards[w.mirror]),
    ),
    Mistake(
        "state-as-reward",
        "The state's number taken for the reward",
        "A step is (state, reward), so the reward is its second item.",
        _states_as_rewards,
    ),
    Mistake(
        "signs-dropped",
        "Minus signs dropped",
        "A negative reward was added as a positive one.",
        lambda w: w.taking(abs(w.rewards)),
    ),
    Mistake(
        "rewards-subtracted",
        "Rewards subtracted",
        "Each reward was taken away from G, but it is added, with its own sign.",
        lambda w: w.taking(-w.rewards),
    ),
    Mistake(
        "whole-number-rewards",
        "Rewards cut to whole numbers",
        "int() or an integer array dropped the rewards' decimals.",
        lambda w: w.taking(np.trunc(w.rewards)),
    ),
)

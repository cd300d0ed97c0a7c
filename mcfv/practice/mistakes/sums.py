"""Mistakes in how rewards are summed into returns."""

import math
from dataclasses import replace

import numpy as np

from mcfv.episodes import Floats
from mcfv.practice.mistakes.mistake import FIRST, VALUES, Mistake
from mcfv.practice.work import Work
from mcfv.returns import discounted_returns


def _undiscounted(w: Work, rewards: Floats) -> Floats:
    return discounted_returns(rewards, w.episodes.offsets, 1)


def _later_sums(w: Work, terms: Floats) -> Floats:
    return _undiscounted(w, terms) - terms


def _return_not_reset_for_state(w: Work) -> Work:
    sums = _undiscounted(w, np.where(w.counted, w.returns, 0.0)[w.mirror])
    return replace(w, returns=sums[w.mirror])


def _past_rewards(w: Work) -> Work:
    backwards = replace(w, summed=w.summed[w.mirror]).returns_of(w.rewards[w.mirror])
    return replace(w, returns=backwards[w.mirror])


def _sum_from_start(w: Work) -> Work:
    weighted = replace(w, gamma=1, rewards=w.gamma**w.k * w.rewards)
    return replace(w, returns=_past_rewards(weighted).returns)


def _discounted_once(w: Work) -> Work:
    return replace(w, returns=w.rewards + w.gamma * _later_sums(w, w.rewards))


def _one_step_ahead(w: Work) -> Work:
    later = np.where(w.left > 0, np.roll(w.rewards, -1), 0.0)
    return replace(w, returns=w.rewards + w.gamma * later)


def _return_not_reset(w: Work) -> Work:
    # The same as one long episode, made of the last episode, then the one before it, and so on.
    order = w.mirror[::-1]
    order = order[w.summed[order]]
    returns = np.zeros(w.episodes.n_steps)
    returns[order] = discounted_returns(w.rewards[order], np.array([0, len(order)]), w.gamma)
    return replace(w, returns=returns)


def _looped(w: Work, kept: Floats | float, whole: bool = False) -> Work:
    """The backward loop, with each step keeping its own share of the next return."""
    shares = np.where(w.left > 0, kept, 0.0)
    returns, gain = [], 0.0
    for reward, share in zip(w.rewards[::-1].tolist(), shares[::-1].tolist(), strict=True):
        gain = reward + share * gain
        if whole:
            gain = math.modf(gain)[1]
        returns.append(gain)
    return replace(w, returns=np.array(returns[::-1]))


SUM = (
    Mistake(
        "discount-from-start",
        "Discount counted from the episode's start",
        "The power of γ counts from step 0, but it should start again at the step being valued.",
        lambda w: replace(w, returns=w.gamma**w.k * w.returns),
        common=True,
    ),
    Mistake(
        "past-rewards",
        "Past rewards, not future ones",
        "G was built up going forwards, so it sums the rewards so far instead of those to come.",
        _past_rewards,
        common=True,
    ),
    Mistake(
        "return-not-reset",
        "G carried between episodes",
        "G was not set back to 0, so each episode's returns include the previous episode's.",
        _return_not_reset,
        VALUES,
        common=True,
    ),
    Mistake(
        "immediate-reward",
        "The reward taken for the return",
        "Only the step's own reward was used, but a return also sums all the later ones.",
        lambda w: replace(w, returns=w.rewards),
        common=True,
    ),
    Mistake(
        "discount-from-end",
        "Discount counted from the episode's end",
        "The last reward counts in full and earlier ones shrink. It is the other way round.",
        lambda w: replace(w, returns=_undiscounted(w, w.gamma**w.left * w.rewards)),
    ),
    Mistake(
        "discounted-once",
        "Later rewards discounted only once",
        "Every later reward was multiplied by γ, but one that is n steps later needs γⁿ.",
        _discounted_once,
    ),
    Mistake(
        "power-multiplied",
        "γ times n, not γ to the power n",
        "A reward that is n steps later is multiplied by γ ** n, not by γ * n.",
        lambda w: replace(w, returns=w.gamma * _later_sums(w, _undiscounted(w, w.rewards))),
    ),
    Mistake(
        "return-not-reset-for-state",
        "G carried from one state to the next",
        "G is set to 0 once an episode, but a forward sum must start again for each state.",
        _return_not_reset_for_state,
        VALUES,
    ),
    Mistake(
        "power-in-recurrence",
        "A power of γ inside the recurrence",
        "The backward loop raises γ to the step's number, but each step multiplies by plain γ.",
        lambda w: _looped(w, np.power(w.gamma, w.k)),
    ),
    Mistake(
        "one-step-ahead",
        "Only the next reward added",
        "γ multiplies the next step's whole return, not just its reward.",
        _one_step_ahead,
    ),
    Mistake(
        "own-reward-repeated",
        "The step's own reward used throughout",
        "The inner sum takes its reward from the outer loop's step, so one reward is repeated.",
        lambda w: replace(w, returns=w.rewards * w.returns_of(np.ones(len(w.k)))),
    ),
    Mistake(
        "sum-from-start",
        "The sum runs up to the step",
        "The discounted rewards from step 0 to this step were summed, not those from it on.",
        _sum_from_start,
    ),
    Mistake(
        "summed-only-where-counted",
        "G updated only at visits that count",
        "G is updated inside the first-visit test, so the rewards of repeats are lost.",
        Work.summing_only_counted,
        FIRST,
    ),
    Mistake(
        "whole-number-returns",
        "G cut to a whole number at each step",
        "An integer array, such as np.zeros_like(rewards), drops the decimals of each return.",
        lambda w: _looped(w, w.gamma, whole=True),
    ),
)

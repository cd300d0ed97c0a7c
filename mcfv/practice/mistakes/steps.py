"""Mistakes in which steps and episodes the loop goes through."""

from dataclasses import replace

import numpy as np

from mcfv.episodes import Flags
from mcfv.practice.mistakes.mistake import FIRST, VALUES, Mistake
from mcfv.practice.work import Work


def _without_episode(w: Work, number: int) -> Flags:
    steps = np.ones(w.episodes.n_steps, bool)
    steps[w.episodes.span(number)] = False
    return steps


def _recounted(w: Work) -> Work:
    """The work with first visits found anew, among the steps that it still has."""
    return w.counting(w.unseen() if w.task == "first" else w.offered)


def _next_state_credited(w: Work) -> Work:
    episodes = replace(w.episodes, codes=np.roll(w.episodes.codes, -1))
    return _recounted(replace(w, episodes=episodes, offered=w.left > 0))


def _reversed_episodes(w: Work) -> Work:
    episodes = replace(w.episodes, codes=w.episodes.codes[w.mirror], rewards=w.rewards[w.mirror])
    return _recounted(replace(w, episodes=episodes)).taking(episodes.rewards)


def _episodes_joined(w: Work) -> Work:
    steps = np.arange(w.episodes.n_steps)
    offsets, cut_off = w.episodes.offsets[[0, -1]], w.episodes.cut_off[-1:]
    episodes = replace(w.episodes, offsets=offsets, cut_off=cut_off)
    joined = replace(w, episodes=episodes, k=steps, left=steps[::-1], mirror=steps[::-1])
    return _recounted(joined).taking(w.rewards)


STEPS = (
    Mistake(
        "first-step-skipped",
        "The loop stops before step 0",
        "A range stops short of its end, so a backward loop must run to −1 to reach step 0.",
        lambda w: w.going_through(w.k > 0),
        VALUES,
    ),
    Mistake(
        "first-step-dropped",
        "The episode is read from step 1",
        "Step 0 is a visit like any other, but the loop never sees it.",
        lambda w: _recounted(w.going_through(w.k > 0)),
        FIRST,
    ),
    Mistake(
        "last-step-skipped",
        "The last step skipped",
        "The last pair is a step, not the terminal state: it has a reward and a return.",
        lambda w: w.going_through(w.left > 0),
        VALUES,
    ),
    Mistake(
        "last-state-not-updated",
        "The last step's state not updated",
        "The last reward is summed, but its state is taken for terminal and gets no return.",
        lambda w: replace(w, offered=w.left > 0).counting(w.counted),
        VALUES,
    ),
    Mistake(
        "zero-rewards-skipped",
        "Steps with no reward skipped",
        "A step whose reward is 0 is still a visit, and still discounts what follows.",
        lambda w: w.going_through(w.rewards != 0),
        VALUES,
    ),
    Mistake(
        "next-state-credited",
        "Each reward paired with the next state",
        "The state was recorded after the step, but a reward belongs to the state being left.",
        _next_state_credited,
        VALUES,
    ),
    Mistake(
        "episode-reversed",
        "The episode taken back to front",
        "The steps were reversed once too often, so returns and visits run the wrong way in time.",
        _reversed_episodes,
        VALUES,
    ),
    Mistake(
        "episodes-joined",
        "All episodes taken as one",
        "Returns and visits run on into the next episode, but each episode stands alone.",
        _episodes_joined,
        VALUES,
    ),
    Mistake(
        "first-episode-only",
        "Only the first episode used",
        "The loop over episodes ends after one, as when `return` is indented inside it.",
        lambda w: w.going_through(~_without_episode(w, 1)),
        VALUES,
    ),
    Mistake(
        "last-episode-only",
        "Only the last episode used",
        "The returns are cleared for each episode, or the update stands outside their loop.",
        lambda w: w.going_through(~_without_episode(w, len(w.episodes))),
        VALUES,
    ),
    Mistake(
        "first-episode-skipped",
        "The first episode skipped",
        "The loop over episodes starts at the second.",
        lambda w: w.going_through(_without_episode(w, 1)),
        VALUES,
    ),
    Mistake(
        "last-episode-skipped",
        "The last episode skipped",
        "The loop over episodes ends one early.",
        lambda w: w.going_through(_without_episode(w, len(w.episodes))),
        VALUES,
    ),
)

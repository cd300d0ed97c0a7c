"""The wrong computations that take more than a line. `mistakes` names and explains them."""

import math
from dataclasses import replace

import numpy as np

from mcfv.episodes import Flags, Floats, Ints
from mcfv.practice.work import Samples, Work
from mcfv.reading.text.numbers import number_of
from mcfv.returns import discounted_returns
from mcfv.visits import first_visits

# Which steps the loop goes through


def without_episode(w: Work, number: int) -> Flags:
    steps = np.ones(w.episodes.n_steps, bool)
    steps[w.episodes.span(number)] = False
    return steps


def recounted(w: Work) -> Work:
    """The work with first visits found anew, among the steps that it still has."""
    return w.counting(w.unseen() if w.task == "first" else w.offered)


def next_state_credited(w: Work) -> Work:
    episodes = replace(w.episodes, codes=np.roll(w.episodes.codes, -1))
    return recounted(replace(w, episodes=episodes, offered=w.left > 0))


def reversed_episodes(w: Work) -> Work:
    episodes = replace(w.episodes, codes=w.episodes.codes[w.mirror], rewards=w.rewards[w.mirror])
    return recounted(replace(w, episodes=episodes)).taking(episodes.rewards)


def episodes_joined(w: Work) -> Work:
    steps = np.arange(w.episodes.n_steps)
    offsets, cut_off = w.episodes.offsets[[0, -1]], w.episodes.cut_off[-1:]
    episodes = replace(w.episodes, offsets=offsets, cut_off=cut_off)
    joined = replace(w, episodes=episodes, k=steps, left=steps[::-1], mirror=steps[::-1])
    return recounted(joined).taking(w.rewards)


# Which visits count


def first_step_in_state(w: Work) -> Ints:
    """For each step, the earliest step of its episode that is in the same state."""
    order = w.episodes.every_visit.by_state
    is_first = w.episodes.first_visits.counted[order]
    first = np.empty_like(order)
    first[order] = order[is_first][is_first.cumsum() - 1]
    return first


def slice_one_short(w: Work) -> Work:
    since_first = np.arange(w.episodes.n_steps) - first_step_in_state(w)
    # At step 0, states[:-1] is all but the last step.
    return w.counting(np.where(w.k == 0, w.left == 0, since_first <= 1))


def tested_against_other_end(w: Work) -> Work:
    return w.counting(w.k[first_step_in_state(w)] >= w.left)


def state_changes(w: Work) -> Work:
    return w.counting((w.k == 0) | (w.episodes.codes != np.roll(w.episodes.codes, 1)))


def first_pairs(w: Work) -> Work:
    _, reward_codes = np.unique(w.episodes.rewards, return_inverse=True)
    pairs = reward_codes * len(w.episodes.labels) + w.episodes.codes
    return w.counting(first_visits(pairs, w.episodes.lengths))


def stopped_at_repeat(w: Work, backwards: bool) -> Work:
    repeats = np.where(w.offered & ~w.unseen(backwards), 1.0, 0.0)
    ahead = discounted_returns(repeats, w.episodes.offsets, 1)
    if backwards:
        return w.counting(ahead == 0)
    behind = ahead[np.arange(len(ahead)) - w.k] - ahead + repeats
    return w.counting(behind == 0)


def seen_not_reset(w: Work) -> Work:
    steps = np.flatnonzero(w.counted)
    counted = np.zeros_like(w.counted)
    counted[steps] = first_visits(w.episodes.codes[steps], np.array([len(steps)]))
    return w.counting(counted)


# Which reward is taken


def next_rewards(w: Work) -> Floats:
    return np.where(w.left > 0, np.roll(w.episodes.rewards, -1), 0.0)


def previous_steps(w: Work) -> Ints:
    """As the index t - 1 gives them: step 0 gets its episode's last."""
    return np.where(w.k > 0, np.arange(len(w.k)) - 1, w.mirror)


def previous_rewards(w: Work) -> Floats:
    return w.episodes.rewards[previous_steps(w)]


def states_as_rewards(w: Work) -> Work:
    return w.taking(np.array([number_of(label) for label in w.episodes.labels])[w.episodes.codes])


# How rewards are summed


def summed_where_counted(w: Work) -> Work:
    return w.going_through(w.counted)


def undiscounted(w: Work, rewards: Floats) -> Floats:
    return discounted_returns(rewards, w.episodes.offsets, 1)


def later_sums(w: Work, terms: Floats) -> Floats:
    return undiscounted(w, terms) - terms


def return_not_reset_for_state(w: Work) -> Work:
    sums = undiscounted(w, np.where(w.counted, w.returns, 0.0)[w.mirror])
    return replace(w, returns=sums[w.mirror])


def past_rewards(w: Work) -> Work:
    backwards = replace(w, summed=w.summed[w.mirror]).returns_of(w.rewards[w.mirror])
    return replace(w, returns=backwards[w.mirror])


def sum_from_start(w: Work) -> Work:
    weighted = replace(w, gamma=1, rewards=w.gamma**w.k * w.rewards)
    return replace(w, returns=past_rewards(weighted).returns)


def discounted_once(w: Work) -> Work:
    return replace(w, returns=w.rewards + w.gamma * later_sums(w, w.rewards))


def one_step_ahead(w: Work) -> Work:
    later = np.where(w.left > 0, np.roll(w.rewards, -1), 0.0)
    return replace(w, returns=w.rewards + w.gamma * later)


def return_not_reset(w: Work) -> Work:
    # The same as one long episode, made of the last episode, then the one before it, and so on.
    order = w.mirror[::-1]
    order = order[w.summed[order]]
    returns = np.zeros(w.episodes.n_steps)
    returns[order] = discounted_returns(w.rewards[order], np.array([0, len(order)]), w.gamma)
    return replace(w, returns=returns)


def looped(w: Work, kept: Floats | float, whole: bool = False) -> Work:
    """The backward loop, with each step keeping its own share of the next return."""
    shares = np.where(w.left > 0, kept, 0.0)
    returns, gain = [], 0.0
    for reward, share in zip(w.rewards[::-1].tolist(), shares[::-1].tolist(), strict=True):
        gain = reward + share * gain
        if whole:
            gain = math.modf(gain)[1]
        returns.append(gain)
    return replace(w, returns=np.array(returns[::-1]))


# How returns are averaged


def stepped(returns: Floats, sizes: Floats) -> float:
    """V after V ← V + α·(G − V) for each return and its step size α, starting from 0."""
    kept = np.append((1 - sizes[:0:-1]).cumprod()[::-1], 1.0)
    return float((sizes * kept) @ returns)


def stepped_by_all_visits(s: Samples) -> float:
    order = s.visits if s.work.forwards else s.work.mirror[s.visits]
    met = s.visits[order.argsort(kind="stable")]
    return stepped(s.returns, 1 / (1 + np.flatnonzero(s.work.counted[met])))


def constant_steps(returns: Floats, sizes: Floats, start: float) -> Floats:
    """V after V ← V + α·(G − V) for each return, for each of several constant step sizes α."""
    recent = returns[-int(40 / sizes.min()) :]  # the weight of earlier ones is below 1e-17
    weights = (1 - sizes[:, None]) ** np.arange(len(recent))
    return np.asarray(start + sizes * (weights @ (recent[::-1] - start)))


def divided_each_time(s: Samples, sign: int = 1) -> float:
    """V ← (G + sign·V)/N."""
    shares = sign / np.arange(s.n, 0, -1)
    return float(sign * shares.cumprod() @ s.returns[::-1])


def mean_of_episode_means(s: Samples) -> float:
    _, episode, n = np.unique(s.steps - s.work.k[s.steps], return_inverse=True, return_counts=True)
    return float((s.work.returns[s.steps] / n[episode]).sum() / len(n))

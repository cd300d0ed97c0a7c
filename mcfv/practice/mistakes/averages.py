"""Mistakes in how a state's returns are averaged."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from mcfv.episodes import Floats
from mcfv.practice.mistakes.mistake import VALUES, Curve, Mistake
from mcfv.practice.work import Samples


def _stepped(returns: Floats, sizes: Floats) -> float:
    """V after V ← V + α·(G − V) for each return and its step size α, starting from 0."""
    kept = np.append((1 - sizes[:0:-1]).cumprod()[::-1], 1.0)
    return float((sizes * kept) @ returns)


def _stepped_by_all_visits(s: Samples) -> float:
    order = s.visits if s.work.forwards else s.work.mirror[s.visits]
    met = s.visits[order.argsort(kind="stable")]
    return _stepped(s.returns, 1 / (1 + np.flatnonzero(s.work.counted[met])))


def _constant_steps(returns: Floats, sizes: Floats, start: float) -> Floats:
    """V after V ← V + α·(G − V) for each return, for each of several constant step sizes α."""
    recent = returns[-int(40 / sizes.min()) :]  # the weight of earlier ones is below 1e-17
    weights = (1 - sizes[:, None]) ** np.arange(len(recent))
    return np.asarray(start + sizes * (weights @ (recent[::-1] - start)))


def _divided_each_time(s: Samples, sign: int = 1) -> float:
    """V ← (G + sign·V)/N."""
    shares = sign / np.arange(s.n, 0, -1)
    return float(sign * shares.cumprod() @ s.returns[::-1])


def _mean_of_episode_means(s: Samples) -> float:
    _, episode, n = np.unique(s.steps - s.work.k[s.steps], return_inverse=True, return_counts=True)
    return float((s.work.returns[s.steps] / n[episode]).sum() / len(n))


def _average(
    name: str, title: str, explanation: str, rule: Callable[[Samples], float], common: bool = False
) -> Mistake:
    return Mistake(name, title, explanation, partial(replace, average=rule), VALUES, common)


def _step_size(name: str, title: str, explanation: str, curve: Curve) -> Mistake:
    def rule(s: Samples) -> float:
        return float(curve(s.returns, np.array([s.work.step_size]))[0])

    return replace(_average(name, title, explanation, rule), curve=curve)


AVERAGE = (
    _average(
        "divided-by-all-episodes",
        "Divided by the number of episodes",
        "A state's sum is divided by its number of returns: an episode without it is not a 0.",
        lambda s: s.total / len(s.work.episodes),
        common=True,
    ),
    _average(
        "count-starts-at-one",
        "The count starts at 1",
        "Starting N at 1, often to avoid dividing by zero, makes every divisor one too large.",
        lambda s: s.total / (s.n + 1),
        common=True,
    ),
    _average(
        "never-divided",
        "The sum never divided",
        "A value is the mean of a state's returns, so their sum is divided by their number.",
        lambda s: s.total,
    ),
    _average(
        "overwritten",
        "V overwritten by each return",
        "Only the latest return is kept, but a value is the mean of them all.",
        lambda s: s.returns[-1],
    ),
    _average(
        "divided-by-all-visits",
        "Divided by the number of visits",
        "N goes up at every visit, but it should count only the returns that are summed.",
        lambda s: s.total / len(s.visits),
    ),
    _average(
        "divided-by-own-episodes",
        "Divided by the episodes that hold the state",
        "N goes up once an episode, but it should count each return that is summed.",
        lambda s: s.total / len(np.unique(s.visits - s.work.k[s.visits])),
    ),
    _average(
        "divided-by-episodes-so-far",
        "Divided by the episodes so far",
        "The episode's number stands for N, but only episodes that hold the state count.",
        lambda s: s.total / int(s.work.episodes.episode_of(s.steps[-1])),
    ),
    _average(
        "sum-starts-at-one",
        "The sum starts at 1",
        "A state's sum of returns starts at 0.",
        lambda s: (s.total + 1) / s.n,
    ),
    _average(
        "count-one-short",
        "The count is one too small",
        "The sum of N returns was divided by N − 1.",
        lambda s: s.total / max(s.n - 1, 1),
    ),
    _average(
        "counted-twice",
        "The count raised twice",
        "N goes up in two places, but each return counts once.",
        lambda s: s.total / (2 * s.n),
    ),
    _average(
        "multiplied-by-count",
        "Multiplied by the count",
        "The sum of the returns is divided by their number.",
        lambda s: s.total * s.n,
    ),
    _average(
        "means-added",
        "Each new mean added to V",
        "`+=` stands where `=` should: the new mean replaces the old one.",
        lambda s: (s.returns.cumsum() / np.arange(1, s.n + 1)).sum(),
    ),
    _average(
        "update-overwrites",
        "The update replaces V",
        "`=` stands where `+=` should: (G − V)/N is the change in V, not its new value.",
        lambda s: _divided_each_time(s, -1),
    ),
    _average(
        "first-return-lost",
        "Each state's first return lost",
        "A new state's entry is set up, but the return that came with it is not kept.",
        lambda s: s.returns[1:].sum() / max(s.n - 1, 1),
    ),
    _average(
        "sum-overwritten",
        "The sum overwritten",
        "`=` stands where `+=` should, so only the latest return is divided by N.",
        lambda s: s.returns[-1] / s.n,
    ),
    _average(
        "divided-by-all-steps",
        "Divided by the number of steps",
        "A state's sum is divided by its own number of returns.",
        lambda s: s.total / s.work.episodes.n_steps,
    ),
    _average(
        "divided-by-states",
        "Divided by the number of states",
        "A state's sum was divided by how many states there are, not by how many returns it has.",
        lambda s: s.total / len(s.work.episodes.labels),
    ),
    _average(
        "shared-count",
        "One count for all states",
        "Each state needs its own count of returns.",
        lambda s: s.total / np.count_nonzero(s.work.counted),
    ),
    _average(
        "shared-list",
        "One list of returns for all states",
        "dict.fromkeys(states, []) and [[]] * n give every state the same list.",
        lambda s: s.work.returns[s.work.counted].mean(),
    ),
    _average(
        "floor-division",
        "The mean rounded down",
        "`//` drops the decimals. Divide with `/`.",
        lambda s: s.total // s.n,
    ),
    _average(
        "whole-number-values",
        "Values cut to whole numbers",
        "int() or an integer array dropped the decimals of the mean.",
        lambda s: np.trunc(s.total / s.n),
    ),
    _average(
        "median",
        "The median, not the mean",
        "A value is the mean of the returns.",
        lambda s: float(np.median(s.returns)),
    ),
    _average(
        "best-return",
        "The best return, not the mean",
        "A value is what to expect on average, not at best.",
        lambda s: s.returns.max(),
    ),
    _average(
        "mean-of-means",
        "A mean of each episode's mean",
        "All of a state's returns go into one average, whichever episode they are from.",
        _mean_of_episode_means,
    ),
    _average(
        "old-value-not-subtracted",
        "The update adds G/N",
        "The running mean is V + (G − V)/N. Without “− V”, V only piles up.",
        lambda s: (s.returns / np.arange(1, s.n + 1)).sum(),
    ),
    _average(
        "update-without-brackets",
        "The update has no brackets",
        "G − V/N divides only V. The running mean adds (G − V)/N.",
        lambda s: _stepped(s.returns * np.arange(1, s.n + 1), 1 / np.arange(1, s.n + 1)),
    ),
    _average(
        "halfway",
        "Each return averaged with V",
        "(V + G)/2 gives the latest return half of the weight, but all count equally in a mean.",
        lambda s: _constant_steps(s.returns, np.array([0.5]), s.returns[0])[0],
    ),
    _average(
        "divided-each-time",
        "Divided again at each update",
        "(V + G)/N treats the old mean as a sum. The running mean is V + (G − V)/N.",
        _divided_each_time,
    ),
    _average(
        "update-reversed",
        "The update has the wrong sign",
        "The running mean moves towards the return, by (G − V)/N, not by (V − G)/N.",
        lambda s: _stepped(s.returns, -1 / np.arange(1, s.n + 1)),
    ),
    _average(
        "step-by-episode-number",
        "The episode's number used for N",
        "In V + (G − V)/N, N is this state's count of returns, not the count of episodes.",
        lambda s: _stepped(s.returns, 1 / s.work.episodes.episode_of(s.steps)),
    ),
    _average(
        "step-by-all-visits",
        "The running mean counts every visit",
        "In V + (G − V)/N, N goes up at every visit, but should count only the returns used.",
        _stepped_by_all_visits,
    ),
    _step_size(
        "constant-step-size",
        "A constant step size",
        "V + α·(G − V) from V = 0 favours late returns and remembers the 0. The mean has α = 1/N.",
        lambda returns, sizes: _constant_steps(returns, sizes, 0),
    ),
    _step_size(
        "scaled-sum",
        "The update adds α·G",
        "Without “− V”, V is only the sum of the returns times α. The mean is V + (G − V)/N.",
        lambda returns, sizes: sizes * returns.sum(),
    ),
    _step_size(
        "constant-step-from-first",
        "A constant step size after the first return",
        "A fixed share of each new return favours late returns. The mean has α = 1/N.",
        lambda returns, sizes: _constant_steps(returns, sizes, returns[0]),
    ),
)

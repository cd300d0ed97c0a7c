"""The definitions in exact arithmetic, sharing no code with the package, and data for them."""

from collections import defaultdict
from fractions import Fraction

from hypothesis import strategies as st

STATES = st.sampled_from(["A", "a", "B", 1, "1", 1.0, True, None, (0, 1), "007", 7, -1])
REWARDS = st.integers(-9, 9) | st.floats(-1e3, 1e3)
EPISODES = st.lists(st.lists(st.tuples(STATES, REWARDS), max_size=9), max_size=7)
GAMMAS = st.sampled_from([0, 1, 0.5, 0.9]) | st.floats(1e-3, 1)

# Rao & Jelvis, Foundations of Reinforcement Learning with Applications in Finance, chapter 10.
FIVE = [
    [("A", 2), ("A", 6), ("B", 1), ("B", 2)],
    [("A", 3), ("B", 2), ("A", 4), ("B", 2), ("B", 0)],
    [("B", 3), ("B", 6), ("A", 1), ("B", 1)],
    [("A", 0), ("B", 2), ("A", 4), ("B", 4), ("B", 2), ("B", 3)],
    [("B", 8), ("B", 2)],
]
CLASSIC = [[("A", 3), ("A", 2), ("B", -4), ("A", 4), ("B", -3)], [("B", -2), ("A", 3), ("B", -3)]]
EXAMPLE_6_4 = [[("A", 0), ("B", 0)]] + [[("B", 1)]] * 6 + [[("B", 0)]]


def discounted_sum(steps, gamma):
    return sum(Fraction(gamma) ** i * Fraction(reward) for i, (_, reward) in enumerate(steps))


def samples(episodes, gamma, visits="first"):
    found = defaultdict(list)
    for episode in episodes:
        states = [str(state) for state, _ in episode]
        for k, state in enumerate(states):
            if visits == "every" or states.index(state) == k:
                found[state].append(discounted_sum(episode[k:], gamma))
    return found


def values(episodes, gamma, visits="first"):
    return {s: float(sum(g) / len(g)) for s, g in samples(episodes, gamma, visits).items()}


def completed(episodes, cut_off, gamma, visits="first", seen=None):
    """V(s) = mean(G_f − w·R_T + w·V(S_T)) by elimination, or None if that has no one answer.

    Only the first `seen` steps' returns are averaged.
    """
    rows = defaultdict(lambda: defaultdict(Fraction))
    step = 0
    for episode, is_cut in zip(episodes, cut_off, strict=True):
        states = [str(state) for state, _ in episode]
        for k, state in enumerate(states):
            step += 1
            if (visits == "every" or states.index(state) == k) and (seen is None or step <= seen):
                w = Fraction(gamma) ** (len(episode) - 1 - k) if is_cut else 0
                rows[state][state] += 1
                rows[state][states[-1]] -= w
                rows[state][None] += discounted_sum(episode[k:], gamma) - w * episode[-1][1]
    if any(size and state not in [*rows, None] for r in rows.values() for state, size in r.items()):
        return None
    for state, pivot in rows.items():
        if not pivot[state]:
            return None
        for row in rows.values():
            if row is not pivot:
                factor = row[state] / pivot[state]
                for column, size in pivot.items():
                    row[column] -= factor * size
    return {state: float(row[None] / row[state]) for state, row in rows.items()}

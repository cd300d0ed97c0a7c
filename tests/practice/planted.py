"""Bugs planted in the source of three plain programs, which share no code with the package."""

from collections import defaultdict

BACKWARD = """
def program(episodes, gamma):
    total, N, V = defaultdict(float), defaultdict(int), defaultdict(float)
    G = 0; seen = set()
    for number, episode in enumerate(episodes, 1):
        states = [state for state, _ in episode]
        rewards = [reward for _, reward in episode]
        G = 0.0
        seen.clear()
        for t in reversed(range(len(episode))):
            s = states[t]
            G = rewards[t] + gamma * G
            if s not in states[:t]:
                seen.add(s)
                N[s] += 1
                total[s] += G
                V[s] = total[s] / N[s]
    return dict(V)
"""
FORWARD = """
def program(episodes, gamma):
    returns = defaultdict(list)
    seen = set()
    for episode in episodes:
        seen.clear()
        for i, (s, r) in enumerate(episode):
            if s in seen:
                continue
            seen.add(s)
            G = sum(gamma ** (j - i) * episode[j][1] for j in range(i, len(episode)))
            returns[s].append(G)
    return {s: sum(g) / len(g) for s, g in returns.items()}
"""
TWO_PASS = """
def program(episodes, gamma):
    V, N = defaultdict(float), defaultdict(int)
    for episode in episodes:
        G, gains = 0, []
        for _, r in reversed(episode):
            G = r + gamma * G
            gains.append(G)
        gains.reverse()
        states = [s for s, _ in episode]
        for s in set(states):
            G = gains[states.index(s)]
            N[s] += 1
            V[s] += (G - V[s]) / N[s]
    return dict(V)
"""

_LOOP, _TEST = "reversed(range(len(episode)))", "s not in states[:t]"
_STEP, _MEAN = "rewards[t] + gamma * G", "total[s] / N[s]"

# For each line of the backward program: the name that is due, and what the line becomes.
LINES = {
    "enumerate(episodes, 1)": {
        "first-episode-only": "enumerate(episodes[:1], 1)",
        "last-episode-only": "enumerate(episodes[-1:], 1)",
        "first-episode-skipped": "enumerate(episodes[1:], 2)",
        "last-episode-skipped": "enumerate(episodes[:-1], 1)",
    },
    _LOOP: {
        "first-step-skipped": "range(len(episode) - 1, 0, -1)",
        "last-step-skipped": "reversed(range(len(episode) - 1))",
        "past-rewards": "range(len(episode))",
    },
    "G = 0.0": {
        "return-not-reset": "pass",
        "return-starts-at-one": "G = 1",
        "last-reward-twice": "G = rewards[-1]",
    },
    _STEP: {
        "previous-reward": "rewards[t - 1] + gamma * G",
        "reward-on-arrival": "([0] + rewards)[t] + gamma * G",
        "own-reward-skipped": "(rewards + [0])[t + 1] + gamma * G",
        "rewards-reversed": "rewards[-1 - t] + gamma * G",
        "signs-dropped": "abs(rewards[t]) + gamma * G",
        "rewards-subtracted": "gamma * G - rewards[t]",
        "whole-number-rewards": "int(rewards[t]) + gamma * G",
        "no-discount": "rewards[t] + G",
        "first-reward-discounted": "gamma * (rewards[t] + G)",
        "power-one-short": "rewards[t] / gamma + gamma * G",
        "gamma-added": "rewards[t] + gamma + G",
        "discount-on-reward": "gamma * rewards[t] + G",
        "return-added-to-itself": "G + rewards[t] + gamma * G",
        "discounted-twice": "rewards[t] + gamma**2 * G",
        "one-minus-gamma": "rewards[t] + (1 - gamma) * G",
        "later-return-subtracted": "rewards[t] - gamma * G",
        "divided-by-gamma": "rewards[t] + G / gamma",
        "reward-blended": "(1 - gamma) * rewards[t] + gamma * G",
        "other-gamma": "rewards[t] + 0.99 * G",
        "discount-from-start": "G + gamma**t * rewards[t]",
        "discount-from-end": "G + gamma ** (len(episode) - 1 - t) * rewards[t]",
        "power-in-recurrence": "rewards[t] + gamma**t * G",
        "immediate-reward": "rewards[t]",
        "one-step-ahead": "rewards[t] + gamma * sum(rewards[t + 1 : t + 2])",
        "whole-number-returns": "int(rewards[t] + gamma * G)",
    },
    _TEST: {
        "last-visit": "s not in seen",
        "every-visit": "True",
        "start-state-only": "t == 0",
        "end-state-only": "not seen",
        "visit-test-one-short": "s not in states[:t - 1]",
        "visit-test-reversed-index": "s not in states[:len(states) - 1 - t]",
        "visit-test-inverted": "s in states[:t]",
        "visit-test-previous-only": "t == 0 or s != states[t - 1]",
        "visit-test-on-pairs": "episode[t] not in episode[:t]",
        "revisited-states-skipped": "states.count(s) == 1",
    },
    _MEAN: {
        "divided-by-all-episodes": "total[s] / len(episodes)",
        "count-starts-at-one": "total[s] / (N[s] + 1)",
        "count-one-short": "total[s] / max(N[s] - 1, 1)",
        "counted-twice": "total[s] / (2 * N[s])",
        "multiplied-by-count": "total[s] * N[s]",
        "means-added": "V[s] + total[s] / N[s]",
        "update-overwrites": "(G - V[s]) / N[s]",
        "never-divided": "total[s]",
        "overwritten": "G",
        "sum-overwritten": "G / N[s]",
        "floor-division": "total[s] // N[s]",
        "whole-number-values": "int(total[s] / N[s])",
        "divided-by-all-visits": "total[s] / sum(x == s for e in episodes for x, _ in e)",
        "divided-by-all-steps": "total[s] / sum(map(len, episodes))",
        "old-value-not-subtracted": "V[s] + G / N[s]",
        "divided-each-time": "(V[s] + G) / N[s]",
        "update-reversed": "V[s] + (V[s] - G) / N[s]",
        "step-by-episode-number": "V[s] + (G - V[s]) / number",
        "divided-by-episodes-so-far": "total[s] / number",
        "scaled-sum": "V[s] + 0.3 * G",
        "constant-step-size": "V[s] + 0.137 * (G - V[s])",
        "halfway": "(V[s] + G) / 2 if N[s] > 1 else G",
    },
}
_AVERAGE = "sum(g) / len(g)"
_FIRST = "gains[states.index(s)]"

BUGS = [
    *((name, BACKWARD, {old: new}) for old, bugs in LINES.items() for name, new in bugs.items()),
    (
        "book-index",
        BACKWARD,
        {_LOOP: "range(len(episode) - 2, -1, -1)", "rewards[t]": "rewards[t+1]"},
    ),
    ("next-state-credited", BACKWARD, {"_ in episode]": "_ in episode[1:]] + ['end']"}),
    ("last-state-not-updated", BACKWARD, {_TEST: _TEST + " and t < len(states) - 1"}),
    (
        "zero-rewards-skipped",
        BACKWARD,
        {"s = states[t]": "s = states[t]\n            if not rewards[t]: continue"},
    ),
    (
        "backward-loop-stopped-at-repeat",
        BACKWARD,
        {"if " + _TEST: "if s in seen: break\n            else"},
    ),
    ("power-multiplied", FORWARD, {"gamma ** ": "gamma * "}),
    (
        "return-not-reset-for-state",
        FORWARD,
        {"seen.clear()": "seen.clear(); G = 0", "G = sum": "G += sum"},
    ),
    ("state-as-reward", FORWARD, {"[j][1]": "[j][0]"}),
    ("own-reward-twice", FORWARD, {"G = sum": "G = r + sum"}),
    ("previous-return", TWO_PASS, {"index(s)": "index(s) - 1"}),
    ("sum-starts-at-one", FORWARD, {"sum(g)": "sum(g, 1)"}),
    ("first-step-dropped", FORWARD, {"in episodes:": "in [e[1:] for e in episodes]:"}),
    ("episode-reversed", FORWARD, {"in episodes:": "in [e[::-1] for e in episodes]:"}),
    ("episodes-joined", FORWARD, {"in episodes:": "in [sum(episodes, [])]:"}),
    ("seen-not-reset", FORWARD, {"seen.clear()": "pass"}),
    ("stopped-at-repeat", FORWARD, {"continue": "break"}),
    ("last-reward-dropped", FORWARD, {"len(episode))": "len(episode) - 1)"}),
    ("final-reward-only", FORWARD, {"range(i, len(episode))": "[len(episode) - 1]"}),
    ("discounted-once", FORWARD, {"(j - i)": "min(j - i, 1)"}),
    ("own-reward-repeated", FORWARD, {"episode[j][1]": "r"}),
    ("sum-from-start", FORWARD, {"(j - i)": "j", "range(i, len(episode))": "range(i + 1)"}),
    ("recorded-before-reward", FORWARD, {"range(i,": "range(i + 1,"}),
    ("return-per-step", FORWARD, {"append(G)": "append(G / len(episode[i:]))"}),
    ("returns-cut", FORWARD, {"append(G)": "append(int(G))"}),
    ("returns-rounded", FORWARD, {"append(G)": "append(round(G))"}),
    ("median", FORWARD, {_AVERAGE: "(sorted(g)[len(g) // 2] + sorted(g)[~(len(g) // 2)]) / 2"}),
    ("best-return", FORWARD, {_AVERAGE: "max(g)"}),
    ("first-return-lost", FORWARD, {_AVERAGE: "sum(g[1:]) / max(len(g) - 1, 1)"}),
    ("divided-by-states", FORWARD, {"len(g)": "len(returns)"}),
    ("shared-count", FORWARD, {"len(g)": "sum(map(len, returns.values()))"}),
    ("shared-list", FORWARD, {"defaultdict(list)": "defaultdict(lambda one=[]: one)"}),
    ("returns-not-reversed", TWO_PASS, {"gains.reverse()": "pass"}),
    ("whole-episode-return", TWO_PASS, {_FIRST: "gains[0]"}),
    ("first-return-repeated", TWO_PASS, {"set(states)": "states"}),
    (
        "step-by-all-visits",
        BACKWARD,
        {
            "s = states[t]": "s = states[t]; N[s] += 1",
            "    N[s] += 1": "    pass",
            _MEAN: "V[s] + (G - V[s]) / N[s]",
        },
    ),
]


def plant(source, changes):
    for old, new in changes.items():
        assert old in source
        source = source.replace(old, new)
    names = {"defaultdict": defaultdict}
    exec(source, names)
    return names["program"]


def homework(draw, states="ABC", episodes=5):
    rewards = [-4, -2, -1.5, -1, 0, 1, 2, 2.5, 3, 5, 7]
    return [
        [(draw.choice(states), draw.choice(rewards)) for _ in range(draw.randint(2, 7))]
        for _ in range(episodes)
    ]

"""First-visit prediction as it is usually written."""

import csv
from collections import defaultdict


def plain_loop(episodes, gamma, history=None):
    sums, counts = defaultdict(float), defaultdict(int)
    for number, episode in enumerate(episodes, 1):
        returns, later = [0.0] * len(episode), 0.0
        for k in range(len(episode) - 1, -1, -1):
            later = returns[k] = episode[k][1] + gamma * later
        seen = set()
        for k, (state, _) in enumerate(episode):
            if state not in seen:
                seen.add(state)
                sums[state] += returns[k]
                counts[state] += 1
        if history is not None:
            history += [(number, state, sums[state] / counts[state]) for state in seen]
    return {state: sums[state] / counts[state] for state in sums}


def read_csv(lines):
    episodes, rows = defaultdict(list), csv.reader(lines)
    next(rows)
    for episode, state, reward in rows:
        episodes[episode].append((state, float(reward)))
    return list(episodes.values())

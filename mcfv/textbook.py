"""First-visit Monte Carlo prediction as the plain loop. `mcfv.estimate` does the same, faster."""

from collections import defaultdict

Episode = list[tuple[str, float]]


def first_visit(episodes: list[Episode], gamma: float) -> dict[str, float]:
    returns = defaultdict(list)
    for episode in episodes:
        G = [0.0] * (len(episode) + 1)
        for k in reversed(range(len(episode))):
            state, reward = episode[k]
            G[k] = reward + gamma * G[k + 1]
        seen = set()
        for k, (state, _) in enumerate(episode):
            if state not in seen:
                seen.add(state)
                returns[state].append(G[k])
    return {s: sum(g) / len(g) for s, g in returns.items()}

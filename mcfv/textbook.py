"""First-visit Monte Carlo prediction as the plain loop. `mcfv.estimate` does the same, faster."""


def first_visit(episodes: list[list[tuple[object, float]]], gamma: float) -> dict[object, float]:
    """Each state's value, from lists of (state, reward) pairs."""
    returns: dict[object, list[float]] = {}
    for episode in episodes:
        G = [0.0] * (len(episode) + 1)
        for k in reversed(range(len(episode))):
            state, reward = episode[k]
            G[k] = reward + gamma * G[k + 1]
        seen = set()
        for k, (state, _) in enumerate(episode):
            if state not in seen:
                seen.add(state)
                returns.setdefault(state, []).append(G[k])
    return {s: sum(g) / len(g) for s, g in returns.items()}

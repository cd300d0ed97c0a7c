"""Each mistake as the loop that a learner would write, independent of the package."""

from collections import defaultdict


def total(rewards, gamma):
    return sum(gamma**i * reward for i, reward in enumerate(rewards))


def plain(name, episodes, gamma):
    samples = defaultdict(list)
    carried = 0
    for episode in episodes:
        states, rewards = zip(*episode, strict=True)
        lasts = sorted({state: k for k, state in enumerate(states)}.values())
        for state in dict.fromkeys(states):
            visits = [k for k, other in enumerate(states) if other == state]
            f, last = visits[0], visits[-1]
            right = total(rewards[f:], gamma)
            samples[state] += {
                "last-visit": [total(rewards[last:], gamma)],
                "skipped-repeat-rewards": [total([rewards[k] for k in lasts if k >= last], gamma)],
                "every-visit": [total(rewards[k:], gamma) for k in visits],
                "own-reward-skipped": [total(rewards[f + 1 :], gamma)],
                "no-discount": [sum(rewards[f:])],
                "discount-from-start": [gamma**f * right],
                "first-reward-discounted": [gamma * right],
                "last-reward-dropped": [total(rewards[f:-1], gamma)],
                "past-rewards": [total(rewards[f::-1], gamma)],
                "start-state-only": [right] if f == 0 else [],
                "return-not-reset": [total([*rewards[f:], carried], gamma)],
                "seen-not-reset": [] if samples[state] else [right],
                "whole-episode-return": [total(rewards, gamma)],
                "immediate-reward": [rewards[f]],
            }.get(name, [right])
        carried = total([*rewards, carried], gamma)

    def divisor(returns):
        wrong = {"divided-by-all-episodes": len(episodes), "count-starts-at-one": len(returns) + 1}
        return wrong.get(name, len(returns))

    return {state: sum(returns) / divisor(returns) for state, returns in samples.items() if returns}

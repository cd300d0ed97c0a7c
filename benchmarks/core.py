"""The estimator and the sampler, against the loop, pandas, Polars and Gymnasium."""

import warnings

import gymnasium
import numpy as np
import pandas as pd
import polars as pl

import mcfv
from benchmarks.common import GAMMA, SHAPES, best, make_episodes, report, same
from benchmarks.plain.loop import plain_loop


def with_pandas(frame):
    power = GAMMA ** frame["k"]
    returns = (frame["reward"] * power)[::-1].groupby(frame["episode"][::-1]).cumsum() / power
    first = frame.assign(g=returns).drop_duplicates(["episode", "state"])
    return first.groupby("state")["g"].mean().to_dict()


def with_polars(frame):
    power = GAMMA ** pl.col("k")
    returns = (pl.col("reward") * power).cum_sum(reverse=True).over("episode") / power
    first = frame.lazy().with_columns(g=returns).unique(["episode", "state"], keep="first")
    return dict(first.group_by("state").agg(pl.col("g").mean()).collect().iter_rows())


def one_shape(shape, pairs):
    loop, expected = best(lambda: plain_loop(pairs, GAMMA))
    episodes = mcfv.Episodes.from_pairs(pairs)
    mcfv.estimate(episodes, 0.5)
    ours, values = best(lambda: mcfv.estimate(episodes, GAMMA).values, 20)
    assert same(values, expected)
    report(f"new γ, {shape}: the loop", ours, loop, 10 if shape == "long" else 20)

    rows = [(i, k, *step) for i, episode in enumerate(pairs) for k, step in enumerate(episode)]
    frame = pd.DataFrame(rows, columns=["episode", "k", "state", "reward"])
    polars_frame = pl.from_pandas(frame)
    with warnings.catch_warnings(action="ignore"):
        idioms = {
            "pandas": best(lambda: with_pandas(frame)),
            "Polars": best(lambda: with_polars(polars_frame)),
        }
    right = {name: seconds for name, (seconds, found) in idioms.items() if same(values, found)}
    if right:
        name = min(right, key=right.get)
        report(f"new γ, {shape}: {name}, the faster idiom", ours, right[name], 4)
    else:
        print(f"new γ, {shape}: both group-by idioms give wrong values")

    ours, values = best(lambda: mcfv.first_visit_mc_prediction(pairs, GAMMA))
    assert same(values, expected, 1e-6)
    report(f"Python lists, {shape}: the loop", ours, loop, None if shape == "long" else 1.5)


def step_blackjack(n):
    game, episodes = gymnasium.make("Blackjack-v1", sab=False, natural=False), []
    game.reset(seed=0)
    for _ in range(n):
        (state, _), done, steps = game.reset(), False, []
        while not done:
            following, reward, done, _, _ = game.step(int(state[0] < 20))
            steps += [((*state[:2], bool(state[2])), reward)] * (state[0] >= 12)
            state = following
        episodes.append(steps)
    return episodes


def main():
    for shape, size in SHAPES.items():
        one_shape(shape, make_episodes(*size))
    small = make_episodes(5, 5, 4, steps=20)
    seconds, _ = best(lambda: mcfv.first_visit_mc_prediction(small, GAMMA), 100)
    report("Python lists, 20 steps: a limit of 1 ms", seconds, 1e-3, 1)

    ours, sampled = best(lambda: mcfv.WORLDS["blackjack"].sample(500_000))
    theirs, stepped = best(lambda: step_blackjack(500_000), 1)
    a, b = (mcfv.estimate(episodes, 1).table() for episodes in (sampled, stepped))
    errors = np.hypot(a["standard_error"], b["standard_error"])
    assert (abs(a["value"] - b["value"]) < 4.5 * errors).all()
    report("500,000 blackjack episodes: Gymnasium", ours, theirs, 50)
    loop, expected = best(lambda: plain_loop(stepped, 1))
    ours, values = best(lambda: mcfv.first_visit_mc_prediction(stepped, 1))
    assert same(values, expected, 1e-6)
    report("Python lists, those episodes' tuple states: the loop", ours, loop)

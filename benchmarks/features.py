"""Learn, checking, worlds, averaged runs, cut-off episodes, data in memory and downloads.

Each is timed on a small and a large input, through whichever of the page, the command and Python
offer it.
"""

import asyncio
import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import mcfv
from benchmarks.common import MCFV, PROGRAMS, as_csv, best, make_episodes, serving
from benchmarks.plain.loop import plain_loop
from benchmarks.visitor import Visitor
from mcfv.arithmetic import DEFAULT_NOTATION
from mcfv.charts.chain import chain_svg
from mcfv.charts.convergence import convergence
from mcfv.charts.grid import grid_of
from mcfv.charts.heatmap import heat_maps
from mcfv.charts.palette import first_states
from mcfv.charts.pictures import picture
from mcfv.experiments import BOOK_STEP_SIZES, average_errors, most_runs
from mcfv.practice.sheets import MAX_PROBLEMS, level_handout
from mcfv.ui.state.learn import LESSONS

GAMMA = 0.85


def seconds(job, *args, **more):
    return best(partial(job, *args, **more), 1)[0]


def command(data, name, *args):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "log.csv").write_bytes(data)
        line = [PROGRAMS / "mcfv", name, Path(folder, "log.csv"), f"--gamma={GAMMA}", *args]
        took, done = best(lambda: subprocess.run(line, capture_output=True), 1)
    assert done.stdout
    return took


def with_two_mistakes(episodes, gamma):
    """Every visit counts, and each return is discounted once too often."""
    values = mcfv.estimate(episodes, gamma, "every").values
    return {state: gamma * value for state, value in values.items()}


def world_table(states):
    draw, rows = random.Random(states), ["start, s0, 1"]
    for state in range(states):
        for target in draw.sample(range(states), 3):
            rows.append(f"s{state}, s{target}, 0.32, {draw.randint(-3, 3)}")
        rows.append(f"s{state}, end, 0.04, 1")
    return "\n".join(rows)


async def learn(address, large):
    if large:
        return {}
    times = {}
    for lesson in range(1, LESSONS + 1):
        async with Visitor(address, f"lesson={lesson}", "learn") as visitor:
            times[f"Learn, step {lesson}: page"] = visitor.first_run
    return times


async def checking(address, large):
    pairs = make_episodes(3, 40, 30, 1_000_000) if large else make_episodes(3, 7, 4, 25)
    episodes, data = mcfv.Episodes.from_pairs(pairs), as_csv(pairs)
    wrong = with_two_mistakes(episodes, GAMMA)
    answer = ", ".join(f"V({state}) = {value:.4f}" for state, value in wrong.items())
    took, verdict = best(lambda: mcfv.diagnose(episodes, GAMMA, answer), 1)
    assert verdict.mistakes
    async with Visitor(address, f"source=upload&gamma={GAMMA}", "practice") as visitor:
        await visitor.upload(data)
        on_page = await visitor.type(answer)
    times = {
        "A pair of mistakes: page": on_page,
        "A pair of mistakes: command": command(data, "check", "--answer", answer),
        "A pair of mistakes: Python": took,
    }
    if not large:
        times["check_function, right"] = seconds(mcfv.check_function, plain_loop)
        times["check_function, wrong"] = seconds(mcfv.check_function, with_two_mistakes)
    return times


async def own_world(address, large):
    text = world_table(500 if large else 5)

    def in_python():
        world = mcfv.World.parse(text)
        return mcfv.estimate(world.sample(1000), GAMMA).values - world.true_values(GAMMA)

    async with Visitor(address, "world=own&n=1000") as visitor:
        return {
            "Own world: page": await visitor.type(text),
            "Own world: page, new γ": await visitor.set_gamma(GAMMA),
            "Own world: Python": seconds(in_python),
        }


async def averaged_runs(address, large):
    name, n = ("gridworld", 300) if large else ("random-walk", 100)
    world = mcfv.WORLDS[name]
    runs = min(most_runs(world, n), 1000) if large else 100
    async with Visitor(address, f"world={name}&n={n}&view=runs&runs={runs}", "compare") as visitor:
        assert "vega_lite_chart" in visitor.elements
    took = seconds(average_errors, world, 1, BOOK_STEP_SIZES, 0, n, runs, 0)
    return {"Averaged runs: page": visitor.first_run, "Averaged runs: Python": took}


async def completed_values(address, large):
    """Episodes of 40 steps, a ninth of them, count as cut off."""
    pairs = make_episodes(32, 40, 100_000, 1_000_000) if large else make_episodes(32, 40, 9, 2000)
    data = as_csv(pairs)
    episodes = mcfv.parse(data.decode(), time_limit=40)
    took, table = best(lambda: mcfv.estimate(episodes, GAMMA).table(), 1)
    assert "completed" in table
    async with Visitor(address, "source=upload&time_limit=40") as visitor:
        return {
            "Completed values: upload to page": await visitor.upload(data),
            "Completed values: page, new γ": await visitor.set_gamma(GAMMA),
            "Completed values: command": command(
                data, "estimate", "--time-limit=40", "--format=csv"
            ),
            "Completed values: Python": took,
        }


async def in_memory(address, large):
    pairs = make_episodes(4, 70, 300, 1_000_000 if large else 200)
    rows = [(i, *step) for i, episode in enumerate(pairs) for step in episode]
    frame = pd.DataFrame(rows, columns=["episode", "state", "reward"])
    forms = {
        "a DataFrame": frame,
        "a dict of arrays": {name: frame[name].to_numpy() for name in frame},
        "lists of triples": [[(s, "left", r) for s, r in episode] for episode in pairs],
        "lists of dicts": [[{"state": s, "reward": r} for s, r in episode] for episode in pairs],
    }
    return {f"Values from {name}": seconds(mcfv.estimate, data) for name, data in forms.items()}


async def downloads(address, large):
    """The pictures and handouts. The section `rest` has the tables."""
    world = mcfv.WORLDS["blackjack" if large else "gridworld"]
    episodes = world.sample(500_000 if large else 20)
    result = mcfv.estimate(episodes, GAMMA)
    grid = grid_of(episodes.labels, episodes.state_fields, world.layout)
    figures = {
        "Chart": convergence(result, first_states(episodes), 1),
        "Map": heat_maps(grid, result.table(), 1),
    }
    times = {
        f"{name} as {kind.upper()}": seconds(picture, figure, kind, "Values", "")
        for name, figure in figures.items()
        for kind in ("svg", "png")
    }
    one = mcfv.estimate(make_episodes(100_000, 100_000, 50, 1) if large else episodes, GAMMA)
    times["Episode as SVG"] = seconds(chain_svg, one, 1, DEFAULT_NOTATION)
    times["Handout"] = seconds(level_handout, 5, MAX_PROBLEMS if large else 1, 1)
    return times


async def measure():
    groups = learn, checking, own_world, averaged_runs, completed_values, in_memory, downloads
    columns = {"small": {}, "large": {}}
    with serving(MCFV) as (address, _):
        async with Visitor(address, ""):  # so that no row pays for the imports
            pass
        for size, times in columns.items():
            for group in groups:
                times |= await group(address, size == "large")
    print(pd.DataFrame(columns).to_string(float_format="{:.2f} s".format, na_rep="", col_space=10))


def main():
    asyncio.run(measure())

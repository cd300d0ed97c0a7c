"""Many visitors on one server: how long they wait, and whether their memory comes back."""

import asyncio
import json
import random

import numpy as np
import psutil

from benchmarks.common import MCFV, PLAIN, SHAPES, as_csv, make_episodes, report, serving
from benchmarks.hall import change_now_and_then
from benchmarks.visitor import Visitor

VISITORS, SECONDS = 60, 30
TIME_UP = 120 + 45  # Streamlit's wait for a visitor to come back, then two of our sweeps


async def student(address, seed, seated):
    """Upload 1,000 steps of one's own, then keep moving γ. Returns the waits."""
    episodes = make_episodes(2, 8, 6, 1000, seed)
    await asyncio.sleep(seed / 10)
    async with Visitor(address) as visitor:
        await visitor.upload(as_csv(episodes))
        await seated.wait()
        return await change_now_and_then(visitor, episodes, random.Random(seed), SECONDS)


async def slow_rerun(command):
    with serving(command) as (address, _):
        seated = asyncio.Barrier(VISITORS)
        waits = await asyncio.gather(*(student(address, i, seated) for i in range(VISITORS)))
    return np.percentile(np.concatenate(waits), 95)


def lesson():
    ours, plain = (asyncio.run(slow_rerun(command)) for command in (MCFV, PLAIN))
    report(f"{VISITORS} visitors, 95th-percentile rerun: the plain app", ours, plain, 10)


async def longest_wait():
    """How long one visitor waits while another does something heavy."""
    pairs = make_episodes(5, 90, 60, 4_900_000)
    arrows = "\n".join(" -> ".join(f"s{s} {r:+}" for s, r in episode) for episode in pairs)
    jobs = {
        "5 million steps of CSV, then TD(0)": ("compare", as_csv(pairs)),
        "5 million steps of JSON": ("", json.dumps(pairs).encode()),
        "5 million steps of arrows": ("", arrows.encode()),
        "3 million distinct states": ("", as_csv(make_episodes(5, 90, 10**9, 3_000_000))),
    }
    del pairs
    with serving(MCFV) as (address, _):
        for name, (page, data) in jobs.items():
            heavy = Visitor(address, "source=upload&view=methods", page)
            async with heavy, Visitor(address, "") as other:
                job, waits = asyncio.create_task(heavy.upload(data)), []
                while not job.done():
                    waits.append(await other.rerun())
                    await asyncio.sleep(0.1)
                assert "vega_lite_chart" in heavy.elements
                print(f"{name}: {job.result():.1f} s; another visitor waits {max(waits):.2f} s")


def neighbour():
    asyncio.run(longest_wait())


async def come_and_go(address, episodes):
    async with Visitor(address) as visitor:
        await visitor.upload(as_csv(episodes))
        assert "vega_lite_chart" in visitor.elements


async def warmed_up(address, process):
    """Use the server once, and give a function for its size in MB."""
    await come_and_go(address, make_episodes(*SHAPES["medium"], 1000))
    return lambda: psutil.Process(process.pid).memory_info().rss / 1e6


async def measure_memory():
    for shape, size in SHAPES.items():
        with serving(MCFV) as (address, process):
            used = await warmed_up(address, process)
            before = used()
            async with Visitor(address) as visitor:
                await visitor.upload(as_csv(make_episodes(*size)))
                await visitor.set_gamma(0.5)
                at_once = used() - before
                await asyncio.sleep(25)
                added = f"{at_once:.0f} MB at once, {used() - before:.0f} MB after a sweep"
                print(f"a million steps, {shape}, add {added} (target 150)", flush=True)
    with serving(MCFV) as (address, process):
        used = await warmed_up(address, process)
        sizes = [used()]
        for seed in range(200):
            await come_and_go(address, make_episodes(*SHAPES["medium"], 100_000, seed))
            sizes.append(used())
        await asyncio.sleep(TIME_UP)
        print(
            f"200 visitors with 100,000 steps each: {sizes[0]:.0f} MB before, "
            f"{max(sizes):.0f} MB at most, {used():.0f} MB once their time is up"
        )


def memory():
    asyncio.run(measure_memory())

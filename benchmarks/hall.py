"""A lecture hall on one server: 300 visitors who change γ, and then ten of them who drag it."""

import asyncio
import random
import time

import numpy as np
import psutil

import mcfv
from benchmarks.common import MCFV, as_csv, make_episodes, same, serving
from benchmarks.plain.loop import plain_loop
from benchmarks.visitor import Visitor
from mcfv.ui.state.samples import SAMPLES

VISITORS, SECONDS, EVERY = 300, 20, 5
TARGETS = {0: 0.5, 10: 1.0}
"""By the number who drag, the limit in seconds on the 95th-percentile wait."""
FRAME = 1 / 30
"""No browser that drags asks more often than this."""
SAMPLE = list(mcfv.parse(next(iter(SAMPLES.values())).text))


async def change_now_and_then(visitor, episodes, draw, seconds):
    """The waits, each from when the change was due. Every answer is checked."""
    start, waits = time.monotonic(), []
    for due in start + np.arange(draw.uniform(0, EVERY), seconds, EVERY):
        if time.monotonic() > start + seconds:
            break
        await asyncio.sleep(due - time.monotonic())
        gamma = draw.randrange(101) / 100
        await visitor.set_gamma(gamma)
        waits.append(time.monotonic() - due)
        assert same(visitor.values, plain_loop(episodes, gamma), 0.00501)
    return waits


async def keep_dragging(visitor, draw):
    """The waits of a hand that never stops."""
    stop, waits = time.monotonic() + SECONDS, []
    while time.monotonic() < stop:
        waits.append(await visitor.set_gamma(draw.randrange(101) / 100, held=True))
        await asyncio.sleep(FRAME - waits[-1])
    return waits


async def seat(address, number, uploads):
    """A visitor, and the episodes on their page."""
    if not uploads:
        return await Visitor(address, "").arrive(), SAMPLE
    visitor, episodes = await Visitor(address).arrive(), make_episodes(2, 8, 6, 1000, number)
    await visitor.upload(as_csv(episodes))
    return visitor, episodes


async def lecture(what, uploads):
    draw = random.Random(0)
    with serving(MCFV) as (address, process):
        server = psutil.Process(process.pid)
        seats = [await seat(address, number, uploads) for number in range(VISITORS)]
        for dragging, target in TARGETS.items():
            jobs = [keep_dragging(visitor, draw) for visitor, _ in seats[:dragging]]
            jobs += [change_now_and_then(*one, draw, SECONDS) for one in seats[dragging:]]
            server.cpu_percent()
            waits = await asyncio.gather(*jobs)
            median, slow = np.percentile(np.concatenate(waits[dragging:]), [50, 95])
            missed = "" if slow < target else " MISSED"
            line = (
                f"{VISITORS} visitors, {what}, {dragging} dragging: median {median:.2f} s, "
                f"95th percentile {slow:.2f} s  target {target} s{missed}"
                f"; server at {server.cpu_percent():.0f}% of a core"
            )
            if dragging:
                drags = np.concatenate(waits[:dragging])
                line += f"; a drag gets {len(drags) / dragging / SECONDS:.1f} answers a second"
            print(line, flush=True)
        await asyncio.gather(*(visitor.socket.close() for visitor, _ in seats))


def main():
    asyncio.run(lecture("the default sample", uploads=False))
    asyncio.run(lecture("1,000 steps of their own", uploads=True))

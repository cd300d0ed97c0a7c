"""Data, timing and servers for the benchmarks."""

import random
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import numpy as np

GAMMA = 0.9
# The fewest and most steps in an episode, and the number of states.
SHAPES = {"short": (1, 3, 200), "medium": (20, 20, 25), "long": (100_000, 100_000, 1_000)}

PROGRAMS = Path(sys.executable).parent
MCFV = [PROGRAMS / "mcfv", "--no-browser", "--port"]
# Streamlit's defaults, but for those that would reach beyond this machine.
PLAIN = [
    *[PROGRAMS / "streamlit", "run", Path(__file__).parent / "plain" / "app.py"],
    *["--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"],
    "--server.port",
]


def make_episodes(fewest, most, states, steps=1_000_000, seed=0):
    draw, episodes = random.Random(seed), []
    while steps > 0:
        length = draw.randint(fewest, most)
        episodes.append([(draw.randrange(states), draw.randint(-8, 8) / 4) for _ in range(length)])
        steps -= length
    return episodes


def as_csv(episodes):
    rows = (f"{i},{s},{r}\n" for i, episode in enumerate(episodes, 1) for s, r in episode)
    return ("episode,state,reward\n" + "".join(rows)).encode()


def best(job, repeats=5):
    """The shortest time that the job takes, and its result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def same(ours, theirs, tolerance=1e-9):
    theirs = {str(state): value for state, value in dict(theirs).items()}
    return set(ours.keys()) == set(theirs) and np.allclose(
        [ours[state] for state in theirs], list(theirs.values()), rtol=0, atol=tolerance
    )


def report(what, ours, theirs, target=None, unit="ms"):
    scale = {"ms": 1e3, "MB": 1e-6}[unit]
    line = (
        f"{what:58}{ours * scale:9,.1f} {unit} against{theirs * scale:9,.1f}{theirs / ours:8.2f}×"
    )
    verdict = f"  target {target}×{'' if theirs / ours >= target else ' MISSED'}" if target else ""
    print(line + verdict, flush=True)


@contextmanager
def serving(command, cwd="/"):
    """Run a server on a free loopback port. Gives its address and process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, str(port)], cwd=cwd, **quiet) as process:
        try:
            for _ in range(1000):
                with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/_stcore/health"):
                    break
                time.sleep(0.03)
            yield f"127.0.0.1:{port}", process
        finally:
            process.kill()

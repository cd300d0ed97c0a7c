"""Figures as files for slides, and the names of downloads."""

import json
import subprocess
import sys
import threading
from pathlib import Path
from typing import Literal

from mcfv.arithmetic import exact
from mcfv.charts.figure import Figure
from mcfv.charts.standalone import Panels, standalone
from mcfv.episodes import count
from mcfv.estimation import Estimate

_ONE_AT_A_TIME = threading.Lock()
"""So that a class that exports together needs the memory of one."""
_MOST_SECONDS = 60


def picture(
    figure: Figure | Panels, kind: Literal["svg", "png"], title: str, subtitle: str = ""
) -> bytes:
    """A chart, or all the panels of a map, dark on white and without the cursor."""
    panels = [("", figure)] if isinstance(figure, Figure) else figure
    spec = json.dumps(standalone(panels, title, subtitle, still=True)).encode()
    command = [sys.executable, "-P", str(Path(__file__).with_name("render.py")), kind]
    with _ONE_AT_A_TIME:
        return subprocess.check_output(command, input=spec, timeout=_MOST_SECONDS)


def title_of(result: Estimate, method: str = "") -> str:
    """Such as "First-visit Monte Carlo, γ = 0.9"."""
    method = method or f"{result.visits.capitalize()}-visit Monte Carlo"
    return f"{method}, γ = {exact(result.gamma)}"


def coverage(result: Estimate) -> str:
    """Which episodes the values cover, such as "From 40 episodes"."""
    episodes = result.episodes
    if result.seen == episodes.n_steps:
        cut_off = int(episodes.cut_off.sum())
        bias = f", of which {cut_off:,} cut off, so the values are biased" if cut_off else ""
        return f"From {count(len(episodes), 'episode')}{bias}"
    whole = int(episodes.episode_of(result.seen)) - 1
    part = " and part of the next" if result.seen > episodes.offsets[whole] else ""
    return f"From the first {whole:,} of {count(len(episodes), 'episode')}{part}"


def file_name(what: str, gamma: float, visits: str, extension: str) -> str:
    """Such as "values_gamma-0.9_first-visit.csv". `visits` may be "first-and-every"."""
    return f"{what}_gamma-{exact(gamma)}_{visits}-visit.{extension}"

"""First-visit Monte Carlo prediction: read episodes, estimate state values, check answers.

To see how the method works, read `textbook`, which is the plain loop. Then read `episodes`,
`returns`, `visits` and `estimation`, which give the same values quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mcfv import textbook
    from mcfv.charts.notebook import heat_map, plot
    from mcfv.episodes import EpisodeError, Episodes
    from mcfv.estimation import estimate
    from mcfv.exercise import first_visit_mc_prediction, initial_encounter_values
    from mcfv.practice import check_function, diagnose
    from mcfv.reading import parse, read
    from mcfv.worlds import WORLDS, World

# Names load on first use, so that `mcfv --help` need not wait for pandas and SciPy.
_HOMES = {
    "WORLDS": "worlds",
    "EpisodeError": "episodes",
    "Episodes": "episodes",
    "World": "worlds",
    "check_function": "practice",
    "diagnose": "practice",
    "estimate": "estimation",
    "first_visit_mc_prediction": "exercise",
    "heat_map": "charts.notebook",
    "initial_encounter_values": "exercise",
    "parse": "reading",
    "plot": "charts.notebook",
    "read": "reading",
}
__all__ = [
    "WORLDS",
    "EpisodeError",
    "Episodes",
    "World",
    "check_function",
    "diagnose",
    "estimate",
    "first_visit_mc_prediction",
    "heat_map",
    "initial_encounter_values",
    "parse",
    "plot",
    "read",
    "textbook",
]


def __getattr__(name: str) -> object:
    if name == "textbook":
        return import_module("mcfv.textbook")
    if name not in _HOMES:
        raise AttributeError(f"module 'mcfv' has no attribute {name!r}")
    return getattr(import_module(f"mcfv.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

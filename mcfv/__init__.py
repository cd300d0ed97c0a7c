"""First-visit Monte Carlo prediction: read episodes, estimate state values, check answers."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mcfv import textbook
    from mcfv.episodes import EpisodeError, Episodes
    from mcfv.estimation import estimate
    from mcfv.exercise import first_visit_mc_prediction, initial_encounter_values
    from mcfv.practice import diagnose
    from mcfv.reading import parse, read
    from mcfv.worlds import WORLDS

# Names load on first use, so that `mcfv --help` need not wait for pandas and SciPy.
_HOMES = {
    "WORLDS": "worlds",
    "EpisodeError": "episodes",
    "Episodes": "episodes",
    "World": "worlds",
    "check_function": "practice",
    "heat_map": "charts.notebook",
    "plot": "charts.notebook",
    "diagnose": "practice",
    "estimate": "estimation",
    "first_visit_mc_prediction": "exercise",
    "initial_encounter_values": "exercise",
    "parse": "reading",
    "read": "reading",
}
__all__ = [
    "WORLDS",
    "EpisodeError",
    "Episodes",
    "diagnose",
    "estimate",
    "first_visit_mc_prediction",
    "initial_encounter_values",
    "parse",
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

"""Everything that a visitor has chosen. Widgets and the address bar both mirror it."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import streamlit as st

from mcfv.charts.comparisons import Measure
from mcfv.estimation import DEFAULT_GAMMA
from mcfv.practice import Task
from mcfv.reading import Options
from mcfv.ui.state.samples import SAMPLES

Source: TypeAlias = Literal["sample", "paste", "upload", "world"]
MOST_LINES = 12
MOST_RUN_EPISODES = 1_000
MOST_REPEATS = 20_000


@dataclass
class Place:
    """Choices that belong to one set of episodes. Each source has its own."""

    options: Options = field(default_factory=Options)
    episode: int = 1
    step: int = 0
    move: int = 0
    states: list[str] = field(default_factory=list)
    focus: str | None = None
    identity: Hashable = None
    """Changes when the source holds other episodes, but not when they are edited or extended."""
    suggested_gamma: float | None = None
    gamma_on_leaving: float | None = None


@dataclass
class View:
    source: Source = "sample"
    sample: str = next(iter(SAMPLES))
    text: str = ""
    world: str = "random-walk"
    n: int = 100
    seed: int = 0
    places: dict[Source, Place] = field(default_factory=lambda: defaultdict(Place))
    show_reading: bool = False

    gamma: float = DEFAULT_GAMMA
    gamma_from_link: bool = False
    every: bool = False
    log: bool = False
    heat_map: bool = False
    walking: bool = False
    presses: int = 0
    """Counts the walk-through's presses, so that strip.js hears even of one that moves nothing."""
    next_play: float | None = None
    """While the walk-through is playing, the time at which it adds episodes."""

    question: str = "gamma"
    alpha: float = 0.1
    errors: bool = False
    measure: Measure = "spread"
    run_episodes: int = 20
    repeats: int = 5_000

    task: Task = "first"
    level: int = 1
    problem: int | None = None
    answer: str = ""
    problem_answer: str = ""

    link_fault: str = ""

    @property
    def place(self) -> Place:
        return self.places[self.source]

    def switch_to(self, source: Source) -> None:
        """Go to another source, and to the γ that it was left with."""
        if self.place.identity is not None:
            self.place.gamma_on_leaving = self.gamma
        self.source = source
        if self.place.gamma_on_leaving is not None:
            self.gamma = self.place.gamma_on_leaving
        self.leave_problem()

    def leave_problem(self) -> None:
        self.problem = None


def current() -> View:
    view: View = st.session_state["view"]
    return view

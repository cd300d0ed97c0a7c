"""Everything that a visitor has chosen. Widgets and the address bar both mirror it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import streamlit as st
from streamlit.typing import UploadedFile

from mcfv.arithmetic import DEFAULT_NOTATION, NOTATIONS, Notation
from mcfv.ui.plumbing.texts import Texts
from mcfv.ui.state.compare import Compare
from mcfv.ui.state.explore import Explore
from mcfv.ui.state.place import Place
from mcfv.ui.state.practice import Practice
from mcfv.ui.state.samples import SAMPLES
from mcfv.worlds import WORLDS

Source: TypeAlias = Literal["sample", "paste", "upload", "world"]


@dataclass
class View:
    """What pages share, and a part for each page."""

    page: str = "explore"

    source: Source = "sample"
    sample: str = next(iter(SAMPLES))
    files: list[UploadedFile] = field(default_factory=list)
    world: str = "random-walk"
    n: int = 100
    seed: int = 0
    texts: Texts = field(default_factory=Texts)
    places: dict[tuple[Source, str], Place] = field(default_factory=lambda: defaultdict(Place))

    show_reading: bool = False
    every: bool = False
    log: bool = False
    present: bool = False
    notation_name: str = DEFAULT_NOTATION.name

    explore: Explore = field(default_factory=Explore)
    lesson: int = 1
    compare: Compare = field(default_factory=Compare)
    practice: Practice = field(default_factory=Practice)

    link_fault: str = ""
    link_is_new: bool = False
    """Whether a link has just been opened, and has yet to be checked against its episodes."""

    @property
    def shows_problem(self) -> bool:
        """Whether a generated problem stands in place of the sidebar's episodes."""
        return self.page == "practice" and self.practice.problem is not None

    @property
    def place_name(self) -> tuple[Source, str]:
        return self.source, {"sample": self.sample, "world": self.world}.get(self.source, "")

    @property
    def place(self) -> Place:
        return self.places[self.place_name]

    @property
    def start(self) -> float:
        """The starting value on Compare: the chosen one, else that of the world's source."""
        world = WORLDS.get(self.world) if self.source == "world" else None
        return self.compare.starts.get(self.place_name, world.initial if world else 0.0)

    @start.setter
    def start(self, value: float) -> None:
        self.compare.starts[self.place_name] = value

    @property
    def notation(self) -> Notation:
        return NOTATIONS[self.notation_name]

    @property
    def walk(self) -> int | None:
        """The moves made in this episode, or None if there is no walk-through."""
        return self.place.move if self.explore.walking else None

    @walk.setter
    def walk(self, move: int | None) -> None:
        self.explore.walking, self.place.move = move is not None, move or 0

    def switch_to(self, source: Source) -> None:
        self.source = source
        self.practice.leave_problem()


def current() -> View:
    view: View = st.session_state["view"]
    return view


def page_named(name: str) -> st.Page:
    """For a link or a switch from one page to another, which then need not import it."""
    page: st.Page = st.session_state["pages"][name]
    return page

"""Redrawing only what depends on γ, so that it can follow the slider.

A page lays itself out and leaves a place for each such part. One fragment fills them all.
Streamlit keeps a fragment for as long as the tab is open, so a part must not hold any episodes.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Generic, TypeVar

import streamlit as st

from mcfv.ui.panels import controls
from mcfv.ui.plumbing import address, binding, slider
from mcfv.ui.plumbing.internals import is_fragment_run
from mcfv.ui.state import data, links
from mcfv.ui.state.view import View

Results = TypeVar("Results")

_TURNS = threading.Semaphore(2)
"""Python runs one thread at a time, and a hall's worth of them would spend it changing places."""
_DRAGS = threading.Lock()
"""One drag waits for a turn at a time, so that on a busy server drags give way."""
_MOST_STEPS_A_TURN = 50_000
"""Larger data does not take turns, since others would wait for it."""


class Parts(Generic[Results]):
    """The parts of a page that show what `work_out` makes of the episodes and γ."""

    def __init__(self, view: View, work_out: Callable[[View, data.Data], Results]) -> None:
        self._view, self._work_out = view, work_out
        self._parts: list[tuple[Any, Callable[[Results], object]]] = []

    def add_gamma(self) -> None:
        """Leave a place here for the slider and its box."""
        self._gamma = controls.gamma_place()

    def add(self, draw: Callable[[Results], object], place: Any = None) -> None:
        """Leave a place here for a part, or give it one."""
        self._parts.append((place or st.container(), draw))

    def draw(self, loaded: data.Data) -> None:
        """Call once all the places are laid out."""
        with st.container(key="unseen-fragment"):
            st.fragment(self._redraw)(data.Loan(loaded))

    def _redraw(self, loan: data.Loan) -> None:
        view, loaded = self._view, loan.at(self._view.place.gamma)
        if loaded is None or binding.any_changed():
            st.rerun()
        is_settling = is_fragment_run() and not slider.is_held()
        if is_settling and loan.changes_notice(loaded.gamma):
            st.rerun()
        with _turn(loaded):
            results = self._work_out(view, loaded)
            for place, draw in self._parts:
                with place:
                    draw(results)
            with self._gamma:
                controls.gamma_slider(view, loaded.gamma, live=True)
        if is_settling:
            address.write(links.to_query(view))


@contextmanager
def _turn(loaded: data.Data) -> Iterator[None]:
    if loaded.episodes.n_steps > _MOST_STEPS_A_TURN:
        yield
        return
    with _DRAGS if slider.is_held() else nullcontext(), _TURNS:
        yield

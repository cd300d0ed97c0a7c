"""The Export menu. A file is made only when its button is pressed."""

import weakref
from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from mcfv.charts.chain import chain_svg
from mcfv.charts.figure import Figure
from mcfv.charts.pictures import coverage, file_name, picture, title_of
from mcfv.charts.standalone import Panels
from mcfv.estimation import Estimate, estimate
from mcfv.results import export
from mcfv.ui.state.view import View

_TABLES: dict[tuple[str, str], Callable[[Estimate], pd.DataFrame]] = {
    ("Values by state", "values"): lambda result: result.table().reset_index(),
    ("Returns by step", "returns"): Estimate.steps,
    ("History of the estimates", "history"): Estimate.history,
}
_TYPES = {"csv": "text/csv", "json": "application/json", "svg": "image/svg+xml", "png": "image/png"}


def menu(view: View, result: Estimate, figure: Figure | Panels) -> None:
    """The figure that shows this result, the chosen episode, and the numbers of all episodes."""
    popover = st.popover("Export", key="export", on_change="rerun")
    if not popover.open:
        return
    offer, later = partial(_offer, result.gamma, result.visits), partial(_later, result)
    episode = view.place.episode
    with popover.container(gap=None):
        if figure:
            what = "chart" if isinstance(figure, Figure) else "map"
            for kind in "svg", "png":
                make = partial(picture, figure, kind, title_of(result), coverage(result))
                offer(what.title(), what, kind, make)
        chain = later(partial(chain_svg, episode=episode, notation=view.notation))
        offer(f"Episode {episode:,} with its returns", f"episode-{episode}", "svg", chain)
        for (label, what), table in _TABLES.items():
            offer(label, what, "csv", later(partial(_csv, table)))
        offer("Episodes", "episodes", "json", later(lambda whole: export.to_json(whole.episodes)))


def figure_menu(
    figure: Figure, what: str, title: str, subtitle: str, gamma: float, visits: str
) -> None:
    """A menu with only a chart, whose files' names begin with `what`."""
    popover = st.popover("Export", key="export", on_change="rerun")
    if popover.open:
        with popover.container(gap=None):
            for kind in "svg", "png":
                make = partial(picture, figure, kind, title, subtitle)
                _offer(gamma, visits, "Chart", what, kind, make)


def _offer(
    gamma: float, visits: str, label: str, what: str, kind: str, make: Callable[[], bytes]
) -> None:
    name = file_name(what, gamma, visits, kind)
    label = f"{label} ({kind.upper()})"
    st.download_button(label, make, name, _TYPES[kind], on_click="ignore", type="tertiary")


def _later(result: Estimate, make: Callable[[Estimate], bytes]) -> Callable[[], bytes]:
    """Makes a file from all the episodes.

    Streamlit keeps this for as long as the tab is open, so it must not keep them alive.
    """
    held, gamma, visits = weakref.ref(result.episodes), result.gamma, result.visits

    def file() -> bytes:
        if (episodes := held()) is None:
            raise LookupError("The episodes have left the cache. Opening the menu loads them.")
        return make(estimate(episodes, gamma, visits))

    return file


def _csv(table: Callable[[Estimate], pd.DataFrame], result: Estimate) -> bytes:
    return "\ufeff".encode() + export.to_csv(table(result))  # the mark tells Excel it is UTF-8

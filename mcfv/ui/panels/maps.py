"""The heat map, and the controls that make it look like the visitor's own grid."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from mcfv.basics.layout import Layout
from mcfv.charts.grid import MOST_VALUES, Grid, grid_of, takes_width, usual_layout
from mcfv.charts.heatmap import heat_maps, path_of, without_path
from mcfv.charts.standalone import Panels
from mcfv.ui.plumbing.binding import bound, controlled
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import chart, px, say, zoom
from mcfv.ui.state.data import Data
from mcfv.ui.state.view import View

_SWITCHES = {
    "swap": "Swap rows and columns",
    "flip_rows": "Flip top and bottom",
    "flip_columns": "Flip left and right",
}
_BYTES_A_STATE = 200


def available(view: View, loaded: Data) -> bool:
    """Whether the states make a map, or would with a width."""
    return _takes_width(view, loaded) or _grid(view, loaded) is not None


def controls(view: View, loaded: Data) -> None:
    """A width, if the states are plain numbers, and the switches that turn the map."""
    place, usual = view.place, _usual(loaded)
    if _takes_width(view, loaded):
        st.caption("Squares in a row", width="content")
        st.number_input(
            "Squares in a row",
            1,
            MOST_VALUES,
            place.width,
            label_visibility="collapsed",
            width=px(125),
            **bound(place, "width"),
        )

    def turn(name: str, on: bool) -> None:
        setattr(place, name, None if on == getattr(usual, name) else on)

    layout = place.layout(usual)
    with st.popover("Turn the map", key="turn").container(horizontal=True):
        for name, label in _SWITCHES.items():
            st.toggle(label, **controlled(name, getattr(layout, name), partial(turn, name)))


def show(view: View, loaded: Data, table: pd.DataFrame, height: int | None = None) -> Panels:
    """Show a result's table as a map, with the episode's path. Returns it without, to export."""
    if (grid := _grid(view, loaded)) is None:
        if view.place.width:
            st.info(f"That makes more than {MOST_VALUES} rows. Put more squares in a row.")
        else:
            st.info(
                "These states are numbers: type above how many squares go in a row. "
                "FrozenLake has 4 or 8, and CliffWalking 12."
            )
        return []
    path = path_of(loaded.episodes, view.place.episode)
    panels = heat_maps(grid, table, zoom(), height=height, path=path)
    for start in range(0, len(panels), 2):
        pair = panels[start : start + 2]
        for column, (title, figure) in zip(st.columns(min(len(panels), 2)), pair, strict=False):
            with column.container(gap="xxsmall"):
                if title:
                    say(title, "small")
                chart(figure)
    say(path.caption, "small")
    return [(title, without_path(figure)) for title, figure in panels]


def _usual(loaded: Data) -> Layout:
    return loaded.world.layout if loaded.world else usual_layout(loaded.episodes.state_fields)


def _takes_width(view: View, loaded: Data) -> bool:
    """The midpoints of bins may be whole numbers, but they don't number squares."""
    return not view.place.options.bins and takes_width(loaded.episodes.labels)


def _grid(view: View, loaded: Data) -> Grid | None:
    episodes, layout = loaded.episodes, view.place.layout(_usual(loaded))
    if not _takes_width(view, loaded):
        layout = replace(layout, width=None)
    (grid,) = cached(  # in a tuple, since the cache takes None for a miss
        "Laying out",
        (loaded.key, layout),
        lambda _: (grid_of(episodes.labels, episodes.state_fields, layout),),
        lambda _: _BYTES_A_STATE * len(episodes.labels),
    )
    return grid

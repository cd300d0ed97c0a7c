"""The sidebar's Simulate section: a world, its table, how many episodes, and its diagram."""

import streamlit as st

from mcfv.charts.diagram import diagram
from mcfv.ui.panels import controls
from mcfv.ui.plumbing import tab
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import px
from mcfv.ui.state.parameters import fits
from mcfv.ui.state.view import View
from mcfv.ui.state.world import MOVES, OWN, begin_own, chosen
from mcfv.worlds import MAX_SEED, NEW_WORLD, WORLDS, World

_TITLES = {name: world.title for name, world in WORLDS.items()} | {OWN: "Your world"}


def show(view: View) -> None:
    st.selectbox("World", list(_TITLES), format_func=_TITLES.__getitem__, **bound(view, "world"))
    world = chosen(view)
    if view.world == OWN:
        _table(view)
    if isinstance(world, World):
        st.caption(world.description)
    if view.world != OWN:
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Edit this world", icon=":material/edit:", on_click=_edit, args=[view])
            _new_button(view)
    if isinstance(world, World):
        _episodes(view, world)
        _diagram(world)


def _table(view: View) -> None:
    text = tab.text_area(
        view.texts,
        MOVES,
        "Its moves",
        height=px(170),
        placeholder=NEW_WORLD,
        help="A row for each move, typed or pasted from a spreadsheet. Rows from `start` choose "
        "the first state, and rows to `end` end the episode. Fractions such as `1/3` are fine.",
    )
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Use this world", type="primary")  # leaving the box is what sends its text
        _new_button(view)
    tab.bring_back_button(view.texts, MOVES)
    if not fits(text):
        st.caption("This table is too long for a link, so the link carries only the settings.")


def _new_button(view: View) -> None:
    st.button("New world", on_click=begin_own, args=[view, NEW_WORLD])


def _edit(view: View) -> None:
    if world := WORLDS.get(view.world):  # a second click finds the copy already made
        begin_own(view, world.to_text(), view.place.gamma_given(None, world.gamma), view.start)


def _episodes(view: View, world: World) -> None:
    view.n = min(view.n, world.most_episodes)
    st.number_input("Episodes", 1, world.most_episodes, view.n, **bound(view, "n"))
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
        controls.more_episodes(view, world, "sidebar")
        with st.popover("Seed", type="tertiary", size="small"):
            st.number_input("Another seed gives another run", 0, MAX_SEED, **bound(view, "seed"))


def _diagram(world: World) -> None:
    drawn = cached("Drawing the world", world.key, lambda _: diagram(world), lambda d: len(d.dot))
    if drawn.dot:
        st.graphviz_chart(drawn.dot, alt=f"Diagram of the world. {world.description}")
    st.caption(drawn.legend)

"""The world under Simulate: a built-in one, or the visitor's own."""

import hashlib

from mcfv.episodes import EpisodeError
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.state.place import Place
from mcfv.ui.state.view import View
from mcfv.worlds import WORLDS, World

OWN = "own"
"""`View.world` for the visitor's own."""
MOVES = "moves"
"""The name of the kept text that holds its table."""

_BYTES_A_CHARACTER = 40  # of a table, once it is moves and arrays


def chosen(view: View) -> World | str:
    """The world, or why the visitor's table is not one."""
    if view.world != OWN:
        return WORLDS[view.world]
    text = view.texts[MOVES]
    digest, size = hashlib.sha256(text.encode()).digest(), _BYTES_A_CHARACTER * len(text)
    return cached("Reading the world", digest, lambda _: parse(text), lambda _: size)


def parse(text: str) -> World | str:
    try:
        return World.parse(text)
    except EpisodeError as error:
        return str(error)


def begin_own(view: View, table: str, gamma: float | None = None, start: float = 0.0) -> None:
    """Make this table the visitor's world. The one that they had can be brought back."""
    view.texts.displace(MOVES, table)
    view.switch_to("world")
    view.world = OWN
    view.places[view.place_name] = Place(gamma)
    view.start = start

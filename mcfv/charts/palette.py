"""One colour per state, in every view."""

from collections.abc import Iterable

from mcfv.episodes import Episodes
from mcfv.results.curves import most_visited

# Okabe and Ito's colour-blind-safe set, with olive and grey in place of its yellow and black,
# which vanish on a light and a dark background.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#999933", "#8C8C8C")
INK = "currentColor"
"""The colour of the page's text, light or dark."""
PRINT_INK, PAPER = "#1A1A1A", "#FFFFFF"
"""Those of a picture that leaves the page."""


def ink_on(colour: str) -> str:
    """The colour for text on one of the palette's."""
    return "white" if colour == PALETTE[0] else "black"


def first_states(episodes: Episodes) -> list[str]:
    """The states to draw until the user picks: the most visited, as many as there are colours."""
    return [episodes.labels[code] for code in sorted(most_visited(episodes)[: len(PALETTE)])]


def colours_of(episodes: Episodes, states: Iterable[str]) -> dict[str, str]:
    """These states' colours. Those of `first_states` all differ."""
    # They are handed out in order of appearance, so that adding episodes does not move them.
    codes = most_visited(episodes)[: len(PALETTE)]
    codes = codes[episodes.first_visits.earliest[codes].argsort()]
    first = {episodes.labels[code]: colour for code, colour in zip(codes, PALETTE, strict=False)}
    return {s: first.get(s) or PALETTE[episodes.code_of(s) % len(PALETTE)] for s in states}

"""What a visitor has chosen about one set of episodes."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from mcfv.basics.layout import Layout
from mcfv.episodes import Episodes
from mcfv.estimation import DEFAULT_GAMMA
from mcfv.reading import Options, Preview

MOST_LINES = 12
_UNANSWERED: dict[str, Any] = dict.fromkeys(
    ["split", "order", "totals", "doubts", "bins", "time_limit"]
)


@dataclass
class Browse:
    """Which rows of a long table of states are in view."""

    find: str = ""
    order: str = ""
    page: int = 1


@dataclass
class Place:
    """Each sample and world has its own, and so do the pasted text and the upload."""

    gamma: float | None = None
    """None until the visitor or a link chooses one. `Data.gamma` is the one in use."""
    options: Options = field(default_factory=Options)
    chosen_for: tuple[Options, Hashable] | None = None
    """The options when they were last used, and how the data was laid out then."""
    accepted: frozenset[str] | None = None
    """The reader's doubts when the visitor accepted them."""
    episode: int = 1
    step: int = 0
    move: int = 0
    states: list[str] = field(default_factory=list)
    focus: str | None = None
    browse: Browse = field(default_factory=Browse)
    width: int | None = None
    swap: bool | None = None
    """This and the flips are None while the map is laid out in its usual way."""
    flip_rows: bool | None = None
    flip_columns: bool | None = None

    def gamma_given(self, stated: float | None, suggested: float | None) -> float:
        """The chosen γ, else the text's, else the sample's or world's, else the default."""
        for gamma in self.gamma, stated, suggested:
            if gamma is not None:
                return gamma
        return DEFAULT_GAMMA

    def layout(self, usual: Layout) -> Layout:
        """The map's usual layout, with the changes that have been chosen."""
        names = "width", "swap", "flip_rows", "flip_columns"
        chosen = {name: getattr(self, name) for name in names if getattr(self, name) is not None}
        return replace(usual, **chosen)

    def forget_answers_about_other_data(self, preview: Preview) -> bool:
        """Drop the options that would silently change other data. Says if any went."""
        layout, before = (preview.source, preview.columns, preview.is_marked), self.options
        if self.chosen_for and self.chosen_for[0] == before and self.chosen_for[1] != layout:
            self.options, self.width = replace(before, **_UNANSWERED), None
        self.chosen_for = self.options, layout
        return self.options != before

    def forget_acceptance_of_other_doubts(self, doubts: Iterable[str]) -> bool:
        """Accepting doubts does not cover those that a later edit brings. Says if it went."""
        if not self.options.doubts:
            self.accepted = None
        elif self.accepted is None:
            self.accepted = frozenset(doubts)
        elif not self.accepted.issuperset(doubts):
            self.options = replace(self.options, doubts=None)
            return True
        return False

    def fit(self, episodes: Episodes) -> None:
        """Let go of an episode, a step and states that these episodes don't have."""
        self.episode = min(self.episode, len(episodes))
        span = episodes.span(self.episode)
        self.step = min(self.step, span.stop - span.start - 1)
        self.states = list(filter(episodes.has, self.states))
        self.focus = self.focus if episodes.has(self.focus) else None

"""What a visitor has chosen about one set of episodes."""

from dataclasses import dataclass, field, replace
from typing import Any

from mcfv.basics.layout import Layout
from mcfv.episodes import Episodes
from mcfv.estimation import DEFAULT_GAMMA
from mcfv.reading import Options, Preview, Reading

MOST_LINES = 12
_UNANSWERED: dict[str, Any] = dict.fromkeys(
    ["fields", "split", "reward_on", "order", "totals", "doubts", "bins", "time_limit"]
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
    chosen_for: tuple[Options, Preview] | None = None
    """The options when they were last used, and how the data began then."""
    answered_for: dict[tuple[str, str], frozenset[str]] = field(default_factory=dict)
    """For an option and its value, the places in the data that it covered when it was set."""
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
        before = self.options
        options, earlier = self.chosen_for or (before, preview)
        if options == before and not _could_be_an_edit(earlier, preview):
            self.options, self.width = replace(before, **_UNANSWERED), None
        self.chosen_for = self.options, preview
        return self.options != before

    def forget_answers_that_cover_more(self, reading: Reading | None) -> bool:
        """An answer does not go for the places that a later edit brings. Says if any went."""
        before = self.options
        answers = [
            (name, value) for name in ("doubts", "totals") if (value := getattr(before, name))
        ]
        self.answered_for = {key: old for key, old in self.answered_for.items() if key in answers}
        for name, value in answers if reading else ():
            places = frozenset(getattr(reading, name))
            if not places <= self.answered_for.setdefault((name, value), places):
                self.options = replace(self.options, **{name: _UNANSWERED[name]})
        return self.options != before

    def fit(self, episodes: Episodes) -> None:
        """Let go of an episode, a step and states that these episodes don't have."""
        self.episode = min(self.episode, len(episodes))
        span = episodes.span(self.episode)
        self.step = min(self.step, span.stop - span.start - 1)
        self.states = list(filter(episodes.has, self.states))
        self.focus = self.focus if episodes.has(self.focus) else None


def _could_be_an_edit(old: Preview, new: Preview) -> bool:
    """Whether the layout is the same. Columns with no names must also have a row in common."""
    is_alike = (old.source, old.columns, old.is_marked) == (new.source, new.columns, new.is_marked)
    return old == new or (is_alike and (new.named or not set(old.rows).isdisjoint(new.rows)))

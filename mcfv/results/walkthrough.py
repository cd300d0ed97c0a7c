"""A cursor that moves through the computation as one would do it by hand."""

from dataclasses import dataclass, replace
from typing import Self

from mcfv.episodes import Episodes


@dataclass(frozen=True)
class Cursor:
    """A place in the walk-through: the number of moves made in an episode.

    An episode of n steps takes 2n moves. The first n find the returns, from the last step back.
    The other n go through the steps from the front and average the returns that count.
    """

    episodes: Episodes
    episode: int
    move: int

    @property
    def length(self) -> int:
        span = self.episodes.span(self.episode)
        return span.stop - span.start

    @property
    def first_known_return(self) -> int:
        """The returns from this step on have been found."""
        return max(self.length - self.move, 0)

    @property
    def averaged(self) -> int:
        """How many of the episode's steps have been marked as counting or not."""
        return max(self.move - self.length, 0)

    @property
    def step(self) -> int | None:
        """The step that the latest move was about."""
        if self.move == 0:
            return None
        return self.averaged - 1 if self.averaged else self.first_known_return

    @property
    def seen(self) -> int:
        """How many steps of all the episodes the averages cover."""
        return self.episodes.span(self.episode).start + self.averaged

    @property
    def episode_done(self) -> bool:
        return self.move == 2 * self.length

    @property
    def all_done(self) -> bool:
        return self.episode_done and self.episode == len(self.episodes)

    def next(self) -> Self:
        if not self.episode_done:
            return replace(self, move=self.move + 1)
        return self if self.all_done else replace(self, episode=self.episode + 1, move=0)

    def back(self) -> Self:
        if self.move > 0:
            return replace(self, move=self.move - 1)
        return self._end_of(self.episode - 1) if self.episode > 1 else self

    def finish(self) -> Self:
        """The end of this episode or, from there, of the next."""
        return self._end_of(self.episode + 1 if self.episode_done else self.episode)

    def play(self) -> Self:
        """Like `finish`, but a tenth further each time, so that long runs end within a minute."""
        if not self.episode_done:
            return self.finish()
        return self._end_of(self.episode + max(1, self.episode // 10))

    def _end_of(self, episode: int) -> Self:
        start = replace(self, episode=min(episode, len(self.episodes)), move=0)
        return replace(start, move=2 * start.length)

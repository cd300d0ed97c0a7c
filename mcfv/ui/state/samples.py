"""The sample files. Links name them, so a name keeps its data for good."""

from dataclasses import dataclass
from functools import cached_property

from mcfv.ui import HOME


@dataclass(frozen=True)
class Sample:
    file: str
    title: str
    gamma: float
    notice: str

    @cached_property
    def text(self) -> str:
        return (HOME / "sample_episodes" / self.file).read_text("utf-8")


SAMPLES = {
    sample.file.partition(".")[0]: sample
    for sample in (
        Sample(
            "study-week.txt",
            "A week of study",
            0.9,
            "A repeat visit has a return of its own, which the first-visit average leaves out.",
        ),
        Sample(
            "one-episode.json",
            "One episode",
            1.0,
            "State 0 is visited twice, and its first visit's return is 3.",
        ),
        Sample(
            "two-episodes.txt",
            "The two-episode classic",
            1.0,
            "First visits give A = 1 and B = −2.5, while every visit gives 0.5 and −2.75.",
        ),
        Sample(
            "predictor.txt",
            "You are the predictor",
            1.0,
            "In Sutton & Barto's Example 6.4, V(A) is 0 although A always led to B, worth 0.75.",
        ),
        Sample(
            "five-episodes.txt",
            "Five episodes by hand",
            0.9,
            "In this data from Rao & Jelvis's chapter 10, A is in only four episodes, so N(A) = 4.",
        ),
        Sample(
            "random-walk.csv",
            "Random walk",
            1.0,
            "Over 300 walks the estimates settle towards 1/6, 2/6, … 5/6.",
        ),
        Sample(
            "gridworld.jsonl",
            "Gridworld log",
            1.0,
            "States are (row, column), so the heat map shows values falling away from the exits.",
        ),
    )
}

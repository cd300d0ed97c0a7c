"""What a visitor has chosen on the Compare page."""

from dataclasses import dataclass

from mcfv.charts.comparisons import Measure

MOST_RUN_EPISODES = 1_000
MOST_REPEATS = 20_000


@dataclass
class Compare:
    question: str = "gamma"
    alpha: float = 0.1
    errors: bool = False
    measure: Measure = "spread"
    run_episodes: int = 20
    repeats: int = 5_000

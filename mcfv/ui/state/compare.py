"""What a visitor has chosen on the Compare page."""

from dataclasses import dataclass, field

from mcfv.charts.comparisons import Measure
from mcfv.experiments import BOOK_STEP_SIZES

QUESTIONS = {
    "gamma": "What does γ do?",
    "methods": "First-visit, every-visit or TD(0)?",
    "runs": "Which learns faster?",
    "bias": "Is it unbiased?",
}
MOST_RUN_EPISODES = 1_000
MOST_REPEATS = 20_000


@dataclass
class Compare:
    question: str = "gamma"
    starts: dict[tuple[str, str], float] = field(default_factory=dict)
    """The chosen starting values, by `View.place_name`. `View.start` is the one in use."""

    alpha: float = 0.1
    constant: bool = False
    errors: bool = False

    td_alphas: tuple[float, ...] = BOOK_STEP_SIZES["TD(0)"]
    every_alphas: tuple[float, ...] = BOOK_STEP_SIZES["Every-visit"]
    first_alphas: tuple[float, ...] = ()
    runs: int = 100

    measure: Measure = "spread"
    run_episodes: int = 20
    repeats: int = 5_000

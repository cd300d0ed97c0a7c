import pytest

from mcfv import estimate
from mcfv.arithmetic import average_equations, number, return_equations
from tests.oracle import CLASSIC


def test_a_return_is_written_both_ways():
    assert return_equations(estimate(CLASSIC, 0.5), 2, 0) == [
        "G₀ = R₀ + γ·G₁ = −2 + 0.5 × 1.5 = −1.25",
        "G₀ = −2 + 0.5 × 3 + 0.5² × (−3) = −1.25",
    ]


def test_a_long_sum_keeps_its_first_and_last_terms():
    sums = return_equations(estimate([[("s", 1)] * 100], 1), 1, 2)
    assert sums[1] == "G₂ = 1 + 1 × 1 + 1² × 1 + 1³ × 1 + … + 1⁹⁷ × 1 = 98"


def test_an_average_is_written_as_a_mean_and_as_an_update():
    assert average_equations(estimate(CLASSIC, 1), 2, 0) == [
        "V(B) = (−3 − 2) / 2 = −2.5",
        "V ← V + (G − V)/N = −3 + (−2 − (−3)) / 2 = −2.5",
    ]


def test_a_repeat_moves_the_average_only_when_every_visit_counts():
    first, every = (average_equations(estimate(CLASSIC, 1, v), 1, 1)[0] for v in ("first", "every"))
    assert first == "A repeat: A was first visited at step 0, so V(A) stays 2."
    assert every == "V(A) = (2 − 1) / 2 = 0.5"


@pytest.mark.parametrize(
    ("x", "text"),
    [(-0.0, "0"), (100, "100"), (2 / 3, "0.6667"), (-2e-7, "−2e−07"), (1e100, "1e+100")],
)
def test_a_small_number_never_reads_as_zero(x, text):
    assert number(x) == text

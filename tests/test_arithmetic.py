import numpy as np
import pytest

from mcfv import estimate
from mcfv.arithmetic import NOTATIONS, average_equations, return_equations
from mcfv.basics.rounding import number, rounded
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
        "V(B) so far = (−3 − 2) / 2 = −2.5",
        "V ← V + (G − V)/N = −3 + (−2 − (−3)) / 2 = −2.5",
    ]


def test_a_repeat_moves_the_average_only_when_every_visit_counts():
    first, every = (average_equations(estimate(CLASSIC, 1, v), 1, 1)[0] for v in ("first", "every"))
    assert first == "A repeat of step 0: V(A) so far stays 2."
    assert every == "V(A) so far = (2 − 1) / 2 = 0.5"


@pytest.mark.parametrize(
    ("x", "text"),
    [(-0.0, "0"), (100, "100"), (2 / 3, "0.6667"), (-2e-7, "−2e−07"), (1e100, "1e+100")],
)
def test_a_small_number_never_reads_as_zero(x, text):
    assert number(x) == text


@pytest.mark.parametrize(
    ("x", "text"),
    [(2.40625, "2.4063"), (-2.40625, "−2.4063"), (1.00015, "1.0002"), (2.40624999, "2.4062")],
)
def test_text_and_tables_round_a_half_as_by_hand(x, text):
    assert number(x) == text
    assert rounded(np.array([x])).tolist() == [float(text.replace("−", "-"))]


def test_small_errors_are_in_fixed_point():
    assert number(-0.000031234) == "−0.00003123"
    assert number(0.00031234, beside=0.5) == "0.0003"
    assert number(-1e-17, beside=0.5) == "0"


def test_the_other_notation_renames_the_rewards_and_changes_no_number():
    assert [n.rule for n in NOTATIONS.values()] == ["Gₖ = Rₖ + γ·Gₖ₊₁", "Gₜ = Rₜ₊₁ + γ·Gₜ₊₁"]
    equations = return_equations(estimate(CLASSIC, 0.5), 2, 0, NOTATIONS["t"])
    assert equations[0] == "G₀ = R₁ + γ·G₁ = −2 + 0.5 × 1.5 = −1.25"

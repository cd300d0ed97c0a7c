import numpy as np
import pytest
from hypothesis import given

from mcfv import first_visit_mc_prediction, initial_encounter_values
from tests import oracle


def test_the_published_example():
    line = initial_encounter_values([[[0, 1], [1, 1], [0, 1], [2, 0]]], 1)
    assert line == "V[0]=3.0, V[1]=2.0, V[2]=0.0"


@given(oracle.EPISODES, oracle.GAMMAS)
def test_the_dict_has_rounded_values_in_order_of_first_appearance(episodes, gamma):
    found, expected = first_visit_mc_prediction(episodes, gamma), oracle.values(episodes, gamma)
    assert list(found) == list(expected)
    assert found == pytest.approx(expected, abs=5.1e-7)
    assert all(type(value) is float and value == round(value, 6) for value in found.values())


@pytest.mark.parametrize("state", [[0, 1], np.array([0, 1]), (np.int64(0), 1), " A", "(0,1)"])
def test_a_key_is_the_states_own_text(state):
    assert first_visit_mc_prediction([[(state, 1)]]) == {str(state): 1}
    assert initial_encounter_values([[(state, 1)]], 1) == f"V[{state}]=1.0"


def test_gamma_defaults_to_099():
    assert first_visit_mc_prediction([[("A", 0), ("B", 1)]]) == {"A": 0.99, "B": 1.0}


def test_the_line_is_in_state_order_and_rounds_as_python_does():
    episodes = [[(10, 2.675)], [(2, -0.001)], [(-1, 8 / 3)]]
    assert initial_encounter_values(episodes, 1) == "V[-1]=2.67, V[2]=0.0, V[10]=2.67"


@pytest.mark.parametrize("episodes", [[], [[]]])
def test_no_episodes_give_nothing(episodes):
    assert first_visit_mc_prediction(episodes) == {}
    assert initial_encounter_values(episodes, 1) == ""

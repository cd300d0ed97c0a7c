from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

import mcfv
from mcfv.practice import HOW_TO_CHECK, AnswerError, check_function
from tests import oracle
from tests.practice.planted import BACKWARD, BUGS, FORWARD, plant

right = plant(FORWARD, {})


def as_array(episodes, gamma):
    values = np.zeros(20, np.float32)
    for state, value in right(episodes, gamma).items():
        values[state] = value
    return values


def untidy(episodes, gamma):
    print("debugging")
    values = right(episodes, gamma)
    episodes[0].clear()
    return values


@pytest.mark.parametrize(
    "f", [right, as_array, untidy, mcfv.first_visit_mc_prediction, mcfv.initial_encounter_values]
)
def test_a_right_function_passes_by_the_lines_to_copy(f, capsys):
    exec(HOW_TO_CHECK, {"my_function": f})
    assert capsys.readouterr().out == "Right on all 37 cases.\n"


@pytest.mark.parametrize(("name", "source", "changes"), BUGS, ids=[bug[0] for bug in BUGS])
def test_a_planted_bug_is_named_on_a_small_case_that_shows_it(name, source, changes):
    verdict = check_function(plant(source, changes))
    assert (verdict.correct, verdict.mistakes[0].name) == (False, name)
    assert verdict.mistakes[0].right != verdict.mistakes[0].mistaken
    assert sum(map(len, verdict.episodes)) <= 5
    assert verdict.expected == pytest.approx(oracle.values(verdict.episodes, verdict.gamma))


def test_two_bugs_at_once_are_both_named():
    changes = {"s not in states[:t]": "s not in seen", "G = 0.0": "pass"}
    assert (
        check_function(plant(BACKWARD, changes)).mistakes[0].name == "last-visit+return-not-reset"
    )


def test_the_link_opens_the_case():
    verdict = check_function(plant(FORWARD, {"seen.clear()": "pass"}), "https://example.org/mcfv")
    assert verdict.link.startswith("https://example.org/mcfv/?")
    query = parse_qs(urlsplit(verdict.link).query)
    opened = mcfv.estimate(mcfv.parse(query["episodes"][0]), float(query["gamma"][0]))
    assert opened.values.to_dict() == verdict.expected


def test_an_exception_is_reported_with_its_case():
    verdict = check_function(lambda episodes, gamma: (1 / gamma, right(episodes, gamma))[1])
    assert (verdict.correct, verdict.episodes, verdict.gamma) == (False, [[(0, 3)]], 0)
    assert "It raised ZeroDivisionError, in <lambda> at line" in str(verdict)


@pytest.mark.parametrize(
    ("f", "told"),
    [
        (lambda e, g: None, "`return` missing"),
        (lambda e, g: {0: [3.0]}, "is not a number"),
        (lambda e, g: {}, "nothing"),
        (lambda e, g: {**right(e, g), "end": 1.0}, "end    nothing   1.0"),
        (
            plant(FORWARD, {"gamma):": "gamma, returns=defaultdict(list)):", "returns = ": ""}),
            "keeps",
        ),
    ],
)
def test_other_failures_say_what_came_back(f, told):
    verdict = check_function(f)
    assert not verdict.correct
    assert told in str(verdict)


def test_a_result_in_place_of_the_function_is_refused():
    with pytest.raises(AnswerError, match="without calling it"):
        check_function({0: 1.0})

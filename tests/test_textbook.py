import copy
import subprocess
import sys
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from mcfv import estimate
from mcfv.listing import SOURCE, line_of, moment
from mcfv.results.walkthrough import Cursor
from mcfv.textbook import first_visit
from tests import oracle


def test_the_loop_is_short_and_comes_with_a_bare_import():
    assert len(SOURCE) < 20
    code = "import mcfv; assert mcfv.textbook.first_visit([[(0, 1), (0, 2)]], 0.5) == {0: 2}"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_code_that_is_shown_runs_by_itself():
    names = {}
    exec("\n".join(SOURCE), names)
    assert names["first_visit"]([[("A", 1), ("A", 2)]], 0.5) == {"A": 2}


@given(oracle.EPISODES, oracle.GAMMAS)
def test_estimate_gives_what_the_loop_gives(episodes, gamma):
    labelled = [[(str(state), reward) for state, reward in episode] for episode in episodes]
    expected = first_visit(labelled, gamma)
    assert expected == approx(oracle.values(episodes, gamma), abs=1e-9)
    assert estimate(episodes, gamma).values.to_dict() == approx(expected, abs=1e-9)


def trace(episodes, gamma):
    """Each line that the real function runs, by its place in the source, and the locals after."""
    events = []

    def record(frame, event, _):
        if frame.f_code is not first_visit.__code__:
            return None
        place = line_of("def ") + frame.f_lineno - frame.f_code.co_firstlineno
        events.append((place, copy.deepcopy(dict(frame.f_locals))))
        return record

    before = sys.gettrace()
    sys.settrace(record)
    try:
        first_visit(episodes, gamma)
    finally:
        sys.settrace(before)
    return [(place, after) for (place, _), (_, after) in pairwise(events)]


def is_a_move(line, next_line):
    is_repeat = "not in seen" in line and "seen.add" not in next_line
    return line.lstrip().startswith("G") or "append" in line or is_repeat


STEPS = st.tuples(st.sampled_from("ABC"), st.integers(-9, 9))


@given(st.lists(st.lists(STEPS, min_size=1, max_size=5), min_size=1, max_size=5))
def test_each_move_shows_the_line_and_the_variables_of_a_real_run(episodes):
    result = estimate(episodes, 0.5)
    cursor = Cursor(result.episodes, 1, 0)
    moves = [
        (place, after)
        for (place, after), (following, _) in pairwise(trace(episodes, 0.5))
        if is_a_move(SOURCE[place], SOURCE[following])
    ]
    assert len(moves) == sum(2 * len(episode) + 1 for episode in episodes)
    for place, variables in moves:
        shown = moment(result, cursor)
        assert shown.line == place
        for expression, text in shown.variables.items():
            value = eval(text.replace("−", "-"), {state: state for state in "ABC"})
            assert value == eval(expression, variables)
        cursor = cursor.next()


def test_long_lists_keep_their_first_and_latest_items():
    result = estimate([[(0, e)] for e in range(50)] + [[(k, 0) for k in range(99, -1, -1)]], 1)
    variables = moment(result, Cursor(result.episodes, 51, 200)).variables
    assert variables["seen"] == "{99, 98, 97, 96, …, 0}"
    assert variables["returns[state]"] == "[0, 1, 2, 3, …, 0]"

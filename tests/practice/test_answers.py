import pprint
from collections import OrderedDict, defaultdict
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcfv import diagnose
from mcfv.practice import AnswerError
from tests.oracle import CLASSIC, FIVE

VALUES = [1.5, -2.0, 1.0, 0.0]
STATES = {
    "letters": ["A", "B", "C", "D"],
    "numbers": [0, 1, 2, 3],
    "from one": [1, 2, 3, 4],
    "tuples": [(0, 0), (0, 1), (1, 0), (1, 1)],
    "words": ["Class 1", "Class 2", "Pub", "room-2"],
}


def each(form, joint="\n"):
    return lambda values: joint.join(form.format(*pair) for pair in values.items())


FORMS = {
    "dict": dict,
    "printed dict": str,
    "NumPy numbers": lambda v: str({s: np.float32(x) for s, x in v.items()}),
    "defaultdict": lambda v: str(defaultdict(lambda: 0, v)),
    "OrderedDict": lambda v: f"OrderedDict({list(v.items())})",
    "pairs": lambda v: list(v.items()),
    "pprint": lambda v: pprint.pformat(defaultdict(float, v), width=20),
    "array": lambda v: np.array(VALUES),
    "printed array": lambda v: f"V = {np.array(VALUES)}",
    "array's repr": lambda v: "Values:\n" + repr(np.array(VALUES, np.float32)),
    "grid": lambda v: str(np.reshape(VALUES, (2, 2))),
    "Series": pd.Series,
    "printed Series": lambda v: str(pd.Series(v, name="V")),
    "named index": lambda v: str(pd.Series(VALUES, pd.Index(map(str, v), name="position"))),
    "DataFrame": lambda v: pd.Series(v).to_frame("V"),
    "printed DataFrame": lambda v: str(pd.Series(v).to_frame("V")),
    "title": lambda v: "Values after 2 episodes (gamma = 1)\n-----\n" + each("{}: {}")(v),
    "state": each("State {}: {}"),
    "labelled": each("State: {}, Value: {}"),
    "sentence": each("Value of state {} is {}."),
    "longer sentence": each("{} has a value of {}", ". "),
    "counts": each("V({}) = {} (n=3)"),
    "counts first": each("{} (2 visits): {}"),
    "summary line": each("V[{}]={}", ", "),
    "arrows": each("{} -> {}"),
    "LaTeX": each(r"$V^\pi(\text{{{}}}) \approx {}$", r" \\ "),
    "Markdown": lambda v: "| State | Value |\n|---|---|\n" + each("| **{}** | {} |")(v),
    "working": each("V({}) = (1 + 0.5 × (−3) + 2)/2\n = 3/2 − 1 = {}"),
    "records": lambda v: pprint.pformat([{"state": s, "value": x} for s, x in v.items()], width=25),
}


@pytest.mark.parametrize("states", STATES)
@pytest.mark.parametrize("form", FORMS)
def test_ordinary_output_is_read_whatever_the_states_are_called(form, states):
    values = dict(zip(STATES[states], VALUES, strict=True))
    verdict = diagnose([[pair] for pair in values.items()], 1, FORMS[form](values))
    assert verdict.correct, str(verdict)


@pytest.mark.parametrize(
    "answer",
    [
        "V(A) = 3/2; V(B) = −2.",
        "A=1,5, B=-2",
        "V(A) = (1 + 2) / 2 = 1.5, V(B) = -4/2 = -2",
        "V(A) = 0,5 + 1 = 1,5; V(B) = 1 -3 = - 2",
        "A=1.5,B=-2",
        "A = 1.5 B = -2",
        "a = 1.5, b = -2",
        "A = 1.5, b = -2",
        "V_A = 1.5, V_{B} = -2",
        r"V(A) = \frac{1 + 2}{2} = \frac{3}{2}, V(B) = \boxed{-2}",
        "v_π(A) ≈ 1.5\nv_π(B) ≈ -2",
        "A: 1,5\r\nB: -2",
        "A\t1,5\nB\t-2",
        "state,value\nA,1.5\nB,-2",
        "1) A = 1.5\n2) B = -2",
        '{\n  "A": "1.5",\n  "B": -2\n}',
        "V = {'A': np.float64(1.5), np.str_('B'): np.float64(-2.0)}",
        "V['A'] = 1.5, V['B'] = -2",
        "A: n=4, V=1.5\nB: n=5, V=-2",
        "A = 150%, B = -0.2e1, T = 0e99999999999999999999",
        "A=(5+6.5-7)/3, B=-(1+3)/2",
        "A = (1 + 0,5 + 3) ÷ 3; B = 2 -3 − 1.",
        "V(A) = 1 + 0.5² × 2\nV(B) = -4 + 0.5(2 x 2^1)",
        "A is 1 1/2 and B is -1 2/2",
        "1 1/2, -1-1",
        "A = 1½, B = -2",
        "1.5 for A, -2 for B",
        "I got 1,5 for state A and -4 / 2 for V(B).",
        "A = 1.5, -2 for B",
        "V = 1 1/2 for A; B = -2 for 3 episodes",
        "A = 1.5 - the mean of two\nB = -2",
        "1.5, -2",
        "[0, 1.5, -2, 0]",
        OrderedDict(a=Fraction(3, 2), b="−2"),
        pd.DataFrame({"n": [1, 1], "State": ["A", "B"], "Value": [1.5, -2]}),
    ],
)
def test_answers_are_read_as_typed(answer):
    verdict = diagnose([[("A", 1.5)], [("B", -2)]], 1, answer)
    assert verdict.correct, str(verdict)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{0:1,1:2}", {"0": 1, "1": 2}),
        ("0=1,1=2", {"0": 1, "1": 2}),
        ("0=1/2 -1=3", {"0": 0.5, "-1": 3}),
        ("0=1,5,1=2", {"0": 1.5, "1": 2}),
        ("gamma = 1, 0: 2, 1: 0", {"0": 2, "1": 0}),
        ("0,1\n1,2", {"0": 1, "1": 2}),
        ("0 - 4.5, 1 - 2", {"0": 4.5, "1": 2}),
        ("0 - 4,5\n1 - 2,5", {"0": 4.5, "1": 2.5}),
        ("1/2 -3 1/2", {"A": 0.5, "B": -3, "C": 0.5}),
        ("0 4.5, 1 -2", {"0": 4.5, "1": -2}),
        ("1,5 -2,5", {"A": 1.5, "B": -2.5}),
        ("(1.5 -2.5)", {"A": 1.5, "B": -2.5}),
        ("1 1/2\n2 3/4", {"1": 0.5, "2": 0.75}),
        ("1: 1 1/2, 2: 2 - 1", {"1": 1.5, "2": 1}),
        ("1 for 0, 0 for 1", {"0": 1, "1": 0}),
        ("V(0) = 4 for 2 episodes, V(2) = 1", {"0": 4, "2": 1}),
        ("State: 1-2, Value: 5", {"1-2": 5}),
        ("[0, 5, 0, 7]", {"1": 5, "3": 7}),
        ("V[(0, 1)]=2, V(1, 1) = 3, V((2,2)) = 4", {"(0, 1)": 2, "(1, 1)": 3, "(2, 2)": 4}),
        ("V[=1+1]=2, V[a, b]=3, x=1 = 4", {"=1+1": 2, "a, b": 3, "x=1": 4}),
        ("a = 1, A = 2, V[V] = 3", {"a": 1, "A": 2, "V": 3}),
        ("V[Value]=1, V[State]=2, V[$5]=3", {"Value": 1, "State": 2, "$5": 3}),
    ],
)
def test_awkward_names_get_their_own_numbers(text, expected):
    verdict = diagnose([[pair] for pair in expected.items()], 1, text)
    assert verdict.correct, str(verdict)


@pytest.mark.parametrize(
    "text",
    [
        "-1.25, 1.5, -3",
        "-1.25\n1.5\n-3",
        "[-1.25,1.5,-3,0]",
        "-1,25; 1,5; -3",
        "array([-1.25,  1.5 , -3.  ])",
        "G = [-1.25, 1.5, -3]",
        "G₀ = −1.25, G_1 = 1.5, G(2) = -3",
        "G2 = -3\nG1 = R1 + γ·G2 = 3 + 0.5 × (−3) = 1.5\nG0 = -2 + 0.5*G1 = −1.25",
        "t=2: G=-3\nt=1: G=1.5\nt=0: G=-1.25",
        "B: -1.25, A: 1.5, B: -3",
        "-3, 1.5, -1.25",
        "-2 + 0.5*1.5, 3 + 0.5*(-3), -3",
        "[0, -3, 1.5, -1.25]",
    ],
)
def test_an_episodes_returns_are_a_list_either_way_round_or_named(text):
    verdict = diagnose(CLASSIC, 0.5, text, "returns", 2)
    assert verdict.correct, str(verdict)


def test_what_was_understood_and_what_was_left_out_are_shown():
    assert str(diagnose(FIVE, 0.9, "gamma = 0.9\nValue of a is 8.03")).splitlines() == [
        "Right so far, with 1 to go.",
        "  A = 8.03: right",
        "Missing: B.",
        "Left out, as no state has that name: gamma = 0.9.",
    ]
    assert "A = 8.03: right" in str(diagnose(FIVE, 0.9, "A = (9.67 + 1.9 + 9.5 + 11.04)/4"))
    assert "last step first" in str(diagnose(CLASSIC, 0.5, "-3, 1.5", "returns", 2))
    assert "read in order: A, B" in str(diagnose(FIVE, 0.9, "8.03, 8.41"))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("Z = 1", "no state 'Z'. The states are A, B"),
        ('{"A?": 1}', "no state 'A\\?'"),
        ("A-2 = 1", "no state 'A-2'"),
        ("{'A': [9.668, 7.1]}", "More than one number"),
        pytest.param("[1," * 5000, "no value to check", id="deep"),
        ("A = eight", "Write a number after each"),
        ("A = nan", "no value to check"),
        ("A = 1/0", "not a number"),
        ({"A": [1, 2]}, "not a number"),
        *(
            (f"A = {text}", "sum after 'A' can't be worked out")
            for text in ["1 +", "(1 + 2/2", "1 + γ·2", "1 + 0.5 G1", "8.03 +- 0.2", "1/(2 - 2)"]
        ),
        ("A = (-8)^0.5", "can't be worked out"),
        ("A=(1+2)/2 B=3", "a comma after"),
        ("A = 9^9^9^9", "can't be worked out"),
        pytest.param("A = " + "1 + " * 5000 + "1", "can't be worked out", id="long"),
        ("A = 8..03", "More than one number follows 'A'"),
        ("A: 4 -8.03", "More than one number follows 'A'"),
        ("A 4 8.03\nB 5 8.41", "More than one number follows 'A'"),
        ("1, 2, 3", "one number for each of the 2 states"),
        ("A = 1, A = 2", "two different values"),
        ("T = 0", "no value to check"),
        ("", "no value to check"),
        (pd.DataFrame({"x": [1], "y": [2]}), "several columns"),
    ],
)
def test_what_cannot_be_checked_gets_a_plain_message(answer, cause):
    with pytest.raises(AnswerError, match=cause):
        diagnose(FIVE, 0.9, answer)


@given(st.text("AB01 ,.=:/-+*^²%$e[](){}'V\n", max_size=25), st.sampled_from(["first", "returns"]))
def test_any_text_gives_a_verdict_or_a_message(text, task):
    try:
        outcome = diagnose(FIVE, 0.9, text, task).headline
    except AnswerError as error:
        outcome = str(error)
    assert outcome.endswith(".")

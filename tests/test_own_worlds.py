import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from mcfv import WORLDS, EpisodeError, estimate
from mcfv.charts.diagram import diagram
from mcfv.episodes import MAX_STEPS
from mcfv.experiments import average_errors, longest_run, most_repeats, repeat_experiment
from mcfv.worlds import END, NEW_WORLD, World

PLAIN = "start, A, 1\nA, B, 0.5, -1\nA, end, 0.5, 2\nB, A, 1, 0"


def walk(size, start):
    """Left or right at random among 1 to `size`. Leaving on the right earns 1."""
    name = {0: "end", size + 1: "end"}
    rows = [
        f"{i} {name.get(j, j)} 1/2 {int(j > size)}"
        for i in range(1, size + 1)
        for j in (i - 1, i + 1)
    ]
    return "\n".join([f"start {start} 1", *rows])


@pytest.mark.parametrize(
    "text",
    [
        "From,To,Probability,Reward\r\nSTART,A,1,\r\nA,B,.5,-1\r\nA,End,.5,+2\r\nB,A,1.0,0\r\n,,,",
        "\ufefffrom\tto\tp\tr\nstart\tA\t100%\t\nA\tB\t50%\t−1\n\tend\t50 %\t2\nB\tA\t1\t0",
        "start;A;1;0\nA;B;0,5;-1\nA;end;0,5;2,0\nB;A;1;0",
        "| From | To | P(s'\\|s) | Reward |\n|:--|---|--:|---|\n| start | A | 1 | |\n"
        "| **A** | `B` | $\\frac{1}{2}$ | -1 |\n| A | end | 1 / 2 | 2 |\n| B | A | 1 | |",
        "from | to | prob | reward\n---|---|---|---\nstart|A|1\nA|B|1/2|-1\nA|end|1/2|2\nB|A|1",
        "```\n# my world\n  start A   1\n  A     B   1/2 -1\n  A     end 1/2  2\n\n  B A 1 0\n```",
        "start A 1\nA B 0,5 -1\nA end 0,5 2\nB A 1",
        "start -> A, 1\nA → B, 0.5, -1\nA->end 0.5 2\nB -> A, 1;",
        "s, s', r, p\nstart, A, , 1\nA, B, -1, 0.5\nA, end, 2, 0.5\nB, A, 0, 1",
        ",state,next_state,prob,reward\n0,start,A,1,0\n1,A,B,0.5,-1\n2,A,end,0.5,2\n3,B,A,1,0",
        '"start","A","1"\n"A","B","0,5","-1"\n"A","end","0,5","2"\n"B","A","1","0"',
        "('start', 'A', 1),\n('A', 'B', 0.5, -1),\n['A', 'end', 0.5, 2],\n('B', 'A', 1, 0)",
        "start,\tA,\t1\nA,\tB,\t0.5,\t-1\nA\t\tend\t0.5\t2\n\tB, A, 1, 0",
        "start & A & 1 \\\\\nA & B & 0.5 & -1 \\\\\nA & end & 0.5 & 2 \\\\\nB & A & 1 & 0",
        PLAIN + "\nB, C, 0, 7\nend, end, 1, 0",
    ],
)
def test_a_table_is_read_however_it_is_written(text):
    world = World.parse(text)
    assert world.moves() == [
        (END, "A", 1, 0),
        ("A", "B", 0.5, -1),
        ("A", END, 0.5, 2),
        ("B", "A", 1, 0),
    ]
    assert world.key == World.parse(PLAIN).key


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ('start,(0,1),1\n[0, 1],(0, 2),1,3\n"(0,2)",end,1', ("(0, 1)", "(0, 2)")),
        ("start (0, 1) 1\n(0,1) end 1 3", ("(0, 1)",)),
        (
            "start    Class 1  1\nClass 1  The pub  1  2\nThe pub  end      1  0",
            ("Class 1", "The pub"),
        ),
        ("start, 3, 1\n3.0, 007, 1\n007, 7, 1\n7, end, 1", ("3", "007", "7")),
        ("start, s, 1\ns, s', 1\ns', S, 1\nS, end, 1", ("S", "s", "s'")),
        (
            "start, cafe\u0301, 1\ncaf\u200bé, R&D, 1\nR&D, None, 1\nNone, end, 1",
            ("café", "None", "R&D"),
        ),
        ('start, "a, b; \\"c\\"", 1\n"a, b; \\"c\\"", end, 1', ('a, b; "c"',)),
    ],
)
def test_states_are_named_as_in_episodes(text, states):
    world = World.parse(text)
    assert world.states == states
    assert World.parse(world.to_text()).key == world.key


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "Expected the text"),
        ("from, to, probability, reward", "no rows"),
        ("A, end, 1, 0", "such as: start, A, 1"),
        (PLAIN + "\nB, end, 0.2", "from 'B' sum to 1.2, not 1."),
        ("start, A, 0.5\nA, end, 1", "from 'start' sum to 0.5"),
        ("start, A, 1" + "\nA, end, 0.333" * 3, "sum to 0.999, not 1. Fractions"),
        ("start, A, 1\nA, Goal, 1, 1", "no way on from 'Goal'"),
        ("start, pub, 1\nPub, end, 1", "'pub' and 'Pub' are two states"),
        ("start, A, 1\nA, end, 0.9\nA, B, 0.1\nB, B, 1\nB, end, 0", "to end from 'B'."),
        (PLAIN + "\nC, D, 1\nD, C, 1", "to end from 'C', 'D'."),
        ("start, A, 1\nA, A, 0.9999\nA, end, 0.0001", "too long: from 'A'"),
        ("start, A, 1\nA, A, 1\nA, end, 1e-30", "too long: from 'A'"),
        # The mean length is 2, but one episode in a million has a million steps.
        ("start A 1\nA end 0.999999\nA B 1e-6\nB B 0.999999\nB end 1e-6", "too long: from 'B'"),
        pytest.param(walk(500, 250), "too long: from '25", id="long walk"),
        pytest.param(walk(501, 250), "501 states, and may have 500", id="states"),
        pytest.param("A, B, 1\n" * 20_001, "at most 20,000 rows", id="rows"),
        pytest.param("A" * 500_001, "at most 500,000 characters", id="characters"),
        pytest.param("A, B, 1; " * 200, "Line 1 is too long", id="line"),
        pytest.param(f"start, {'A' * 201}, 1", "at most 200 printable", id="name"),
        ("start, A, 1\n\nA, end, 50, 1", "Line 3: the probability is '50'"),
        ("start, A, 1\nA, end, -0.5", "Line 2: the probability is '-0.5'"),
        ("start, A, 1\nA, end, 1/0", "Line 2: the probability is '1/0'"),
        ("start\tA\t1\nA\tend\t\t1", "Line 2: the probability is missing"),
        ("start, A, 1\nA, end, 1, nan", "Line 2: the reward 'nan'"),
        ("start, A, 1\nA, end, 1, 1e999", "Line 2: the reward '1e999'"),
        ("start; A; 1\nA; end; 1; 1,000", "could be 1000 or 1.000"),
        ("start, A, 1\nA, end, 1, 0,5", "Line 2: it has 5 cells"),
        ("start, A, 1\nA, end, 1, 2\t5", "Line 2: the reward '2\\t5'"),
        ("start, A", "Line 1: it has 2 cells"),
        ("start, , 1", "Line 1: a state is missing"),
        ("start, (0, 1, 1", "Line 1: a bracket is not closed"),
        ("start, A, 1, 5\nA, end, 1", "Line 1: 'start' only chooses"),
        ("start, end, 1", "Line 1: 'start' only chooses"),
        ("start, A, 1\nA, Start, 1", "Line 2: no move leads to 'start'"),
        (PLAIN + "\nend, A, 1", "Line 5: nothing follows 'end'"),
        ("state, action, next, p, r\nA, go, end, 1, 0", "The column 'action'"),
        ("from, to, reward\nA, end, 1", "no column 'probability'"),
    ],
)
def test_a_faulty_table_is_refused_with_the_place(text, message):
    with pytest.raises(EpisodeError, match=re.escape(message)):
        World.parse(text)


CELLS = [
    "start",
    "end",
    "A",
    "b c",
    "(0, 1)",
    "1",
    "1/2",
    "0",
    "-1",
    "",
    "to",
    "p",
    '"',
    "$",
    "->",
    ")",
]


@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=6), max_size=5),
    st.sampled_from([", ", "\t", " ", "|", ";"]),
)
def test_any_text_gives_a_world_or_a_refusal(rows, separator):
    try:
        world = World.parse("\n".join(map(separator.join, rows)))
    except EpisodeError:
        return
    assert len(world.sample(3)) == 3


def test_the_new_world_has_the_values_that_algebra_gives():
    # A = 2/3·(1 + B) and B = (A − 1)/2 + 5/2.
    world = World.parse(NEW_WORLD)
    assert world.true_values(1).to_dict() == approx({"A": 3, "B": 3.5})
    assert estimate(world.sample(50_000), 1).values.tolist() == approx([3, 3.5], abs=0.05)
    assert (world.featured, world.description) == ("A", "2 states and 5 moves.")


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_a_built_in_world_is_the_same_after_editing_nothing(world):
    same = World.parse(world.to_text())
    assert list(same.sample(1000, 3)) == list(world.sample(1000, 3))
    assert same.true_values(0.9).to_dict() == approx(world.true_values(0.9).to_dict())
    assert (same.fields, same.layout, diagram(same)) == (world.fields, world.layout, diagram(world))


def test_the_key_changes_with_anything_that_changes_a_run():
    swapped = "start, A, 1\nA, end, 0.5, 2\nA, B, 0.5, -1\nB, A, 1, 0"
    texts = PLAIN, swapped, PLAIN.replace("2", "3"), PLAIN.replace("B", "C")
    assert len({World.parse(text).key for text in texts}) == 4


def test_a_state_that_no_episode_reaches_has_a_true_value_and_a_mention():
    world = World.parse(PLAIN + "\nC, A, 1, 10")
    assert world.true_values(1)["C"] == approx(11)
    assert "No episode reaches 1 of the states" in world.description


def test_rounded_thirds_are_thirds():
    world = World.parse("start, A, 1" + "\nA, end, 0.3333333, 3" * 3)
    assert world.true_values(1)["A"] == approx(3, rel=1e-12)


@pytest.mark.parametrize(
    "text",
    [walk(140, 70), "start A 1\nA end 0.99\nA B 0.01\nB B 0.9998\nB end 0.0002"],
    ids=["long", "heavy tail"],
)
def test_the_longest_worlds_leave_room_for_every_view(text):
    world = World.parse(text)
    assert 0.6 * MAX_STEPS < world.most_episodes * world.mean_length < 0.8 * MAX_STEPS
    n = longest_run(world)
    assert n >= 10
    assert 10 <= most_repeats(world, n) <= world.most_episodes / n


def test_a_world_of_ones_own_can_be_repeated():
    world = World.parse(walk(19, 10))
    assert world.true_values(1).tolist() == approx([i / 20 for i in range(1, 20)])
    runs = repeat_experiment(world, 1, world.featured, 5, 400).xs("First-visit")
    assert runs["mse"][5] == approx(0.25 / 5, rel=0.2)
    errors = average_errors(world, 1, {"TD(0)": [0]}, 0.5, 2, 10)
    assert errors.iloc[-1, 0] == approx(30**0.5 / 20)  # with α = 0, nothing is learned


def test_a_diagram_shows_a_fraction_where_a_decimal_would_be_rounded():
    world = World.parse("start, A, 1\nA, A, 1/3\nA, B, 1/4\nA, end, 5/12\nB, end, 1")
    assert re.findall("<td>(.*?)</td>", diagram(world).dot) == ["1/3", "0.25", "5/12", "1"]


def test_names_stay_text_in_a_diagram():
    name = '"a\\"]; x -> <b>&\\\\N"'
    dot = diagram(World.parse(f"start, {name}, 1\n{name}, node, 1\nnode, end, 1")).dot
    assert 'label="a&quot;]; x -&gt; &lt;b&gt;&amp;\\\\N"' in dot
    assert dot.count("->") == 3


def test_a_large_world_is_drawn_near_its_start():
    world = World.parse(walk(99, 50))
    assert re.findall(r'label="(\d+)" style="rounded,dashed"', diagram(world).dot) == ["46", "54"]
    assert "Of 99 states" in diagram(world).legend
    assert diagram(WORLDS["blackjack"]).legend.startswith("Too large to draw: 200 states")


def test_the_four_by_three_world_is_drawn_as_in_the_book():
    dot = diagram(WORLDS["four-by-three"]).dot
    assert re.findall(r'label="(\(\d, \d\)|)', dot) == [
        *("(1, 3)", "(2, 3)", "(3, 3)", "(4, 3)"),
        *("(1, 2)", "", "(3, 2)", "(4, 2)"),
        *("(1, 1)", "(2, 1)", "(3, 1)", "(4, 1)"),
    ]
    tips = [
        complex(float(x), float(y))
        for x, y in re.findall(r'(?:tail|head)\d+ \[pos="(.*),(.*)!', dot)
    ]
    directions = [
        (head - tail) / abs(head - tail) for tail, head in zip(tips[::2], tips[1::2], strict=True)
    ]
    assert directions == approx([1, 1, 1, 1j, 1j, 1j, -1, -1, -1])


def test_pairs_of_numbers_are_one_state_however_they_are_spelled():
    world = World.parse("start, (3, 0), 1\n(3.0, -0.0), end, 1, 2")
    assert world.true_values(1).to_dict() == {"(3, 0)": 2}

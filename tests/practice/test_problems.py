import json
import re
import zlib
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest

from mcfv import EpisodeError, Episodes, parse
from mcfv.arithmetic import NOTATIONS
from mcfv.practice import (
    LEVELS,
    Problem,
    hints_for,
    level_handout,
    make_problem,
    own_handout,
    worked_solution,
)
from mcfv.ui.state.links import from_query
from tests import oracle
from tests.oracle import CLASSIC
from tests.practice.plain_mistakes import plain

# No return or value of these is near a reward, a step's number or γ, however it is rounded.
TELLING = [
    [("A", 1013), ("B", 2027), ("A", 3041), ("C", 5077), ("B", 0)],
    [("B", 7121), ("C", 1307), ("A", 4409), ("A", 0)],
]


def own(pairs, gamma, task="first", episode=1):
    return Problem.own(Episodes.from_pairs(pairs), gamma, task, episode)


def text_of(sheet):
    return unescape(re.sub(r"(?s)<style>.*</style>|<a .*?</a>|<[^>]*>", " ", sheet.html))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("level", [1, 2, 3, 5])
def test_each_mistake_that_a_level_exposes_is_named(level, seed):
    problem, rules = Problem.numbered(level, seed), LEVELS[level]
    pairs = list(problem.episodes)
    if rules.task == "returns":  # with each step a state of its own, values are returns
        pairs = [[(str(k), reward) for k, (_, reward) in enumerate(pairs[0])]]
    for name in rules.exposes:
        answer = {s: f"{v:.2f}" for s, v in plain(name, pairs, rules.gamma).items()}
        names = [found.name for found in problem.check(answer).mistakes]
        assert name in names[: 1 if rules.tells_mistakes_apart else None]


def test_level_4_asks_for_every_visit_values():
    problem = Problem.numbered(4, 7)
    every, first = (oracle.values(list(problem.episodes), 0.5, v) for v in ("every", "first"))
    assert problem.check(every).correct
    assert problem.check(first).mistakes[0].name == "first-visit"


@pytest.mark.parametrize(
    ("level", "checksum"),
    [(1, 2497923147), (2, 3940814394), (3, 2219007708), (4, 627091182), (5, 3085337809)],
)
def test_links_to_problems_keep_their_meaning(level, checksum):
    problems = [list(make_problem(level, seed)) for seed in range(60)]
    assert zlib.crc32(json.dumps(problems).encode()) == checksum


def test_only_a_gamma_of_ones_own_is_warned_about():
    problem = Problem.numbered(2, 1)
    answer = oracle.values(list(problem.episodes), 1)
    assert (problem.check(answer).correct, problem.check(answer).notes) == (True, ())
    assert "γ is 1" in Problem.own(problem.episodes, 1).check(answer).notes[0]


def test_a_mistake_in_ones_own_returns_keeps_the_episodes_number():
    assert own(CLASSIC, 0.5, "returns", 2).check([-1.25, 0.75, -0.75]).mistakes[0].episode == 2


@pytest.mark.parametrize("task", ["first", "every", "returns"])
def test_links_open_the_same_episodes(task):
    problem = own([[("γ = 1", 0.1), ("a&b", -2), ((0, 1), 1e-9)]], 0.9, task)
    for link in problem.link(), problem.explore_link():
        query = parse_qs(urlsplit(link).query)
        assert from_query(query).link_fault == ""
        assert query["gamma"] == ["0.9"]
        assert list(parse(query["episodes"][0])) == list(problem.episodes)
    assert own([[("A", 1)] * 500], 1).link() is None


def test_hints_go_on_from_what_is_right():
    problem = own(CLASSIC, 0.5, "returns", 2)
    assert hints_for(problem)[0] == "Start at the end. Nothing follows step 2, so G₂ = R₂."
    assert hints_for(problem, problem.check("G2 = -3, G1 = 9"), NOTATIONS["t"]) == [
        "Now step 1: G₁ = R₂ + γ·G₂ = 3 + 0.5 × G₂.",
        "Now step 0: G₀ = R₁ + γ·G₁ = −2 + 0.5 × G₁.",
    ]
    problem = own(CLASSIC, 1)
    assert hints_for(problem, problem.check("A = 1")) == [
        "For B, count the first visit in each episode: step 2 of episode 1, step 0 of episode 2.",
        "In episode 1, work back from step 4 to G₂, with Gₖ = Rₖ + γ·Gₖ₊₁.",
        "In episode 2, work back from step 2 to G₀, with Gₖ = Rₖ + γ·Gₖ₊₁.",
        "V(B) is the mean of its 2 returns.",
    ]


def leaks(text, problem):
    """The numbers in the text that are within 1% of a value or a return that takes any working."""
    pairs, gamma = list(problem.episodes), problem.gamma
    secrets = [oracle.discounted_sum(e[k:], gamma) for e in pairs for k in range(len(e) - 2)]
    if problem.task != "returns":
        secrets += oracle.values(pairs, gamma, problem.task).values()
    numbers = [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]
    return [n for n in numbers if any(abs(n - secret) <= 0.01 * secret for secret in secrets)]


@pytest.mark.parametrize("task", ["first", "every", "returns"])
def test_no_question_hint_or_question_sheet_gives_an_answer_away_even_rounded(task):
    problem = own(TELLING, 0.9, task)
    handout = own_handout(problem)
    shown = [problem.title, problem.question, *hints_for(problem), text_of(handout.questions)]
    assert leaks(" ".join(shown), problem) == []
    assert leaks(text_of(handout.solutions), problem)
    assert leaks("G₀ is about 9,000", problem) == [9000]  # it is 9001.643


def test_only_a_findings_right_side_gives_the_answer_away():
    problem = own(TELLING[:1], 0.9)
    verdict = problem.check({"A": plain("last-visit", TELLING[:1], 0.9)["A"]})
    assert set(leaks(str(verdict), problem)) == {float(verdict.marks[0].typed)}
    assert leaks(verdict.mistakes[0].right, problem) == [9001.643]


def test_a_solution_writes_out_every_return_visit_and_average():
    sections = worked_solution(Episodes.from_pairs(CLASSIC), 1, "first")
    rows = [" | ".join(row).replace("\xa0", " ") for section in sections for row in section.rows]
    assert "A | G₁ = 2 + 1 × (−3) = −1 | repeat" in rows
    assert "B | (−3 − 2) / 2 = −2.5" in rows
    assert sum("| G" in row for row in rows) == 8


def test_an_episode_that_was_cut_off_is_not_said_to_end():
    problem = Problem.own(Episodes.from_arrays([0], [1], [1], ["A"], cut_off=True), 1)
    assert "A +1 → cut off" in own_handout(problem).questions.html


def test_an_equation_can_break_only_before_a_term_or_its_result():
    section = worked_solution(Episodes.from_pairs(CLASSIC), 1, "first", NOTATIONS["t"])[0]
    parts = [part.replace("\xa0", " ") for part in section.rows[1][1].split(" ")]
    assert parts == ["G₁ = 2", "+ 1 × (−3)", "= −1"]
    assert "Rₜ₊₁" in section.text


def test_each_sheet_names_its_level_numbers_and_links():
    handout = level_handout(3, 2, first=7, app="https://example.org/mcfv/")
    for kind, sheet in ("questions", handout.questions), ("solutions", handout.solutions):
        assert sheet.file_name == f"mcfv-level-3-problems-7-8-{kind}.html"
        assert "Level 3, problem 8" in sheet.html
        assert ">https://example.org/mcfv/practice?level=3&amp;problem=7</a>" in sheet.html


def test_a_handout_that_is_too_large_is_refused():
    with pytest.raises(EpisodeError, match="1 to 30 problems"):
        level_handout(1, 31)
    with pytest.raises(EpisodeError, match="up to 200 steps"):
        own_handout(own([[("A", 1)] * 201], 1))


def test_states_stay_text_in_handouts():
    problem = own([[("`<b>|*x*", 1)]], 1)
    handout = own_handout(problem)
    assert "<b>" not in handout.questions.html + handout.solutions.html

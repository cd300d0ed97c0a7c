import re

import pytest

from mcfv.practice import LEVELS, make_problem
from tests import oracle

# Far from the rewards and from each other, so a number near one of them can only be a leak.
TELLING = [[("A", 4000), ("B", 3000), ("A", 2000), ("B", 1000)], [("B", 700), ("A", 500)]]
RETURNS = [9049, 5610, 2900]  # of the first episode at γ = 0.9, by hand; the last is its reward


def leaks(page, secrets):
    """The numbers on the page, in any text, label or tooltip, that are within 1% of a secret."""
    protos = [getattr(element, "proto", None) for element in page.at]
    shown = "label", "body", "help", "placeholder"
    parts = [str(getattr(proto, name, "")) for proto in protos for name in shown]
    text = re.sub("<style>.*?</style>", "", " ".join([page.text, *parts]), flags=re.DOTALL)
    numbers = [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]
    return {n for n in numbers if any(abs(n - secret) <= 0.01 * secret for secret in secrets)}


@pytest.mark.parametrize(
    ("task", "answer", "mistake"),
    [
        ("first", "A = 1700, B = 1075", "Last visits, not first visits"),
        ("returns", "10000, 6000, 3000, 1000", "No discount"),
    ],
)
def test_nothing_gives_the_answer_away_unasked_even_rounded(app, task, answer, mistake):
    page = app("practice", source="paste", gamma="0.9", task=task).set(
        "Your episodes", str(TELLING)
    )
    secrets = [*RETURNS, *oracle.values(TELLING, 0.9).values()]
    assert leaks(page, secrets) == set()
    assert mistake in page.set("Your answer", answer).text
    for _ in range(8):
        assert leaks(page.click("Hint"), secrets) == set()
    assert 9049 in leaks(page.set("Show the worked solution", True), secrets)
    page.set("Show the worked solution", False).set("Your answer", "9000, 1")
    assert leaks(page, secrets) == {9000}  # the check sees a rounded answer, here the learner's own


def test_the_samples_note_is_hidden_here_since_it_gives_the_answer(app):
    page = app("practice", sample="two-episodes")
    assert not any("2.5" in caption.value for caption in page.at.caption)


def test_an_answer_for_another_gamma_offers_that_gamma(app):
    page = app("practice", sample="five-episodes").set("Your answer", "A = 9.75, B = 9.4")
    assert page.click("Use γ = 1").at.success


def test_a_right_answer_on_easy_data_offers_a_harder_problem_and_keeps_the_answer(app):
    page = app("practice", sample="predictor").set("Your answer", "A = 0, B = 3/4")
    page.click("Try a problem that tells them apart")
    assert (page.link["level"], page.widget("Your answer").value) == ("3", "")
    assert page.click("Use my episodes").widget("Your answer").value == "A = 0, B = 3/4"


def test_a_link_gives_the_same_problem(app):
    answer = str(oracle.values(list(make_problem(3, 42)), 0.5))
    assert app("practice", level="3", problem="42").set("Your answer", answer).at.success


def test_an_unknown_state_gets_a_plain_message(app):
    assert (
        "There is no state 'Z'"
        in app("practice", sample="predictor").set("Your answer", "Z = 1").text
    )


def test_the_returns_task_marks_the_chosen_episode_and_names_it_in_a_mistake(app):
    page = app("practice", sample="five-episodes", task="returns", episode="5")
    assert "5.  B +8 → B +2 → end" in page.text
    assert page.set("Your answer", "G1 = 2").at.info[0].value == "Right so far, with 1 to go."
    assert (
        "Episode 5, step 0, in state B, with this mistake: G = 10."
        in page.set("Your answer", "10, 2").text
    )
    assert page.set("Your answer", "G0 = 9.8, G1 = 2").at.success
    assert "G₀ = 8 + 0.9 × 2 = 9.8" in page.set("Show the worked", True).text.replace("\xa0", " ")
    assert not page.set("Episode, of", 4).at.success
    assert not page.widget("Show the worked").value


def from_the_top_bar(page):
    page.at.query_params.clear()  # as the browser does
    return page.go("practice")


def test_it_opens_on_a_problem_unless_there_are_episodes_to_ask_about(app):
    assert app("practice").run().link == {"problem": "1", "level": "1"}
    assert "problem" in from_the_top_bar(app()).link
    assert "problem" in from_the_top_bar(app(world="random-walk")).link
    assert "1.  X +7 → end" in from_the_top_bar(app().paste("X, 7")).text
    assert "5.  B +8" in from_the_top_bar(app(sample="five-episodes")).text
    assert "72 more episodes" in app("practice").click("Use my episodes").run().text


@pytest.mark.parametrize("link", [{"sample": "study-week"}, {"task": "every"}, {"gamma": "0.5"}])
def test_a_link_about_episodes_opens_on_them(app, link):
    assert "72 more episodes" in app("practice", **link).text


def test_hints_add_up_in_the_chosen_notation_and_skip_what_is_right(app):
    page = app("practice", level="1", problem="1").set("For hints", "t")
    assert "G₃ = R₄" in page.click("Hint").text
    assert ("G₂ = R₃" in page.click("Hint").text, "G₃ = R₄" in page.text) == (True, True)
    assert "Hint" not in page.set("Your answer", "G3 = 5, G2 = 3.5").text
    assert "Hint 1: Now step 1" in page.click("Hint").text
    assert "Rₜ₊₁" in page.set("Show the worked", True).text


def test_each_solved_problem_counts_once_and_none_is_warned_about_its_own_gamma(app):
    page = app("practice", level="2", problem="1")
    for solved, level in enumerate([2, 4, 5], 1):
        if level != 2:
            page.set("Problem level", level)
        episodes = list(make_problem(level, int(page.run().link["problem"])))
        values = oracle.values(episodes, LEVELS[level].gamma, LEVELS[level].task)
        page.set("Your answer", str(values)).run()
        assert f"[{solved} problem" in page.at.main.markdown[0].value
        assert "same answer" not in page.text


def test_on_large_data_wrong_marks_come_first_and_the_solution_lists_numbers(app):
    steps = [(f"s{i}", 1) for i in range(300)]
    page = app("practice", source="paste", gamma="0").set("Your episodes", str([steps]))
    page.set("Your answer", str(dict(steps) | {"s299": 5}))
    assert ("s299 = 5" in page.text, "299 right, 1 wrong" in page.text) == (True, True)
    assert "first 200 right numbers" in page.set("Show the worked", True).text

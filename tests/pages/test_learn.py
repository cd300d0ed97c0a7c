import json

import pytest

from mcfv import estimate
from mcfv.arithmetic import NOTATIONS
from mcfv.episodes import Episodes
from mcfv.results.walkthrough import Cursor
from mcfv.ui.lessons import steps, story
from mcfv.ui.panels import strip
from mcfv.ui.state.learn import LESSONS
from tests.oracle import CLASSIC


def words(page):
    return " ".join(text.value for text in page.at.main.markdown) + page.text


def chains(page):
    sent = [part.proto for part in page.at.get("bidi_component")]
    return [json.loads(part.json)[0] for part in sent if part.component_name == "mcfv_strip"]


def returns_shown(page):
    return [step["return"] for step in chains(page)[0]["steps"]]


def answer(page, text):
    page.widget("Your answer").set_value(text)
    return words(page.click("Check"))


def test_the_story_is_the_one_that_the_words_tell():
    assert list(story.run().episodes) == [
        [("Desk", -1), ("Cafe", 1), ("Desk", -1), ("Exam", 12)],
        [("Desk", -1), ("Exam", 12)],
        [("Desk", -1), ("Cafe", 1)],
    ]
    # Desk = −1 + (12 + Cafe)/4 and Cafe = 1 + Desk/4.
    true = {"Desk": 2.4, "Cafe": 1.6, "Exam": 12}
    assert story.WORLD.true_values(0.5).to_dict() == pytest.approx(true)
    assert story.run(1_003).values.to_dict() == pytest.approx(true, abs=0.05)
    assert len(steps.STEPS) == LESSONS


@pytest.mark.parametrize("lesson", range(1, LESSONS + 1))
def test_a_link_opens_any_lesson_with_the_rules_and_nothing_given_away(app, lesson):
    page = app("learn", lesson=str(lesson))
    assert page.at.main.subheader[0].value.startswith(f"{lesson}. ")
    assert "Coin toss: Exam or Cafe" in page.text
    assert not any('class="mcfv-reply' in part.proto.body for part in page.at.main.get("html"))


def test_the_question_comes_after_two_episodes_and_leads_on(app):
    page = app("learn").click("Draw an episode")
    assert "better state" not in words(page)
    page.click("Draw another episode")
    assert [chain["title"] for chain in chains(page)] == ["Episode 1", "Episode 2"]
    assert "It pays more now" in words(page.click("The Cafe"))
    assert "**value**" not in words(page)
    assert "**value**" in words(page.click("The Desk"))
    assert page.click("Next: the return").link["lesson"] in ("2", ["2"])


def test_returns_are_asked_for_backwards_and_then_follow_gamma(app):
    page = app("learn", lesson="2", notation="t")
    assert "Right. G₃ = 12" in answer(page, "12")
    assert "Not 11. That adds the rewards in full" in answer(page, "11")
    assert returns_shown(page) == ["G₀ = ?", "G₁ = ?", "G₂ = ?", "G₃ = 12"]
    assert "G₂ = −1 + 0.5 × 12 = 5" in words(page.click("Show me"))
    answer(page, "G1 = 3,5")
    assert "Rₜ₊₁ is the reward on leaving step t" in answer(page, "3/4")
    assert "Rₖ is the reward on leaving step k" in words(page.set("As a formula", "k"))
    page.set("γ", 1.0)
    assert returns_shown(page) == ["G₀ = 11", "G₁ = 12", "G₂ = 11", "G₃ = 12"]
    page.click("Clear my answers and start again").click("2")
    assert "What is G₃" in words(page)


@pytest.mark.parametrize(
    ("task", "name", "typed", "said"),
    [
        ("returns", "G₃", "6", "halves the step's own reward"),
        ("returns", "G₂", "-1", "own reward alone"),
        ("returns", "G₂", "1.25", "halves from the episode's start"),
        ("returns", "G₂", "40", "Not 40. Hint."),
        ("first", "Desk", "2.56", "counts the repeat too"),
        ("first", "Desk", "3.17", "in place of the first visit"),
        ("first", "Cafe", "1.5", "divides by all the episodes"),
        ("first", "Cafe", "2.3", "is close"),
        *(("first", "Cafe", text, "just one number") for text in ("<b>", "1 2", "1e999", "=")),
    ],
)
def test_a_wrong_try_gets_its_reason(task, name, typed, said):
    reply = story.check(task, name, typed, "Working.", "Hint.")
    assert said in reply.text
    assert not reply.settled
    assert "Working." not in reply.text


def test_first_visits_are_marked_only_once_the_averages_are_found(app):
    page = app("learn", lesson="4")
    assert "(0.75 + 5 − 0.5) / 3" in answer(page, "1.75")
    assert {step["visit"] for step in chains(page)[0]["steps"]} == {""}
    assert "(3.5 + 1) / 2" in answer(page, "2.25")
    assert chains(page)[0]["steps"][2]["visit"] == "repeat"


def test_the_true_value_is_told_only_after_a_guess_and_many_episodes(app):
    page = app("learn", lesson="5").click("Near 5").click("Add 1").click("Add 10")
    assert "After 14 episodes" in words(page)
    assert "closes in" not in words(page)
    assert "closes in on 2.4. Not 5" in words(page.click("Add 1,000"))


def lit(page):
    (body,) = (part.proto.body for part in page.at.main.get("html") if "<mark" in part.proto.body)
    return body.partition("<mark")[2].partition("</mark>")[0]


def test_each_line_chosen_is_lit(app):
    page = app("learn", lesson="6")
    for label in ("G[k] = reward + …", "return {s: sum(g) …", "if state not in seen"):
        assert label.removesuffix(" …") in lit(page.click(label))
    assert "Right." in page.text


def test_the_code_panel_keeps_names_as_text_and_owns_up_to_every_visit(app):
    page = app(episodes='[[["<b>", 1], ["<b>", 2]]]', gamma="1", walk="4", code="1")
    assert "if state not in seen" in lit(page)
    assert "{<b>}" in page.text
    page.set("Every visit", True)
    assert "append" in lit(page)
    assert "without the lines struck out" in page.text
    assert "[3, 2]" in page.text


def test_the_strip_follows_the_notation_and_tells_so_far_from_final():
    result = estimate(CLASSIC, 1)
    returns, average = strip.content(result, 1, 0, None, NOTATIONS["t"])["panels"]
    assert returns[1].startswith("G₀ = R₁ + γ·G₁")
    assert average[0].endswith("The final V(A) is 1.")
    assert average[1] == "V(A) so far = 2 / 1 = 2"
    walking = strip.content(result, 1, 0, Cursor(result.episodes, 1, 6), NOTATIONS["k"])
    assert "final" not in str(walking)


def test_the_strip_says_how_an_episode_ends():
    episodes = Episodes.from_arrays([0] * 62, [1] * 62, [1, 1, 60], ["s"], [False, True, True])
    ends = [strip.chain(estimate(episodes), n, chosen=0)["end"] for n in (1, 2, 3)]
    assert ends == ["end", "cut off", "…"]

import pytest

from tests.pages import tables

CUT_OFF = "episode,state,reward,truncated\n1,A,1,False\n1,A,1,False\n1,A,1,True"


def numbers(page):
    return tables.as_numbers(tables.shown(page.at))


def test_the_gamma_view_says_how_far_a_value_moves(app):
    assert "V(A) goes from 1 to 3." in app("compare", episodes="A, 1, B, 2").text


def test_batch_td_differs_from_monte_carlo_on_example_6_4(app):
    row = numbers(app("compare", sample="predictor", view="methods")).loc["A"]
    assert (row["First-visit"], row["Batch TD(0)"]) == pytest.approx((0, 0.75))


def test_td_follows_its_step_size_and_a_world_adds_the_error(app):
    page = app("compare", episodes="A, 1, B, 2", view="methods").set("TD step size", 0.5)
    assert numbers(page)["TD(0)"].tolist() == [0.5, 1]
    assert "the RMS error is" in page.set("Episodes from", "world").set("RMS error", True).text


def test_the_bias_view_offers_a_world_and_caps_the_job(app):
    page = app("compare", view="bias").click("Try it on the loop world")
    assert "The true V(s) is 10." in page.text
    assert "the most that one visitor may run" in page.set("Episodes in a run", 1000).text


@pytest.mark.parametrize("measure", ["spread", "bias", "mse"])
def test_a_state_that_no_run_visits_gets_a_sentence(app, measure):
    link = {"world": "blackjack", "n": "50000", "focus": "(12, 2, True)", "view": "bias"}
    page = app("compare", **link, length="2", repeats="10", measure=measure)
    assert "No run visited (12, 2, True)" in page.text


def test_the_gamma_view_has_a_table_with_the_chosen_gamma(app):
    table = numbers(app("compare", episodes="A, 1, B, 2", gamma="0.25"))
    assert table.loc["A"].tolist() == [1, 1.5, 2, 2.8, 2.98, 3]


def test_a_world_suggests_a_starting_value_but_a_stored_link_keeps_0(app):
    page = app("compare", world="random-walk").set("Question", "methods")
    assert page.link["start"] == "0.5"
    assert "TD(0) starts from 0 " in app("compare", world="random-walk", view="methods").text


def test_constant_alpha_monte_carlo_moves_from_the_starting_value(app):
    link = {"episodes": "A, 1, B, 2", "gamma": "1", "view": "methods", "alpha": "0.5"}
    page = app("compare", **link).set("Starting value", 1.0).set("Constant-α", True)
    assert numbers(page)["First-visit"].tolist() == [2, 1.5]


def test_one_link_reproduces_example_6_2(app):
    page = app("compare", world="random-walk", n="100", gamma="1", view="runs", start="0.5")
    last = numbers(page)["100"]
    independent = {
        "TD(0), α = 0.05": 0.036,
        "TD(0), α = 0.1": 0.055,
        "Every-visit, α = 0.01": 0.096,
    }
    assert last[list(independent)].to_dict() == pytest.approx(independent, abs=0.01)
    assert last.filter(like="TD").max() < last.filter(like="Every").min()


def test_averaging_over_runs_offers_a_world_caps_the_job_and_needs_a_step_size(app):
    page = app("compare", view="runs").click("Try it on the random walk world")
    assert page.link["start"] == "0.5"
    assert "at most 500 runs" in page.set("World", "blackjack").set("Runs", 1000).text
    assert page.set("TD(0)", []).set("Every-visit", []).at.info


def test_the_lessons_bias_link_shows_first_visit_ahead_by_five_episodes(app):
    link = {"world": "loop", "gamma": "1", "view": "bias", "measure": "mse"}
    assert "ahead from 5 episodes on" in app("compare", **link, length="10", repeats="20000").text


def test_cut_off_episodes_bring_a_note_and_no_false_claim(app):
    page = app("compare", episodes=CUT_OFF, gamma="0.5")
    assert "all the rewards to come" not in page.text
    assert "V is too low, by about 0.25" in page.text  # 1 + ½ + ¼, of a true 2
    assert numbers(page.set("Question", "methods")).loc["A", "Batch TD(0)"] == 2


@pytest.mark.parametrize("question", ["gamma", "methods", "runs", "bias"])
def test_each_view_exports_its_chart_and_presents_without_its_table(app, question):
    link = {"world": "loop", "n": "3", "view": question, "repeats": "10", "runs": "2"}
    page = app("compare", **link)
    page.at.session_state["export"] = True
    labels = [button.label for button in page.run().at.get("download_button")]
    assert labels == ["Chart (SVG)", "Chart (PNG)"]
    assert "<table" not in str(
        [e.proto.body for e in app("compare", **link, present="1").at.get("html")]
    )

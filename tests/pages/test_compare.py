import pytest


def test_the_gamma_view_says_how_far_a_value_moves(app):
    assert "V(A) goes from 1 to 3." in app("compare", episodes="A, 1, B, 2").text


def test_batch_td_differs_from_monte_carlo_on_example_6_4(app):
    row = app("compare", sample="predictor", view="methods").table.loc["A"]
    assert (row["First-visit"], row["Batch TD(0)"]) == pytest.approx((0, 0.75))


def test_td_follows_its_step_size_and_a_world_adds_the_error(app):
    page = app("compare", episodes="A, 1, B, 2", view="methods").set("TD step size", 0.5)
    assert page.table["TD(0)"].tolist() == [0.5, 1]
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

from mcfv.practice import make_problem
from tests import oracle


def test_a_wrong_answer_gets_its_mistake_while_the_right_values_stay_hidden(app):
    page = app("practice", sample="five-episodes").set("Your answer", "A = 6.91, B = 1.6")
    assert "Last visits, not first visits" in page.text
    assert "8.0264" not in page.text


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
    assert page.click("Back to my episodes").widget("Your answer").value == "A = 0, B = 3/4"


def test_a_link_gives_the_same_problem(app):
    answer = str(oracle.values(list(make_problem(3, 42)), 0.5))
    assert app("practice", level="3", problem="42").set("Your answer", answer).at.success


def test_an_unknown_state_gets_a_plain_message(app):
    assert "There is no state 'Z'" in app("practice").set("Your answer", "Z = 1").text

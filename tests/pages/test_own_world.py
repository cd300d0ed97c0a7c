from urllib.parse import parse_qs

import pytest

from mcfv.ui.state.links import from_query
from mcfv.worlds import NEW_WORLD, WORLDS

COIN = "start, A, 1\nA, A, 1/2, 1\nA, end, 1/2, 3"  # V = ½(1 + V) + ½·3, so V = 4


def captions(page):
    return " ".join(caption.value for caption in page.at.caption)


def test_a_typed_world_has_true_values_a_diagram_and_a_link(app):
    page = app("compare", world="loop", view="bias", repeats="50").click("New world")
    assert page.widget("Its moves").value == NEW_WORLD
    assert "The true V(A) is 4." in page.set("Its moves", COIN).text
    assert page.at.get("graphviz_chart")
    assert app("compare", **page.link).text == page.text


@pytest.mark.parametrize("name", ["student", "four-by-three"])
def test_an_unedited_copy_gives_the_same_values_at_the_same_gamma(app, name):
    page = app(world=name)
    before = page.summary
    assert page.click("Edit this world").summary == before
    assert (page.link["world"], page.link["moves"]) == ("own", WORLDS[name].to_text())


def test_a_grid_has_its_own_legend_and_a_heat_map(app):
    page = app(moves=WORLDS["four-by-three"].to_text()).set("Heat map", True)
    assert "Each square" in captions(page)
    assert "Each arrow" not in captions(page)


def test_a_new_world_does_not_lose_the_one_before(app):
    page = app(moves=COIN).click("New world").click("Bring back my earlier text")
    assert page.widget("Its moves").value == COIN


@pytest.mark.parametrize("page", ["", "compare", "practice"])
def test_a_refusal_names_the_state_and_keeps_the_text(app, page):
    table = COIN.replace("1/2, 3", "0.4, 3")
    shown = app(page, world="own", moves=table)
    assert "The probabilities from 'A' sum to 0.9, not 1." in shown.text
    assert shown.widget("Its moves").value == table


def test_a_refusal_shows_the_line_that_it_names(app):
    assert app(moves=COIN + "\n\nA, B, often").at.main.code[0].value == "A, B, often"


def test_a_table_too_long_for_a_link_says_so_at_both_ends(app):
    page = app(world="blackjack").click("Edit this world")
    assert "too long for a link" in captions(page)
    assert "only the settings, not the world" in captions(app(**page.link))


def test_a_world_with_long_episodes_gets_fewer_of_them(app):
    slow = "start, A, 1\nA, A, 0.999, 1\nA, end, 0.001, 1"
    assert "this world allows at most" in from_query({"moves": [slow], "n": ["9000"]}).link_fault


@pytest.mark.parametrize("table", [NEW_WORLD, COIN, NEW_WORLD.replace("A, 1", "A, 1, 0")])
def test_transitions_pasted_as_episodes_are_one_click_from_a_world(app, table):
    page = app().paste(table).click("Simulate it as a world")
    assert "Your world, seed 0" in page.text
    assert page.set("Episodes from", "paste").widget("Your episodes").value == table


@pytest.mark.parametrize("link", ["moves=x&world=loop", "moves=x&episodes=x", "moves_check=1"])
def test_a_link_must_name_one_world(link):
    assert from_query(parse_qs(link)).link_fault


def test_the_sidebar_marks_no_data_beside_a_generated_problem(app):
    page = app("practice", level="1", problem="3")
    assert page.widget("Episodes from").value is None
    assert not page.at.sidebar.radio
    assert "problem" not in page.set("Episodes from", "sample").link


def test_an_uploaded_table_has_no_way_into_the_link(app):
    page = app().upload("from,to,probability,reward\nsecret,end,1,0")
    assert "Simulate it as a world" not in [button.label for button in page.at.button]

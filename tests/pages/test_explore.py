import gc
import weakref

import pytest

import mcfv
from mcfv.ui import HOME
from mcfv.ui.plumbing import cache
from mcfv.ui.state import data
from mcfv.ui.state.samples import SAMPLES
from tests import oracle

TEXT = "A, 1, B, 2, A, 4\nB, 8"


def test_it_opens_on_a_sample_whose_repeat_has_another_return(app):
    page = app()
    first, _, repeat, *_ = page.strip["steps"]
    assert (first["state"], first["visit"], first["return"]) == (
        "Class",
        "first visit",
        "G₀ = 6.11",
    )
    assert (repeat["state"], repeat["visit"], repeat["return"]) == ("Class", "repeat", "G₂ = 11")
    assert "Final first-visit values, after all 80 episodes" in page.text


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_opens_at_its_gamma_and_can_be_edited(app, name):
    sample, page = SAMPLES[name], app(sample=name)
    expected = oracle.values(list(mcfv.parse(sample.text)), sample.gamma)
    assert page.table["V(s)"].to_dict() == pytest.approx(expected, abs=1e-4)
    assert page.click("Edit this sample").widget("Your episodes").value == sample.text
    assert page.table["V(s)"].to_dict() == pytest.approx(expected, abs=1e-4)


def test_every_sample_file_is_listed():
    files = {path.name for path in (HOME / "sample_episodes").iterdir()}
    assert files == {sample.file for sample in SAMPLES.values()}


def test_values_follow_the_slider_and_the_switch(app):
    page = app().paste(TEXT).slide(0.5)
    assert (page.summary, page.slider) == ("V[A]=3.0, V[B]=6.0", 0.5)
    assert page.set("Every visit", True).summary == "V[A]=3.5, V[B]=6.0"
    assert page.slide(0.999).table["V(s)"]["B"] == pytest.approx((2 + 0.999 * 4 + 8) / 2)


def test_switching_source_or_page_loses_nothing(app):
    page = app().paste(TEXT).slide(0.5).set("Episode, of", 2).upload("Z, 7, Y, 2")
    page.set("Episodes from", "sample").go("compare").go("practice").go("")
    assert page.set("Episodes from", "upload").summary == "V[Y]=2.0, V[Z]=8.98"
    assert page.set("Episodes from", "paste").summary == "V[A]=3.0, V[B]=6.0"
    assert page.strip["episode"] == 2


def test_editing_a_sample_does_not_lose_pasted_text(app):
    page = app().paste(TEXT).set("Episodes from", "sample").click("Edit this sample")
    newer = page.set("Your episodes", "C, 1").widget("Your episodes").value
    for text in TEXT, newer:
        assert page.click("Bring back my earlier text").widget("Your episodes").value == text


def test_bad_input_names_the_line_keeps_the_text_and_shows_no_stale_result(app):
    bad = "episode,state,reward\n1,A,1\n1,B,x\n1,C,2"
    page = app().paste(TEXT).set("Your episodes", bad)
    assert page.at.error
    assert "Line 3" in page.text
    assert page.at.main.code[0].value == "1,B,x"
    assert (page.widget("Your episodes").value, page.summary) == (bad, None)


def test_ambiguous_input_asks_and_the_answer_stays_in_view_until_it_is_reset(app):
    page = app().paste("state,reward\nA,1\n\nB,3")
    assert page.summary is None
    assert page.click("Choose").summary == "V[A]=1.0, V[B]=3.0"
    assert page.link["split"] == "blank"
    assert page.set("Your episodes", "state,reward\nA,1\n\nB,4").summary == "V[A]=1.0, V[B]=4.0"
    assert "You chose: empty rows end episodes" in page.text
    assert "split" not in page.click("Reset").link


def test_a_chosen_column_waits_while_the_text_lacks_it(app):
    text = "episode,state,reward,bonus\n1,A,1,5"
    page = app(episodes=text, reward_column="bonus")
    assert page.set("Your episodes", text.replace("bonus", "note")).summary == "V[A]=1.0"
    assert "no such columns: reward from bonus" in page.text
    assert page.set("Your episodes", "A, 3, B, 0").summary == "V[A]=3.0, V[B]=0.0"
    assert page.set("Your episodes", text).summary == "V[A]=5.0"


def test_columns_can_be_chosen(app):
    page = app().upload("game,x,y,pay\n1,0,1,2\n2,0,1,4")
    page.set("State column", ["x", "y"]).set("Reward column", "pay").set("Episode column", "game")
    assert page.summary == "V[(0, 1)]=3.0"


def test_the_column_controls_stay_open_while_they_are_in_use(app):
    page = app().upload("episode,x,y,reward\n1,0,1,2\n2,0,1,4").set("State column", ["x"])
    assert page.set("State column", ["x", "y"]).summary == "V[(0, 1)]=3.0"


def test_a_stated_gamma_holds_until_another_is_chosen(app):
    page = app().paste("gamma = 0.5\n" + TEXT)
    assert page.slider == 0.5
    assert page.slide(1.0).run().summary == "V[A]=7.0, V[B]=7.0"
    assert "the text says γ = 0.5" in page.text
    page.click("Use the text's").set("Your episodes", "gamma = 0.25\n" + TEXT)
    assert page.slider == 0.25


def test_a_world_shows_true_values_and_grows_by_one_or_a_thousand(app):
    page = app(world="loop", n="1").click("+1").click("+1,000")
    row = page.table.loc["s"]
    assert (row["N"], row["True"], row["Error"]) == pytest.approx(
        (1002, 10, row["V(s)"] - 10), abs=1e-4
    )


def test_a_walk_through_starts_with_nothing_given_away(app):
    page = app(world="student").set("Walk through", True)
    assert page.table.empty
    assert {(step["return"][-1], step["visit"]) for step in page.strip["steps"]} == {("?", "")}


def test_a_walk_through_reveals_a_move_at_a_time(app):
    page = app(episodes=TEXT, gamma="1", walk="0").click("Next")
    assert [step["return"] for step in page.strip["steps"]] == ["G₀ = ?", "G₁ = ?", "G₂ = 4"]
    assert page.click("Next").click("Next").click("Next").summary == "V[A]=7.0"
    assert page.click("Finish episode").summary == "V[A]=7.0, V[B]=6.0"
    assert page.click("Finish episode").summary == "V[A]=7.0, V[B]=7.0"
    assert page.click("Back").summary == "V[A]=7.0, V[B]=6.0"


def test_100000_states_in_one_long_episode_work_in_every_view(app):
    page = app().upload("episode,state,reward\n" + "".join(f"1,s{i},1\n" for i in range(100_000)))
    assert len(page.strip["steps"]) == 50
    assert page.slide(1.0).set("Focus on", "s3").set("Walk through", True).click("Next")
    assert page.strip["steps"][-1]["return"] == "G₉₉₉₉₉ = 1"
    assert "V(s0) goes from 1 to 100000" in page.go("compare").text
    assert "would settle at 99997" in page.set("Question", "methods").text
    assert "✓ right" in page.go("practice").set("Your answer", "s99998 = 2").text


def test_each_source_keeps_the_gamma_that_it_was_left_with(app):
    page = app().slide(0.37).set("Episodes from", "world")
    assert page.slider == 1
    page.slide(0.5).set("Episodes from", "sample")
    assert page.slider == 0.37
    assert page.set("Episodes from", "world").slider == 0.5


def test_play_locks_the_episode_box_and_stops_on_leaving_the_page(app):
    page = app(walk="0").click("Play")
    assert page.widget("Episode, of").disabled
    page.go("compare").go("")
    assert not page.widget("Episode, of").disabled
    assert "Play" in [button.label for button in page.at.button]


def test_play_ends_with_the_episode_box_free_and_a_way_to_restart(app):
    page = app(episodes="A, 1", walk="0").click("Play")
    assert page.summary == "V[A]=1.0"
    assert not page.widget("Episode, of").disabled
    assert page.click("Restart").link["walk"] == "0"
    assert page.table.empty


def test_the_first_line_leads_to_a_box_for_ones_own_episodes(app):
    page = app().click("Use my own episodes").set("Your episodes", "A, 1")
    assert page.summary == "V[A]=1.0"


def test_how_it_works_and_the_link_follow_the_notation(app):
    def prose():
        return " ".join(element.value for element in page.at.main.markdown)

    page = app()
    assert r"G_k = R_{k} + \gamma\,G_{k+1}" in prose()
    assert page.set("Notation", "t").link["notation"] == "t"
    assert r"G_t = R_{t+1} + \gamma\,G_{t+1}" in prose()


def test_the_code_is_shown_beside_a_walk_through_on_request(app):
    page = app(walk="1")
    assert "first_visit" not in page.text
    assert "first_visit" in page.set("Show the code", True).text
    assert "first_visit" not in page.set("Walk through", False).text


def test_present_mode_plays_from_the_first_episode_and_adds_more(app):
    page = app(world="loop", n="5", episode="4", log="1", present="1").click("+10")
    assert page.table["N"]["s"] == 15
    assert page.click("Play").table["N"]["s"] == 1


def test_play_in_present_mode_turns_to_the_chart(app):
    page = app(walk="0", present="1")
    assert not page.at.get("vega_lite_chart")
    assert page.click("Play").at.get("vega_lite_chart")


def test_completed_values_are_kept_until_gamma_or_the_kind_of_visit_changes(app, monkeypatch):
    made, estimate = [], data.estimate
    monkeypatch.setattr(data, "estimate", lambda *a: made.append(1) or estimate(*a))
    page = app(episodes="A,1,B,2,A,77\nB,1", time_limit="3").run().set("Log axis", True)
    assert len(made) == 1
    page.slide(0.5).set("Every visit", True)
    assert len(made) == 3


def test_no_control_keeps_episodes_that_the_cache_has_let_go(app, monkeypatch):
    held, seen, estimate = {}, [], data.Data.estimate

    def note(loaded, view):
        seen.append(weakref.ref(loaded.episodes))
        return estimate(loaded, view)

    monkeypatch.setattr(cache, "_held", lambda: held)
    monkeypatch.setattr(data.Data, "estimate", note)
    page = app(world="gridworld", n="9", seed="78", walk="0").click("Play")
    held.clear()
    gc.collect()
    assert {episodes() for episodes in seen} == {None}
    assert page.click("Next").link["episode"] == "2"

"""The reader's cases, as a visitor pastes or uploads them."""

import pytest

from mcfv.reading import Ambiguous, ReadError
from tests.reading.test_cases import CASES, FOLDER, load_case

TABLE = "episode,state,reward\n1,A,1\n1,B,2\n2,B,3\n"


def arrivals():
    for case in CASES:
        first, *others = case["files"]
        if "options" not in case:
            yield pytest.param(case, "upload", id=f"upload {first}")
            is_utf_8 = "\ufffd" not in (FOLDER / first).read_bytes().decode(errors="replace")
            if is_utf_8 and not others:
                yield pytest.param(case, "paste", id=f"paste {first}")


@pytest.mark.parametrize(("case", "source"), list(arrivals()))
def test_the_page_gives_the_values_or_asks_or_refuses_as_python_does(app, case, source):
    page, files = app(source=source), [(n, (FOLDER / n).read_bytes(), "") for n in case["files"]]
    if source == "paste":
        page.set("Your episodes", files[0][1].decode())
    else:
        page.set("Episode files", files)
    try:
        reading = load_case(case)
    except ReadError as error:
        is_question = isinstance(error, Ambiguous)
        message = error.question if is_question else str(error)
        assert all(part in page.text for part in message.splitlines())
        offered = [button for button in page.at.button if button.label == "Choose"]
        assert len(offered) == (len(error.choices) if is_question else 0)  # noqa: PT017
    else:
        assert reading.summary in page.text
        assert all(f"V[{state}]=" in page.summary for state in case["values"])


def test_check_or_change_shows_the_episodes_as_understood_and_what_was_left_out(app):
    page = app().paste("Homework 3\nA, 1, B, -2 (x2)\nB, 5, ...").click("Check or change")
    understood, left_out = (code.value for code in page.at.main.code[:2])
    assert understood.splitlines() == [
        "1.  A +1 → B −2 → end",
        "2.  A +1 → B −2 → end",
        "3.  B +5 → cut off",
    ]
    assert left_out == "Line 1: Homework 3"


def test_a_notice_offers_the_option_that_settles_it(app):
    page = app().paste(repr([[(k / 7, 1) for k in range(30)]]))
    assert "10 states" in page.click("Put continuous states in bins").text
    assert page.link["bins"] == "10"
    page = app().paste("\n".join(["A+1 -> " * 11 + "B+1"] * 6)).click("Mark them as cut off")
    assert "were cut off" in page.text


def test_an_answer_outlasts_an_edit_but_not_episodes_of_another_layout(app):
    page = app(gamma="1", source="paste").set("Your episodes", "A, 1\nB, 2").click("Choose")
    assert page.set("Your episodes", "A, 1\nB, 5").summary == "V[A]=1.0, V[B]=5.0"
    assert page.set("Your episodes", TABLE).summary == "V[A]=3.0, V[B]=2.5"
    assert "earlier answers were reset" in page.text


def test_bins_chosen_for_one_file_do_not_merge_the_states_of_another(app):
    page, rows = app(source="upload", bins="2"), "ep,s,r\n1,0,1\n1,1,1\n1,2,1\n1,3,1"
    assert "2 states" in page.set("Episode files", [("car.csv", rows.encode(), "")]).text
    assert "4 states" in page.set("Episode files", [("lake.csv", rows.encode(), "")]).text


def test_a_sheet_is_chosen_on_the_page_and_set_aside_for_other_files(app):
    book = [("a.xlsx", (FOLDER / "workbook_hidden_sheet.xlsx").read_bytes(), "")]
    page = app(source="upload", gamma="1").set("Episode files", book).click("Check or change")
    assert page.set("Sheet", "Old").summary == "V[A]=200.0, V[B]=100.0"
    assert page.upload(TABLE).summary == "V[A]=3.0, V[B]=2.5"


def test_accepting_a_doubt_outlasts_an_edit_but_does_not_cover_a_new_doubt(app):
    page = app(gamma="1", source="paste").set("Your episodes", "A+1 -> B3\nB+2").click("Choose")
    assert "V[B]=3" in page.set("Your episodes", "A+1 -> B3\nB+2\nB+4").summary
    assert "Read it as it stands" in page.set("Your episodes", "A+1 -> B4\nB+2\nB+4").text
    assert "V[A]=1" in page.click("Choose").summary


def test_leaving_out_a_remark_does_not_leave_out_a_line_that_is_added_later(app):
    text = "Study 2 Exam 10\nSlide 14"
    page = app(gamma="1", source="paste").set("Your episodes", text).click("Choose")
    assert page.set("Your episodes", f"{text}\nExam 4").summary == "V[Exam]=7.0, V[Study]=12.0"
    assert 'The same goes for "Sleep 3"' in page.set("Your episodes", f"{text}\nSleep 3").text


def test_rewards_on_arrival_and_fields_do_not_carry_over_to_other_episodes(app):
    page = app(gamma="1", source="paste", reward_on="arrival").set("Your episodes", "A, 0, B, 1")
    assert page.summary == "V[A]=1.0"
    assert page.set("Your episodes", TABLE).summary == "V[A]=3.0, V[B]=2.5"
    page = app(gamma="1", source="paste", fields="e,s,r").set("Your episodes", "1,A,1\n1,B,2")
    assert page.summary == "V[A]=3.0, V[B]=2.0"
    assert page.set("Your episodes", "A,left,1,B,up,5").summary == "V[A]=6.0, V[B]=5.0"


def test_each_doubt_shows_its_line_and_an_accepted_note_is_listed_as_left_out(app):
    lines = ["A+1 -> B+2 (half of the time)", "B+2 -> B3"]
    page = app(source="paste").set("Your episodes", "\n".join(lines))
    assert [code.value for code in page.at.main.code] == lines
    page = page.click("Choose").click("Check or change")
    assert page.at.main.code[1].value == "Line 1: (half of the time)"

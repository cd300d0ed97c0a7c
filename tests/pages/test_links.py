import hashlib
from urllib.parse import parse_qs

import pytest

from mcfv.ui.state.links import from_query, to_query
from mcfv.ui.state.samples import SAMPLES

# Links in format 1. Each must keep opening whole.
STORED = [
    (
        "explore",
        "sample=five-episodes&gamma=0.5&every=1&log=1&episode=3&step=2&focus=A&show=A&show=B",
    ),
    ("explore", "world=blackjack&n=1000&seed=4&gamma=1.0&map=1&episode=7&walk=1"),
    ("compare", "world=loop&n=10&seed=0&gamma=1.0&view=bias&measure=mse&length=30&repeats=2000"),
    ("compare", "world=loop&n=10&seed=0&gamma=1.0&view=methods&alpha=0.05&rms=1"),
    ("compare", "world=random-walk&n=100&seed=0&view=methods&start=0.5&constant=1"),
    ("compare", "world=loop&n=9&seed=0&view=runs&td_alphas=none&first_alphas=0.1,0.25&runs=7"),
    ("explore", "world=own&n=9&seed=0&moves_check=7340f6e9&moves=start+A+1%0AA+end+1"),
    ("practice", "sample=predictor&gamma=1.0&task=returns&episode=2"),
    ("practice", "level=2&problem=17"),
    (
        "explore",
        "source=upload&gamma=0.9&state_column=x&state_column=y&reward_column=r&episode_column=e",
    ),
    (
        "explore",
        "source=paste&fields=s%2Cr&split=line&reward_on=arrival&check=47b9a29a&episodes=A%2B3",
    ),
]


@pytest.mark.parametrize(("page", "link"), STORED)
def test_a_stored_link_opens_whole(page, link):
    view = from_query(parse_qs(link), page)
    assert view.link_fault == ""
    assert to_query(view) == parse_qs(link)


def test_a_stored_link_may_carry_other_pages_choices(app):
    link = "sample=predictor&gamma=1.0&task=returns&level=2&problem=17&view=methods&alpha=0.05"
    page = app("practice", **parse_qs(link))
    assert page.run().link == {"level": "2", "problem": "17"}
    assert page.click("Use my episodes").widget("I am computing").value == "returns"
    assert page.go("compare").widget("TD step size").value == 0.05
    assert page.go("").link == {"sample": "predictor", "gamma": "1.0"}


def test_a_repeated_state_column_counts_once(app):
    text = "episode,x,y,reward\n1,0,0,1\n1,0,1,1\n1,1,0,1\n1,1,1,1"
    page = app(episodes=text, state_column=["x", "y", "x"], map="1")
    assert page.run().link["state_column"] == ["x", "y"]


def test_samples_that_links_name_keep_their_data():
    texts = {name: hashlib.sha256(s.text.encode()).hexdigest()[:8] for name, s in SAMPLES.items()}
    assert texts == {
        "study-week": "e51de011",
        "one-episode": "a00a459c",
        "two-episodes": "5a883fae",
        "predictor": "793f0f20",
        "five-episodes": "9aed2ba5",
        "random-walk": "6591e0d2",
        "gridworld": "5bde9fe9",
    }


def test_links_without_a_gamma_keep_theirs():
    assert [sample.gamma for sample in SAMPLES.values()] == [0.9, 1, 1, 1, 0.9, 1, 1]


def test_the_address_reproduces_the_view(app):
    page = app().paste("A+3 -> B-4 -> A+1\nB+2").slide(0.999).set("Focus on", "B")
    page.set("Walk through", True).click("Finish episode").click("Next").click("Next")
    again = app(**page.link)
    assert (again.summary, again.link) == (page.summary, page.link)
    assert again.strip == page.strip | {"presses": 0}


def test_a_links_gamma_beats_the_texts_and_the_samples(app):
    assert app(episodes="gamma = 0.5\nA, 0, B, 1", gamma="0.2").summary == "V[A]=0.2, V[B]=1.0"
    assert app(sample="two-episodes", gamma="0").summary == "V[A]=3.0, V[B]=-3.0"


def test_uploaded_data_never_enters_the_address(app):
    page = app().upload("secret, 1, B, 2").set("Focus on", "secret")
    assert "secret" not in str(page.link)
    assert "only the settings" in app(**page.link).at.main.caption[0].value


def test_long_text_stays_out_of_the_address_and_the_page_says_so(app):
    page = app().paste("A, 1, B, 2\n" * 400)
    assert "episodes" not in page.link
    assert any("too long for a link" in caption.value for caption in page.at.caption)


def test_a_link_cut_short_is_noticed(app):
    link = app().paste("A, 1, B, 25").link
    page = app(**{**link, "episodes": link["episodes"][:-1]})
    assert "cut short" in page.text
    assert page.summary is None


@pytest.mark.parametrize(
    "link",
    [
        "sample=nope",
        "world=loop&n=4999999",
        "world=loop&seed=-1",
        "world=loop&sample=predictor",
        "gamma=nan",
        "gamma=0.5&gamma=0.6",
        "n=10",
        "sample=two-episodes&focus=Z",
        "sample=two-episodes&show=A&show=Z",
        "sample=two-episodes&episode=9",
        "sample=two-episodes&step=5",
        "wrld=loop",
        "td_alphas=0.1,2",
        "td_alphas=0.1,0.2,0.3,0.4,0.5",
        "start=inf",
        "source=elsewhere",
        "split=never",
        "episodes=" + "A,1," * 3000,
    ],
    ids=lambda link: link[:30],
)
def test_a_damaged_link_gives_a_message_and_no_results(app, link):
    page = app(**parse_qs(link))
    assert page.at.error
    assert page.summary is None
    assert "damaged" not in str([error.value for error in page.click("Open it anyway").at.error])


def test_tracking_parameters_are_not_damage(app):
    assert app(sample="predictor", utm_source="course").summary == "V[A]=0.0, V[B]=0.75"

"""The short cut for long slide texts gives just what the parser gives."""

import random
from collections import Counter

import pytest

from mcfv.episodes import EpisodeError
from mcfv.reading import Options, load
from mcfv.reading.formats import slides
from mcfv.reading.formats.slides import regular, skim
from mcfv.reading.model import Job
from tests.reading.test_invariants import STEPS, WRITERS, mistype

NAMES = [
    ["A", "B", "s1", "s2"],
    ["0", "1", "2"],
    ["Home", "Total", "Game", "(0, 1)", "x3"],
    ["Main street", "Park", "É"],
    ["Room 1", "Room 2", "Hall"],
]
STRAYS = ["Total: 3", "Page 2", "gamma = 0.5", "# a note", "", "Episode 1", "A, 1 (x3)", "A -> ..."]


def outcome(text):
    try:
        reading = load([("", text)])
    except EpisodeError as error:
        return str(error)
    cut_off = list(reading.episodes.cut_off)
    told = reading.summary, reading.notices, reading.left_out, reading.gamma
    return list(reading.episodes), cut_off, *told


def takes_the_short_cut(text):
    return regular.read(text, Job(Options(), lambda _: None), slides.parse) is not None


def long_text(rng, notation):
    names, rewards = rng.choice(NAMES), rng.choice([[-1, -2], [1, 0, 0.5], [1, -1]])
    lengths = rng.choices(rng.choice([[2], [1, 2, 3], [3, 30]]), k=60)
    episodes = [[(rng.choice(names), rng.choice(rewards)) for _ in range(k)] for k in lengths]
    return rng.choice(["", "gamma = 0.5\n"]) + WRITERS[notation](rng, episodes)


def damaged(rng, text):
    *lines, last_but_one, last = text.rstrip().split("\n")
    slip = mistype(rng, last_but_one or " ")
    stray = f"{last_but_one}\n{rng.choice(STRAYS)}"
    return "\n".join([*lines, rng.choice([slip, slip, stray]), last])


def compare(patch, seed, cases):
    patch.setattr(regular, "_FIRST_LINES", 12)
    patch.setattr(regular, "_MOST_PARSED", 0.7)
    patch.setattr(skim, "_PERIOD", 12)
    patch.setattr(skim, "_BATCH", 100)
    rng, compared = random.Random(seed), Counter()
    for notation in [*STEPS, "two lines"] * cases:
        whole = long_text(rng, notation)
        for text in filter(takes_the_short_cut, (whole, damaged(rng, whole), damaged(rng, whole))):
            patch.setattr(slides, "_LONG", 0)
            fast = outcome(text)
            patch.setattr(slides, "_LONG", len(text))
            assert fast == outcome(text), text
            compared[notation] += 1
    return compared


def test_the_short_cut_agrees_with_the_parser_on_whole_and_damaged_texts(monkeypatch):
    compared = compare(monkeypatch, seed=0, cases=8)
    assert compared.total() > 80
    assert len(compared) > 12


@pytest.mark.parametrize(
    "episode",
    [
        "A+1 -> B-2",
        "- A +1 → B -2 → end",
        "Game {n}: A -(up, 1)-> B -(up, -2)-> end",
        "{n}. (A, 1), (B, -2)",
        "τ{n} = A, 1, B, -2 (terminal)",
        r"$A \xrightarrow{{1}} B \xrightarrow{{-2}} \text{{end}}$",
        "States: A, B\nRewards: 1, -2\n",
        "A → B (rewards: 1, -2)",
        "A B\n1 -2",
        "Episode {n}\nA, 1\nB, -2\n",
        "Episode {n}, Step 0: state=A reward=1\nEpisode {n}, Step 1: state=B reward=-2",
    ],
)
def test_any_notation_that_repeats_itself_takes_the_short_cut(episode):
    text = "Homework 3\n" + "\n".join(episode.format(n=n) for n in range(1, 6001))
    assert takes_the_short_cut(text)
    assert list(load([("", text)]).episodes) == [[("A", 1), ("B", -2)]] * 6000


def test_a_note_that_is_new_after_the_first_lines_hides_no_count():
    lines = ["A+1 -> B-2 (terminal)"] * 6000
    lines[200], lines[5000] = "A+1 -> B-2 (won)", "A+1 -> B-2 (x3)"
    assert len(load([("", "\n".join(lines))]).episodes) == 6002


def test_a_last_heading_with_nothing_under_it_is_announced():
    text = "".join(f"Episode {n}\nA+1 -> B-2\n" for n in range(1, 6001)) + "Episode 6001"
    assert "Skipped line 12001" in load([("", text)]).notices[0]


def test_one_long_line_takes_the_short_cut_unless_its_middle_differs():
    half = "A+1 -> B-2 -> " * 3000
    assert takes_the_short_cut(f"{half}{half}end")
    with pytest.raises(EpisodeError, match="B3"):
        load([("", f"{half}B3 -> {half}end")])

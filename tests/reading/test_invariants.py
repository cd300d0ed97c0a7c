"""The reader's promise, on seeded random input: the right episodes, or an error."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from mcfv.episodes import EpisodeError
from mcfv.reading import Options, load
from mcfv.reading.formats.tables import delimited
from mcfv.reading.model import Job

PLAIN = ["A", "B", "Home", "Work", "s1", "s2", "(0, 1)", "Main street"]
AWKWARD = ["Discount", "γ", "gamma", "Game 2", "Total", "11:30", "x=1", "A+", "Game", "Run 1"]
AWKWARD += ["Episode 2", "Sum", "Reward", "state", "end", "T", "x3", "room-1", "Week 3", "R", "#1"]

STEPS = {
    "commas": ("{s}, {r}", ", ", ""),
    "tight commas": ("{s},{r}", ",", ",end"),
    "full width": ("{s}，{r}", "，", ""),
    "tabs": ("{s}\t{r}", "\t", ""),
    "signed": ("{s}{r:+}", " -> ", ""),
    "signed apart": ("{s} {r:+}", " → ", " → end"),
    "bracketed": ("{s} ({r})", " → ", ""),
    "colons": ("{s}: {r}", ", ", ""),
    "pairs": ("({s}, {r})", " -> ", ""),
    "on arrows": ("{s} -({r})-> ", "", "end"),
    "with actions": ("{s}, go, {r}", ", ", ", end"),
    "latex": ("\\text{{{s}}} \\xrightarrow{{{r}}} ", "", "\\text{end}"),
    "spaces": ("{s} {r}", " ", ""),
}
LINES = ["{}", "{}", "{n}. {}", "{n}) {}", "- {}", "● {}", "Episode {n}: {}", "Game {n}: {}"]
LINES += ["**Run {n}**: {}", "τ{n} = {}", "{} (terminal)", "{}  # fine", "Episode {n}\n{}\n"]
TITLES = ["", "", "", "# my episodes\n", "Here are the episodes.\n\n", "Homework 3\n"]


def draw(rng, names):
    states = rng.sample(names, 3) + rng.sample(PLAIN, 2)
    return [
        [(rng.choice(states), rng.choice([0, 1, 2, -1, 5, -3, 0.5, 10])) for _ in range(length)]
        for length in [rng.randint(2, 5), *rng.choices(range(1, 6), k=rng.randint(1, 4))]
    ]


def slides(style):
    def write(rng, episodes):
        (step, between, end), line = STEPS[style], rng.choice(LINES)
        texts = [between.join(step.format(s=s, r=r) for s, r in steps) + end for steps in episodes]
        lines = [line.format(text, n=n) for n, text in enumerate(texts, 1)]
        return rng.choice(TITLES) + "\n".join(lines)

    return write


def two_lines(rng, episodes):
    form = rng.choice(["States: {}\nRewards: {}\n", "{} (rewards: {})"])
    lists = [(" → ".join(s for s, _ in e), ", ".join(str(r) for _, r in e)) for e in episodes]
    return "\n".join(form.format(*pair) for pair in lists)


def table(rng, episodes):
    columns = {
        "state": lambda e, k: f'"{episodes[e][k][0]}"',
        "reward": lambda e, k: episodes[e][k][1],
        **rng.choice(
            [
                {"episode": lambda e, k: e + 1},
                {"done": lambda e, k: k + 1 == len(episodes[e])},
                {"step": lambda e, k: k},
            ]
        ),
    }
    extras = {
        "time": lambda e, k: round(rng.random(), 2),
        "seed": lambda e, k: 7,
        "action": lambda e, k: rng.randint(0, 1),
        "note": lambda e, k: rng.choice(["", "ok"]),
    }
    columns |= rng.sample(sorted(extras.items()), rng.randint(0, 3))
    names, separator = rng.sample(sorted(columns), len(columns)), rng.choice(",;\t")
    steps = [(e, k) for e, episode in enumerate(episodes) for k in range(len(episode))]
    rows = [names, *([str(columns[name](*step)) for name in names] for step in steps)]
    return rng.choice(TITLES) + "\n".join(map(separator.join, rows))


def literal(rng, episodes):
    line = rng.choice(["{}", "Episode {n}: {}", "ep{n} = {}  # fine"])
    return "\n".join(line.format(steps, n=n) for n, steps in enumerate(episodes, 1))


WRITERS = {style: slides(style) for style in STEPS}
WRITERS |= {"two lines": two_lines, "table": table, "literal": literal}


def outcomes(seed, cases):
    rng, counts = random.Random(seed), Counter()
    for notation, write in WRITERS.items():
        for _ in range(cases):
            episodes = draw(rng, AWKWARD)
            if notation == "spaces":  # where `Game 2 5` would be a state, an action and a reward
                episodes = [[(s.replace(" ", "_"), r) for s, r in steps] for steps in episodes]
                episodes = [[(s.replace(",_", ", "), r) for s, r in steps] for steps in episodes]
            text = write(rng, episodes)
            with suppress(EpisodeError):
                reading = load([("", text)])
                assert (list(reading.episodes), reading.gamma) == (episodes, None), text
                counts[notation] += 1
    return counts


def test_awkward_names_give_the_same_episodes_or_an_error_and_most_are_read():
    assert outcomes(0, 60).total() >= 0.85 * 60 * len(WRITERS)


def mistype(rng, text):
    at, key = rng.randrange(len(text)), rng.choice(",.-+> ()x3#:;=\n")
    return text[:at] + rng.choice(["", key]) + text[at + rng.choice([0, 1]) :]


@pytest.mark.parametrize("notation", WRITERS)
def test_one_mistyped_character_never_drops_a_step_unannounced(notation):
    rng = random.Random(notation)
    for _ in range(60):
        episodes = draw(rng, ["A", "B", "C", "Park"])
        valid = WRITERS[notation](rng, episodes)
        with suppress(EpisodeError):
            load([("", valid)])
            reading = load([("", text := mistype(rng, valid))])
            assert reading.notices or reading.episodes.n_steps >= sum(map(len, episodes)), text


def test_the_fast_and_the_slow_way_through_csv_agree():
    rng, compared = random.Random(0), 0
    cells = ["A", " A", "1", "", " ", '"a,b"', '"say ""hi"""', '5" pipe', '"x"y', ' "q"', "é", '"']
    for _ in range(1500):
        rows = [",".join(rng.choices(cells, k=rng.choice([3, 3, 3, 3, 0]))) for _ in range(3)]
        body = "".join(f"{row}\n" for row in rows).encode()
        if fast := delimited.read_regular(body, ",", 3):
            records = delimited.records(body, ",", 0, Job(Options(), lambda _: None))
            slow = delimited.gather(records, 3, 100)
            fast, slow = (
                ([[cell.strip() for cell in column.to_pylist()] for column in columns], [*lines])
                for columns, lines in (fast, slow)
            )
            assert fast == slow, body
            compared += 1
    assert compared > 200

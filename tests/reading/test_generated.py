"""Seeded episodes written in each notation read back the same, and damaged ones fail cleanly."""

import io
import json
import random
import warnings
from pathlib import Path

import gymnasium
import pandas as pd
import pytest

from mcfv.episodes import EpisodeError
from mcfv.labels import clean_label
from mcfv.reading import load, parse

STATES = (
    ["A", "B", "S", "T1", "s_2"],
    [0, 1, 2, 10],
    [(0, 0), (0, 1), (2, -1)],
    ["Café", "Room 1"],
)
AWKWARD = [
    "007",
    "NaN",
    "None",
    "end",
    "gamma = 0.5",
    "it's",
    'a "b"',
    "[",
    ")]",
    "# 1",
    "a\\",
    "…",
]
AWKWARD += [
    "A -> B",
    "Episode 1",
    "=1+1",
    "a,b",
    "x\ny",
    "😀",
    "'A'",
    "state",
    "rewards: A=1",
    "1.0",
]
AWKWARD += [
    "array([",
    "])",
    "{",
    "//",
    "-",
    "(0, 1)",
    "('a', 1)",
    "‘A’",
    "np.",
    "\\begin{tabular}",
    "Total",
    "\0",
    "\ufeffA",
]


def frame(episodes):
    steps = [
        (number, t, state, reward, t == len(episode) - 1)
        for number, episode in enumerate(episodes)
        for t, (state, reward) in enumerate(episode)
    ]
    return pd.DataFrame(steps, columns=["episode", "t", "state", "reward", "done"])


def as_file(table, method):
    file = io.BytesIO()
    getattr(table, method)(file)
    return file.getvalue()


def lines(episodes, step, between, line="{steps}"):
    texts = (between.join(step.format(s=s, r=r) for s, r in episode) for episode in episodes)
    return "\n".join(line.format(steps=steps, n=n) for n, steps in enumerate(texts, 1))


WRITERS = {
    "repr": repr,
    "json": lambda e: json.dumps(e, indent=1),
    "printed triples": lambda e: lines(e, "({s!r}, 'go', {r})", ", ", "Episode {n}: [{steps}]"),
    "objects": lambda e: json.dumps([[{"s": s, "r": r} for s, r in steps] for steps in e]),
    "parallel": lambda e: repr([{"s": [s for s, _ in x], "r": [r for _, r in x]} for x in e]),
    "json lines": lambda e: frame(e).to_json(orient="records", lines=True),
    "json columns": lambda e: frame(e).to_json(),
    "csv": lambda e: frame(e).to_csv(),
    "csv with flags": lambda e: frame(e)[["state", "reward", "done"]].to_csv(index=False),
    "csv out of order": lambda e: frame(e)[::-1].sort_values("episode", kind="stable").to_csv(),
    "european": lambda e: frame(e).to_csv(sep=";", decimal=",").encode("cp1252"),
    "unicode text": lambda e: frame(e).to_csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "parquet": lambda e: as_file(frame(e), "to_parquet"),
    "xlsx": lambda e: as_file(frame(e), "to_excel"),
    "commas": lambda e: lines(e, "{s}, {r}", ", ", "Episode {n}: {steps}, end"),
    "signed": lambda e: lines(e, "{s} {r:+}", " → ", "{steps} → end"),
    "arrows": lambda e: lines(e, "{s} -({r})-> ", "", "{steps}end"),
    "latex": lambda e: lines(e, "{s} \\xrightarrow{{{r}}} ", "", "{n}. ${steps}\\text{{end}}$"),
}


def random_episodes(rng, states):
    def step():
        return rng.choice(states), rng.choice([0, 1, -1, rng.randint(-99, 99) / 4])

    return [[step() for _ in range(rng.randint(1, 6))] for _ in range(rng.randint(1, 5))]


def content(text):
    return text if isinstance(text, bytes) else text.encode()


def labelled(episodes):
    return [[(str(state), reward) for state, reward in episode] for episode in episodes]


@pytest.mark.parametrize("notation", WRITERS)
def test_written_episodes_read_back_the_same(notation):
    rng = random.Random(notation)
    for states in STATES * 4:
        episodes = random_episodes(rng, states)
        data = content(WRITERS[notation](episodes))
        assert list(load([("", data)]).episodes) == labelled(episodes), data


@pytest.mark.parametrize("is_ascii", [True, False])
def test_json_pairs_read_back_whatever_the_labels(is_ascii):
    rng = random.Random(0)
    several = [random_episodes(rng, AWKWARD) for _ in range(40)]
    for episodes in several + [[[(label, 1e-7)]] for label in AWKWARD]:
        text = ",\n ".join(json.dumps(episode, ensure_ascii=is_ascii) for episode in episodes)
        found = load([("", f"[{text}]".encode())])
        assert (list(found.episodes), found.gamma) == (episodes, None), text


def test_cleaning_a_label_twice_changes_nothing():
    rng = random.Random(0)
    parts = [*"()[],'\" 1a\\", "array(", "np.int64(", "true"]
    for _ in range(3000):
        label = clean_label(rng.choice("([") + "".join(rng.choices(parts, k=6)) + rng.choice(")]"))
        assert clean_label(label) == label


def test_strings_and_comments_may_cross_the_blocks_of_a_long_text():
    episodes = [[("a, [b]" * 20, 1), ("it's", 2)]] * 4000
    assert list(parse(json.dumps(episodes))) == episodes
    assert list(parse("".join(f"{episode}  # ]'{'.' * 40}\n" for episode in episodes))) == episodes


def mutate(rng, data):
    data = bytearray(data)
    extras = [*(bytes([byte]) for byte in b"[](){},;:='\"#\\\n\t|-+.0 "), b"->", b"\xff", b"1e999"]
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.choice(extras), data[other : other + rng.randint(1, 20)]])
        data[at : at + rng.choice([0, 1, 1, 5, 50])] = new
    return bytes(data)


def test_damaged_input_gives_episodes_or_a_short_message():
    rng = random.Random(0)
    seeds = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("cases/*_*"))]
    seeds += [content(write(random_episodes(rng, STATES[2]))) for write in WRITERS.values()]
    for data in [mutate(rng, seed) for seed in seeds * 12]:
        try:
            outcome = load([("", data)]).summary
        except EpisodeError as error:
            outcome = str(error)
        assert 0 < len(outcome) < 800, data


@pytest.mark.parametrize("name", ["FrozenLake-v1", "Taxi", "Blackjack-v1"])
def test_reads_real_gymnasium_runs(name):
    with warnings.catch_warnings(action="ignore"):  # that Taxi has no version
        env = gymnasium.make(name)
    env.action_space.seed(0)
    runs = []
    for seed in range(12):
        state, run = env.reset(seed=seed)[0], []
        while not (run and any(run[-1][4:])):
            action = env.action_space.sample()
            next_state, reward, terminated, truncated, _ = env.step(action)
            run.append((state, action, reward, next_state, terminated, truncated))
            state = next_state
        runs.append(run)
    names = ["state", "action", "reward", "next_state", "terminated", "truncated"]
    texts = [pd.DataFrame([step for run in runs for step in run], columns=names).to_csv()]
    for width in 3, 4, 6:
        steps = [[step[:width] for step in run] for run in runs]
        texts += [json.dumps(steps, default=int), "\n".join(map(str, steps))]
    for text in texts:
        found = load([("", text.encode())])
        assert list(found.episodes) == [[(str(step[0]), step[2]) for step in run] for run in runs]
        assert any("cut off" in notice for notice in found.notices) == (
            name == "Taxi" and "true" in text.lower()
        )

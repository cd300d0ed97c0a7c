import pytest

from mcfv import Episodes, diagnose
from mcfv.practice import LEVELS, MISTAKES, chain, make_problem, solution_markdown
from tests.oracle import CLASSIC
from tests.practice.plain_mistakes import plain


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("level", LEVELS)
def test_each_mistake_that_applies_shows_and_at_the_top_level_shows_alone(level, seed):
    episodes, rules = make_problem(level, seed), LEVELS[level]
    pairs = list(episodes)
    if rules.task == "returns":  # with each step a state of its own, values are returns
        pairs = [[(str(k), reward) for k, (_, reward) in enumerate(pairs[0])]]
    for mistake in MISTAKES:
        if rules.task in mistake.tasks and mistake.name not in rules.harmless:
            answer = {s: f"{v:.2f}" for s, v in plain(mistake.name, pairs, rules.gamma).items()}
            names = [m.name for m in diagnose(episodes, rules.gamma, answer, rules.task).mistakes]
            assert names == [mistake.name] if level == 3 else mistake.name in names


@pytest.mark.parametrize(
    ("level", "last_episode"),
    [
        (1, "A −3 → B −2 → A +1 → C +5 → end"),
        (2, "C −2 → B −1 → B +3 → end"),
        (3, "A +2 → C −1 → C +4 → end"),
    ],
)
def test_links_to_problems_keep_their_meaning(level, last_episode):
    episodes = make_problem(level, 1)
    assert chain(episodes, len(episodes)) == last_episode


def test_the_handout_writes_out_every_return_visit_and_average():
    handout = solution_markdown(Episodes.from_pairs(CLASSIC), 1, "first")
    assert "2. `B −2 → A +3 → B −3 → end`" in handout
    assert "| 1 | `A` | +2 | G₁ = 2 + 1 × (−3) = −1 | repeat: not counted |" in handout
    assert "| `B` | (−3 − 2) / 2 = −2.5 |" in handout
    assert handout.count("| G") == 8


def test_states_stay_text_in_the_handout():
    handout = solution_markdown(Episodes.from_pairs([[("`<b>|*x*", 1)]]), 1, "first")
    assert "| `` `<b>\\|*x* `` | 1 / 1 = 1 |" in handout

"""The files in `cases/`: each stands for one way in which people write episodes."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

from mcfv.reading import Ambiguous, Options, ReadError, load

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8"))
MESSAGES = {
    "table_own_columns.csv": '"game", "mine", "dealer", "payout", "bonus".*state and reward',
    "ask_no_boundaries.csv": 'Nothing marks where episodes end.*split="chain"',
    "ask_line_meaning.txt": 'split="line".*split="file"',
    "ask_bare_numbers.txt": 'fields="r".*fields="s,r".*fields="s,a,r"',
    "ask_reward_field.txt": "Which of the 4 fields is the reward.*fields=",
    "ask_ids_come_back.csv": 'line 4.*split="id".*split="runs"',
    "ask_obs_timing.csv": 'env.step.*reward_on="arrival"',
    "ask_blank_row.csv": 'empty row.*split="blank"',
    "refuse_no_rewards.txt": "states but no rewards",
    "refuse_learning_curve.csv": 'No state column.*"episode", "reward", "loss"',
    "refuse_blank_reward.csv": "Line 3.*no reward",
    "refuse_nan_reward.json": "episode 1, step 1.*not a finite number",
    "refuse_unclosed.txt": "Line 2: a bracket is not closed",
    "refuse_code.txt": "Line 1: a call .* is not data. Nothing is run",
    "refuse_header_only.csv": "no episodes",
    "ask_lost_sign.txt": 'Line 1 ends in "B3".*lost its sign.*doubts="accept"',
    "ask_cumulative.csv": 'running total.*totals="running"',
    "refuse_doubled_sign.txt": 'Line 1: "--4" is not a number',
    "refuse_broken_arrow.txt": 'Line 1: ">" .* is not an arrow',
    "refuse_labelled_log.txt": "not a list of steps.*looks like",
    "refuse_uncalculated.xlsx": 'formulas under "reward" were never calculated',
}
NOTICES = {
    "table_truncated.csv": "Episode 2 was cut off",
    "table_first_reward_blank.csv": "received on arrival",
    "table_shuffled.csv": 'put together by "episode".*in the order of "t"',
    "table_awkward_names.csv": '"A" and "a" are read as two states',
    "table_letter_case.csv": '"HOME" and "Home" are read as two states',
    "sequence_cut_short.txt": "Episode 2 was cut off",
    "sequence_totals.txt": "Skipped line 4",
    "workbook_hidden_sheet.xlsx": '"Old", which is hidden',
    "workbook_summary_sheet.xlsx": '"Summary", which has no table of steps',
    "ask_ids_come_back.csv": '^$|put together by "episode"',
}


def having(key):
    cases = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", cases, ids=[case["files"][0] for case in cases])


def load_case(case, options=None):
    given = case.get("options", {})
    options = options or Options.of(given)
    return load([(name, (FOLDER / name).read_bytes()) for name in case["files"]], options)


def first_visit_values(episodes, gamma):
    returns = {}
    for episode in episodes:
        total, first = Fraction(0), {}
        for state, reward in reversed(episode):
            first[state] = total = Fraction(reward) + Fraction(gamma) * total
        for state, total in first.items():
            returns.setdefault(state, []).append(total)
    return {state: float(sum(found) / len(found)) for state, found in returns.items()}


def readings(case, options=None):
    """The reading or, where the case allows a question, the reading that each answer gives."""
    try:
        return [load_case(case, options)]
    except Ambiguous as error:
        if not case.get("or_asks"):
            raise
        return [reading for _, answer in error.choices for reading in readings(case, answer)]


@having("values")
def test_gives_the_exact_values(case):
    reading, *_ = [
        reading
        for reading in readings(case)
        if first_visit_values(reading.episodes, case["gamma"]) == pytest.approx(case["values"])
    ]
    assert reading.gamma == case.get("stated_gamma")
    assert re.search(NOTICES.get(case["files"][0], "^$"), " ".join(reading.notices))


@having("asks")
def test_asks_and_every_answer_settles_the_question(case):
    with pytest.raises(Ambiguous, match=MESSAGES[case["files"][0]]) as caught:
        load_case(case)
    assert caught.value.preview.rows
    assert str(caught.value).startswith(caught.value.question)
    readings = [str(list(load_case(case, options).episodes)) for _, options in caught.value.choices]
    assert len(set(readings)) == len(readings)


@having("refuses")
def test_refuses_and_gives_the_cause(case):
    with pytest.raises(ReadError, match=MESSAGES[case["files"][0]]):
        load_case(case)

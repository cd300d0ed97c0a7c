"""What may mean something else gives no episodes until the user has accepted how it was read."""

from dataclasses import replace

import pytest

from mcfv.reading import Ambiguous, Options, load

COUNTED = "ep,s,r,{}\n1,A,0,1\n1,B,0,1\n2,B,1,3"
AS_WRITTEN = [[("A", 0), ("B", 0)], [("B", 1)]]
DOUBTS = [
    *((COUNTED.format(name), "how often", AS_WRITTEN) for name in ("count", "weight", "freq", "n")),
    (
        '[{"s": ["A", "B"], "r": [0, 0], "count": 1}, {"s": ["B"], "r": [1], "count": 3}]',
        "how often",
        AS_WRITTEN,
    ),
    ("CS-234\nA+1 -> B+2", "If it is a remark", [[("CS", -234)], [("A", 1), ("B", 2)]]),
    ("A, 1, B, 2\nBarto, 2018", "If it is a remark", [[("A", 1), ("B", 2)], [("Barto", 2018)]]),
    ("gamma, 0.9\nA, 1, B, 2", "If it gives γ", [[("gamma", 0.9)], [("A", 1), ("B", 2)]]),
    ("ep,s,r\n1,A,1\n11,B,2\n2,B,3", 'Line 3: "11"', [[("A", 1)], [("B", 2)], [("B", 3)]]),
    ("A+1 -> B3\nB+2 -> A2", '"B3".*\n.*"A2"', [[("A", 1)], [("B", 2)]]),
    ("A - 1, B - 2\nB - 0", "read as a minus", [[("A", -1), ("B", -2)], [("B", 0)]]),
    ("ep,s,r\n1,A,1\n\nep,s,r\n1,B,2", "Line 4 repeats the header", [[("A", 1), ("B", 2)]]),
]


@pytest.mark.parametrize(("text", "words", "episodes"), DOUBTS, ids=[case[0] for case in DOUBTS])
def test_a_doubt_is_a_question_and_once_accepted_a_notice(text, words, episodes):
    with pytest.raises(Ambiguous, match=words) as caught:
        load([("", text)])
    ((_, answer),) = caught.value.choices
    reading = load([("", text)], answer)
    assert answer == Options(doubts="accept")
    assert list(reading.episodes) == episodes
    assert caught.value.question == "\n".join(reading.doubts)
    assert set(reading.doubts) <= set(reading.notices)


PLACES = {
    "is left out as a remark": [
        *(
            f"A, 1, B, 2 {note}"
            for note in ("(dreimal)", "(double)", "(half of the time)", "(pit)")
        ),
        *(f"B, 3 # {words}" for words in ("6 students got this", "A is not seen twice")),
        *(
            f"{label}: A, 1"
            for label in ("Episodes 2 or 3", "Episode 1 (A twice)", "5 patients", "x3")
        ),
        "A, 1, B, 2\nsame",
        "A, 1, B, 2 (both games won)",
        "A, 1, B, 2 (length 2 for 6 students)",
        "A, 1, B, 2 (x2) (x3)",
        "A 1 B 2\nHome 10 A : C 0.5",
        "The first happened three times.\nA, 1, B, 2\nB, 3",
        "Home\nReward: 2\nC: 1, B: 2",
        "path;count\nA,0,B,0;\nB,1;3",
    ],
    "is read as one state": [
        *(
            f"{start}, 1, B, 2, A, 3"
            for start in ("Start at A", "A*", "C (start)", "【一】A", "1.1 A")
        ),
        *(f"A, 1, {state}, 2, T\nB, 1, T" for state in ("then B", "T B", "end B")),
        "State A reward 1, state B reward 2",
        "s=A r=2, s=B r=-1",
        "A (left) +2 → B (up) -1",
        "A left 2, A right -1",
    ],
    "is left out as a label": [
        "🔴 light+1 -> B+1\n🟢 light+2",
        "Run 5 Walk 2\nRun 3",
        "A 1 B 2\nB: B 1",
        "A 1 B 2\nC 1:B 1",
        "A 1 C 2\nB : C -1",
        "Episode 1: A +1 C +2\nEpisode 2: B : C -1",
    ],
    'a slip for "Main street"': ["Main street, 1, Park, 2\nMain street, 0, Main stret, 3"],
    'a slip for "Study"': [
        *(f"Study, 1, Rest, 2\nStudy, 0, {slip}, 3" for slip in ("Stduy", "Stuy", "Studdy")),
        "ep,s,r\n1,Study,1\n1,Study,2\n2,Stuyd,0",
    ],
    "write its list that often": [
        *(f"[('A', 1), ('B', 2)] {note}\n[('A', 3)]" for note in ("Truncated", "- twice")),
        "twice: [('A', 1), ('B', 2)]\n[('A', 3)]",
        *(
            f"Episode 1: [('A', 1), ('B', 2)] {note}\nEpisode 2: [('A', 3)]"
            for note in (
                "(twice)",
                "# twice",
                "(half of the time)",
                "(cut off)",
                "truncated",
                "...",
            )
        ),
        "Episode 1: [('A', 3)]\nEpisode 2 (truncated): [('A', 1), ('B', 2)]",
        "states: [A, B]\nrewards: [1, 2] (cut off)\nstates: [A, B]\nrewards: [3, 4]",
        '{"ep": 1, "s": "A", "r": 1} (cut off)\n{"ep": 2, "s": "A", "r": 1}',
    ],
    "is not used": [
        "| Ep | State | Reward |\n|--|--|--|\n| 1 | A | 1 | (x3)\n| 2 | A | 3 |",
        "ep,s,r,note\n1,A,1,twice\n2,A,3,",
    ],
    "is read as going on after": [
        *(f"A+1 -> {end}+0 -> B+3 -> {end}+0" for end in ("T", "Done")),
        "A 2 B -1 END 0 B 3 END 0",
        "A+2 -> terminal+0 -> B+3 -> terminal+0",
    ],
    "If its reward is missing": ["A, 1, B, 2\n" * 2 + "A, 1, B"],
    "left out, with its note": ["A+1 -> B+2\nTotal reward: 3 (x3)\nB+1"],
    "If it is none, remove it": [
        *(f"[('A', 2), ('B', 1)]\n{words}\n[('A', 3)]" for words in ("V(s):", "Estimated values")),
        "Episodes:\n[('A', 2), ('B', -1)]\n[('B', 1)]\nMy numbers:\n[('A', 1.0), ('B', 0.0)]",
        "first = [('A', 2), ('B', -1)]\nV = [('A', 1.0), ('B', -1.0)]",
    ],
    "counts on from the step above": ["ep,t,s,r\n1,0,A,1\n2,0,A,1\n2,1,B,1\n3,2,B,1"],
    "unlike the other episode ids": ["ep,s,r\nMon,A,1\nTue,A,1\ntue,B,1"],
    "If it is several steps": ["C -1, C 5\nC 10 A 5 B -1", "A +1 -> B +2\nB +1 -> A +3 +3"],
    "repeats the header": [
        "ep,time,s,r\n1,0.3,A,1\n1,0.2,B,2\nep,time,s,r\n1,0.5,B,0",
        "ep,s,r\n1,A,1\n,B,2\nep,s,r\n1,B,0\n,C,1",
    ],
    "is read as a heading": ["Work 1 Home 2\nGame 2\nWork 10", "A+1 -> B+2\nEpisode 2-3\nB+1"],
    "read as a terminal state": ["A+1 -> B+2 -> C+2x", "A+1 -> B+2 -> end (3)"],
    "If it is a terminal state": ["A +1 -> Room 7"],
    "is written like a step": ["Home: 1, Discount: 2\nDiscount: 1"],
    "like those above it": ["A, 1, B, 2\nB, 3\nAnswer: A, 3, B, 2.5", "A 1 B 2\nA guess: C 3"],
    "a state and an action": ["New York 5 Los Angeles 3\nNew Jersey 2 New York 1"],
    "If it begins a count": ["A 0 B 1 x 3"],
    "read as the end of an episode": ["A, 1, B, -2; C, 5\nB, 3, C, 4"],
    "If one has several lines": ["Episode 1\nA 0\nB 0\nEpisodes 2-4\nB 1"],
    "does not match the lines under it": ["A, 1, B, 2\n3 episodes:\nB, 1\nB, 2"],
}


@pytest.mark.parametrize(
    ("text", "words"), [(text, words) for words, texts in PLACES.items() for text in texts]
)
def test_what_may_be_a_count_a_label_or_a_slip_is_never_read_unasked(text, words):
    with pytest.raises(Ambiguous, match=words):
        load([("", text)])
    assert words in " ".join(load([("", text)], Options(doubts="accept")).doubts)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("First episode\nA 0\nB 0\nSecond episode\nB 1", "Each heading"),
        ("state=A reward=0\nstate=B reward=0\nresetting\nstate=B reward=1", "Each heading"),
        ("Step 1: s=A, r=0\nStep 2: s=B, r=0\nStep 1: s=B, r=1", "Each heading"),
        *(
            (f"Episode 1\n{first}A 0\nB 0\n{last}Episode 2\n{first}B 1\n{last}", "A total or")
            for first, last in [
                ("", "Steps 2\n"),
                ("epsilon 0.9\n", ""),
                ("", "Length 2\nMean 7\n"),
            ]
        ),
        ("Episode 1\nA 0\nB 0\nEpisode 2\nB 1\nAverage 5", "A total or"),
        ("1. A, 0\n2. B, 0\n1. B, 1", "Each heading"),
        ("State,Reward,Last step?\nA,0,no\nB,0,yes\nB,1,yes", '"Last step?" flags'),
        *(
            (f"ep,a,s,r\n0,{a},A,0\n0,1,B,0\n0,1,C,0\n1,{a},B,0\n1,0,C,1", "The reward came")
            for a in ("", "NaN", "-1", "reset")
        ),
    ],
)
def test_a_question_offers_the_answer_that_was_meant(text, answer):
    with pytest.raises(Ambiguous) as caught:
        load([("", text)])
    (options,) = (each for words, each in caught.value.choices if words.startswith(answer))
    assert list(load([("", text)], replace(options, doubts="accept")).episodes) == AS_WRITTEN


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("episodes = [  # (state, reward, action)\n[(0, -1, 2), (1, 5, 3)]]", "s,r,a"),
        ("# each step is (reward, state)\n[(-1, 0), (5, 1)]", "r,s"),
    ],
)
def test_a_comment_that_names_the_fields_otherwise_is_a_question(text, fields):
    with pytest.raises(Ambiguous) as caught:
        load([("", text)])
    assert Options(fields=fields) in [answer for _, answer in caught.value.choices]
    assert list(load([("", text)], Options(fields=fields)).episodes) == [[("0", -1), ("1", 5)]]


@pytest.mark.parametrize("comment", ["(state, action, reward)", "state, action, reward"])
def test_a_comment_over_lists_is_no_header(comment):
    text = f"# {comment}\n[('A', 2, 0), ('B', 3, 0)] (won)\n[('B', 0, 1)] (G = 1)"
    assert list(load([("", text)]).episodes) == AS_WRITTEN


def test_a_question_about_ends_names_the_cell_that_spoils_the_flags():
    with pytest.raises(Ambiguous, match=r'^Line 3: "done" is not true or false.*Nothing marks'):
        load([("", "s,r,done\nA,1,False\nB,2,Ture\nB,1,True")])


def test_a_comment_settles_which_of_two_readings_is_meant():
    text = "[[(0, 0, 0), (1, 5, 1)], [(1, 2, 0), (0, 3, 1)]]"
    with pytest.raises(Ambiguous):
        load([("", text)])
    episodes = load([("", f"# (state, reward, done)\n{text}")]).episodes
    assert list(episodes) == [[("0", 0), ("1", 5)], [("1", 2), ("0", 3)]]


def test_players_who_share_an_episode_id_are_a_question():
    with pytest.raises(Ambiguous, match='"player" changes'):
        load([("", "player,ep,s,r\nAnn,1,A,0\nAnn,1,B,5\nBob,1,A,0\nBob,1,B,-5")])


def test_names_that_differ_by_a_hyphen_get_a_notice():
    assert "two states" in load([("", "Check-in, 1, A, 2\nCheck in, 3")]).notices[0]


def test_a_missing_last_reward_is_told_once():
    reading = load([("", "A, 1, B, 2\nB, 1, A, 2\nA, 1, B")], Options(doubts="accept"))
    assert len(reading.notices) == 1


@pytest.mark.parametrize(
    "text", ["ep,s,r,choice\n1,Old,4,cut", "ep,s,r,terminated,cause\n1,Wait,4,True,timeout"]
)
def test_an_action_or_a_cause_of_ending_cuts_no_episode_off(text):
    assert not load([("", text)]).episodes.cut_off.any()


def test_an_answer_that_goes_for_several_lines_names_them_all():
    with pytest.raises(Ambiguous, match=r'"Slide 14".*"Sleep 3"'):
        load([("", "Study 2 Exam 10\nSlide 14\nSleep 3")])


def test_doubts_come_in_the_same_order_in_every_run():
    with pytest.raises(Ambiguous, match=r'"A left".*\n.*"B up".*\n.*"C down"'):
        load([("", "A left 2, B up -1, C down 0")])


def test_one_question_holds_the_doubts_of_all_files():
    with pytest.raises(Ambiguous, match=r'^"a": Line 1 .*\n"b": "count" is not used'):
        load([("a", "A+1 -> B3\nB+2"), ("b", COUNTED.format("count"))])


@pytest.mark.parametrize(
    "names",
    ["Slow Low", "Start Star", "North Worth", "Class1 Class2", "LRLL LLRL", "Active Inactive"],
)
def test_names_that_are_alike_on_purpose_are_no_doubt(names):
    usual, rare = names.split()
    episodes = load([("", f"{usual}, 1, {rare}, 2\n{usual}, 3")]).episodes
    assert list(episodes) == [[(usual, 1), (rare, 2)], [(usual, 3)]]


@pytest.mark.parametrize("ids", ["1,2,3", "3,1,2", "1,5,9", "7,3,4"])
def test_ids_need_not_count_up(ids):
    rows = "".join(f"{each},A,1\n" for each in ids.split(","))
    assert len(load([("", f"ep,s,r\n{rows}")]).episodes) == 3

"""Files, options, workbooks, Parquet and the limits."""

import io
import pickle
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mcfv.episodes import EpisodeError
from mcfv.reading import MAX_BYTES, Ambiguous, Options, ReadError, limits, load, parse, read

TABLE = "episode,state,reward\n1,A,1\n1,B,2\n2,B,3\n"
EPISODES = [[("A", 1), ("B", 2)], [("B", 3)]]


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def parquet(columns, **settings):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **settings)
    return file.getvalue()


def episodes_in(data):
    return list(load([("", data)]).episodes)


def test_read_takes_paths_and_options_and_warns_of_notices(tmp_path):
    (tmp_path / "a").write_text("x,y,pay,truncated\n0,1,2,1")
    (tmp_path / "b").write_text("x,y,pay\n0,2,3\n0,3,4")
    with pytest.warns(UserWarning, match="Episode 1 was cut off"):
        episodes = read(tmp_path / "a", str(tmp_path / "b"), state=["x", "Y"], reward="pay")
    assert list(episodes) == [[("(0, 1)", 2)], [("(0, 2)", 3), ("(0, 3)", 4)]]
    with pytest.raises(EpisodeError, match=r"Can't read .*missing"):
        read(tmp_path / "missing")


def test_an_error_names_its_file_among_several():
    with pytest.raises(Ambiguous, match=r'^"b\.csv": No reward') as caught:
        load([("a.csv", TABLE.encode()), ("b.csv", b"ep,state,x\n1,A,1")])
    assert caught.value.preview.columns == ("ep", "state", "x")
    assert pickle.loads(pickle.dumps(caught.value)).question == caught.value.question


def test_the_summary_gives_counts_fields_boundary_and_timing():
    assert load([("", TABLE.encode())]).summary == (
        '2 episodes, 3 steps, 2 states; state from "state", reward from "reward"; '
        'episodes by "episode"; reward on leaving'
    )


def test_the_preview_gives_every_column_its_own_name():
    preview = load([("", b",ep,s,r,x,x\n0,1,A,1,2,3")]).preview
    assert preview.columns == ("column 1", "ep", "s", "r", "x", "x (6)")
    assert preview.rows == (("0", "1", "A", "1", "2", "3"),)


def test_says_when_almost_every_state_is_seen_once():
    with pytest.warns(UserWarning, match="seen only once"):
        parse(repr([(k / 7, 1) for k in range(30)]))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,A,1\n1,B,2\n2,B,3", {"fields": "e,s,r"}, EPISODES),
        ("[[(1, 'A'), (2, 'B')], [(3, 'B')]]", {"fields": "reward, state"}, EPISODES),
        ("A, 1, up, B, 2, up\nB, 3, up", {"fields": "s,r,a"}, EPISODES),
        ("[(0, 1, 5)]", {"fields": "s,s,r"}, [[("(0, 1)", 5)]]),
        ("[[1, 2], [3, 4]]", {"fields": "r"}, [[("t0", 1), ("t1", 2)], [("t0", 3), ("t1", 4)]]),
        ("A, 0, B, 1, T, 2\nB, 0, T, 3", {"reward_on": "arrival"}, EPISODES),
        ('way,pay\nA → B,"1, 2"\nB,3', {"state": "way", "reward": "pay"}, EPISODES),
        (TABLE, {"split": "file"}, [[("A", 1), ("B", 2), ("B", 3)]]),
        (TABLE, {"split": "line"}, [[("A", 1)], [("B", 2)], [("B", 3)]]),
        ("A,1\nB,2\n\nB,3", {"split": "blank"}, EPISODES),
        ("ep,s,r,x\n1,q,1,A\n1,q,2,B\n2,q,3,B", {"state": "x"}, EPISODES),
        ("Seite 1\nA 1 B 2\nB 3", {"totals": "rows"}, EPISODES),
        ("A 1 B 2\nPark 3", {"totals": "none"}, [[("A", 1), ("B", 2)], [("Park", 3)]]),
        (
            "[(0, 1), (1, 2), (4, 3)]",
            {"fields": "s,r", "bins": 2},
            [[("1.0", 1), ("1.0", 2), ("3.0", 3)]],
        ),
    ],
)
def test_options_override_what_the_data_suggests(text, options, expected):
    assert list(parse(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE, {"split": "rows"}, "split must be one of"),
        (TABLE, {"reward_on": "entering"}, "reward_on must be one of"),
        (TABLE, {"fields": "s,x"}, "fields names each field"),
        (TABLE, {"state": 3}, "take text"),
        (TABLE, {"reward": "pay"}, 'no column "pay"'),
        (TABLE, {"split": "chain"}, "needs a next state"),
        (TABLE, {"split": "file", "episode": "episode"}, "does not use the episode column"),
        ("A, 1, B, 2", {"state": "s"}, "no names"),
        ("A, 1, B, 2", {"split": "id"}, "needs an episode column"),
        ("[('A', 0, 1), ('B', 0, 2)]", {"fields": "s,r"}, "names 2 fields, but a step has 3"),
        (TABLE, {"bins": 1}, "bins must be a whole number"),
        ("(0, 1), 1, (0, 1, 2), 1", {"bins": 2}, "the same number of fields"),
        (TABLE, {"time_limit": 0}, "time_limit must be a whole number"),
        (TABLE, {"time_limit": 1}, "an episode has 2 steps"),
    ],
)
def test_an_option_that_cannot_apply_is_an_error(text, options, message):
    with pytest.raises(EpisodeError, match=message):
        parse(text, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_texts_with_symbols_keep_their_encoding(encoding):
    assert episodes_in("[[(A, 1), (é, −2)]]".encode(encoding)) == [[("A", 1), ("é", -2)]]


def test_progress_rises_to_one_and_may_stop_the_reading():
    shares = []
    load([("a", TABLE.encode()), ("b", b"[('A', 1)]"), ("c", b"A,1,B,2")], progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)

    def stop(share):
        if share > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load([("", TABLE.encode())], Options(), stop)


def test_reads_every_sheet_of_steps_and_announces_the_others():
    book = workbook(
        Notes=[["Made by", "Ann"], ["Seed", 3]],
        One=[["gamma", 0.5], [], ["State", "Reward"], [1.0, 1], ["007", 2.5]],
        Two=[[None, "state", "reward"], [None, 2, "-1"]],
    )
    found = load([("", saved(book))])
    assert list(found.episodes) == [[("1", 1), ("007", 2.5)], [("2", -1)]]
    assert found.gamma == 0.5
    assert found.notices == ('Skipped the sheet "Notes", which has no table of steps.',)


def test_a_last_reward_that_a_sheet_did_not_compute_is_not_dropped_unannounced():
    rows = [["ep", "s", "r"], [1, "A", 1]]
    with pytest.raises(ReadError, match='"#DIV/0!" is not a finite number'):
        load([("", saved(workbook(One=[*rows, [1, "B", "#DIV/0!"]])))])
    with pytest.raises(ReadError, match=r"Line 3.*never calculated"):
        load([("", saved(workbook(One=[*rows, [1, "B", "=1+1"]])))])
    unused = [["ep", "s", "r", "twice"], [1, "A", 1, "=2*C2"], ["Total", None, "=SUM(C2:C2)"]]
    assert episodes_in(saved(workbook(One=unused))) == [[("A", 1)]]


def test_a_lone_sheet_with_no_header_is_read_as_if_it_were_pasted():
    book = workbook(Log=[["Episode 1", "A", 1, "B", -2], ["Episode 2", "B", 0.5]])
    assert episodes_in(saved(book)) == [[("A", 1), ("B", -2)], [("B", 0.5)]]


@pytest.mark.parametrize(
    "text",
    [
        "[[('A', 0, 1, False), ('B', 0, 2, True), ('B', 0, 3, False)], [('C', 0, 4, True)]]",
        "A, go, 1, B, 0\nB, go, 2, T, 1\nB, go, 3, T, 1\nC, go, 4, T, 1",
        "A, go, 1, 0, 0\nB, go, 2, 1, 0\nB, go, 3, 0, 1\nC, go, 4, 1, 0",
        "A, x, y, 1, False\nB, x, y, 2, True\nB, x, y, 3, True\nC, x, y, 4, True",
    ],
)
def test_flags_in_unnamed_fields_end_episodes(text):
    try:
        episodes = episodes_in(text)
    except Ambiguous as question:
        episodes = list(load([("", text)], question.choices[0][1]).episodes)
    assert episodes == [*EPISODES, [("C", 4)]]


def test_a_first_reward_on_arrival_is_announced_as_unused():
    with pytest.warns(UserWarning, match="first state is not used"):
        assert list(parse("A, 9, B, 1, T, 2", reward_on="arrival")) == EPISODES[:1]


def test_sheets_may_hold_an_episode_in_each_row():
    sheets = {"Mon": [["id", "steps"], [1, "A+1 -> B+2"]], "Tue": [["id", "steps"], [1, "B+3"]]}
    found = load([("", saved(workbook(**sheets)))])
    assert list(found.episodes) == EPISODES
    assert found.summary.endswith('from the sheets "Mon", "Tue"')


def test_an_episode_may_not_run_on_from_one_file_to_the_next():
    files = [("a", "ep,t,s,r\n1,0,A,1\n1,1,B,2"), ("b", "ep,t,s,r\n1,2,C,5\n2,0,B,3")]
    with pytest.raises(ReadError, match='"b": Line 2 is in the middle of an episode'):
        load(files)


def test_a_workbooks_errors_give_its_own_row_numbers():
    book = workbook(One=[[], [], [None, "ep", "s", "r"], [None, 1, "A", "x"]])
    with pytest.raises(ReadError, match="Line 4"):
        load([("", saved(book))])


def test_parquet_may_hold_an_episode_in_each_row():
    columns = {
        "states": [["A", "B", "T"], ["B"]],
        "rewards": [[1.0, 2.0], [3.0]],
        "x": [b"\xff"] * 2,
    }
    assert episodes_in(parquet(columns)) == EPISODES
    steps = [[{"r": r, "s": s, "x": "it's"} for s, r in episode] for episode in EPISODES]
    assert episodes_in(parquet({"steps": steps})) == EPISODES


def test_the_last_reward_in_a_parquet_list_may_be_missing():
    columns = {"states": [["A", "B", "T"], ["B"]], "rewards": [[1, 2, None], [3]]}
    assert episodes_in(parquet(columns)) == EPISODES


def test_a_parquet_file_whose_column_names_disagree_is_refused():
    data = parquet({"state": ["A"], "reward": [1]}, store_schema=False)
    with pytest.raises(ReadError, match="damaged"):
        load([("", data.replace(b"state", b"other", 1))])


def too_large():
    far = workbook(One=[["state", "reward"], ["A", 1]])
    far["One"]["XFD1048576"] = 1
    yield "far cell", saved(far)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(MAX_BYTES + 1))
    yield "zip", file.getvalue()
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 30_000}</t></si></sst>")
        archive.writestr("xl/sheet.xml", "<sheetData>" + '<c r="A1" t="s"><v>0</v></c>' * 5000)
    yield "shared text", file.getvalue()
    repeated = pa.DictionaryArray.from_arrays([0] * 20_000, ["x" * 100_000])
    yield "dictionary", parquet({"state": repeated}, store_schema=False)
    yield "categories", parquet({"state": repeated.cast(pa.dictionary("int32", "large_string"))})
    yield "rows", parquet({"state": pa.nulls(5_000_001, pa.int8())})
    yield "bytes", bytes(MAX_BYTES + 1)


def test_refuses_what_is_or_would_become_too_large():
    for name, data in too_large():
        with pytest.raises(ReadError, match="over the limit"):
            load([(name, data)])


@pytest.mark.parametrize("text", [TABLE, repr(EPISODES), "A,1,B,2\nB,3"])
def test_steps_are_limited_across_files(text, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 5)
    assert episodes_in(text.encode()) == EPISODES
    with pytest.raises(ReadError, match="limit of 5 steps"):
        load([("a", text.encode()), ("b", text.encode())])


def test_nesting_and_labels_are_limited():
    assert list(parse("[" * 16 + "'A', 1" + "]" * 16)) == [[("A", 1)]]
    assert parse(f"{'x' * 200}, 1").labels == ("x" * 200,)
    for depth in 17, 100_000:
        with pytest.raises(ReadError, match="more than 16 deep"):
            parse("[" * depth + "'A', 1" + "]" * depth)
    with pytest.raises(ReadError, match=r"Line 1.*over 200 characters"):
        parse(f"{'x' * 201}, 1")


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0", b"PK\3\4 no", b"PAR1\x15 no"])
def test_other_files_are_refused_with_advice(data):
    with pytest.raises(ReadError, match="CSV"):
        load([("", data)])


LOG = [["episode", "state", "reward"], [1, "A", 1], [1, "B", 2], [2, "B", 3]]


def test_sheets_that_are_not_alike_are_a_question_that_the_sheet_option_settles():
    data = saved(workbook(Log=LOG, Pay=[["state", "reward"], ["A", 7]]))
    with pytest.raises(Ambiguous, match='sheet="Log"') as caught:
        load([("", data)])
    assert caught.value.preview.sheets == ("Log", "Pay")
    assert list(parse(data, sheet="log")) == EPISODES
    assert (
        list(parse(data, sheet="*"))
        == list(parse(data, sheet="Log/Pay"))
        == [*EPISODES, [("A", 7)]]
    )
    with pytest.raises(ReadError, match=r'no sheet "Old".*"Log", "Pay"'):
        parse(data, sheet="Old")
    with pytest.raises(ReadError, match="needs a workbook"):
        parse(TABLE, sheet="Log")


def test_a_hidden_sheet_is_read_only_by_name():
    book = workbook(Log=LOG, Old=[LOG[0], [1, "C", 9]])
    book["Old"].sheet_state = "veryHidden"
    assert episodes_in(saved(book)) == EPISODES
    assert list(parse(saved(book), sheet="Old")) == [[("C", 9)]]


@pytest.mark.parametrize(
    "ids",
    [
        pa.array([b"\xff\1", b"\xff\1", b"\xff\2"]),
        pa.array([5, 5, 6], pa.timestamp("s")),
        pa.array([5, 5, 6], pa.duration("s")),
        pa.array([5, 5, 6]).cast(pa.decimal128(21, 2)),
        pa.array([{"run": 1, "n": 1}, {"run": 1, "n": 1}, {"run": 2, "n": 1}]),
    ],
    ids=lambda ids: str(ids.type),
)
def test_parquet_ids_may_be_of_any_type(ids):
    assert episodes_in(parquet({"episode": ids, "s": [*"ABB"], "r": [1, 2, 3]})) == EPISODES


def test_a_parquet_index_that_pandas_keeps_as_metadata_is_a_column():
    frame = pd.DataFrame({"s": [*"ABB"], "r": [1, 2, 3]}, pd.RangeIndex(1, 4, name="episode"))
    assert episodes_in(frame.to_parquet()) == [[("A", 1)], [("B", 2)], [("B", 3)]]


def test_empty_lines_under_a_wide_header_take_no_room():
    header = "episode,state,reward," + ",".join(f"x{k}" for k in range(1990))
    for rest in "," * 1990, "":
        text = f"{header}\n1,A,1{rest}" + "\n" * 49_000 + f"1,B,2{rest}\n2,B,3{rest}"
        before = pa.default_memory_pool().max_memory()
        assert episodes_in(text.encode()) == EPISODES
        assert pa.default_memory_pool().max_memory() - before < 20e6


def test_a_list_of_columns_reaches_the_last_one():
    names = [*(f"pixel_{k}" for k in range(500)), *"abcdefghijlmn", "payout", "state"]
    with pytest.raises(Ambiguous, match=r'"pixel_0" … "pixel_499", "a".*"payout"'):
        parse(",".join(names) + "\n" + ",".join("1" * len(names)))


def test_running_totals_become_each_steps_own_reward():
    text = "episode,state,Reward (so far)\n1,A,1\n1,B,3\n2,B,3"
    assert list(parse(text, totals="running")) == EPISODES


def test_numbers_are_one_state_across_files_but_not_in_json_quotes():
    files = [("a", b"ep,s,r\n1,3.0,1\n1,007,1\n1,7,1"), ("b", b"3, 1, (1.0, -0.0), 2, (1, 0), 3")]
    assert load(files).episodes.labels == ("3.0", "007", "7", "(1.0, -0.0)")
    assert parse('[[["3", 1], ["3.0", 2]]]').labels == ("3", "3.0")


def test_what_is_left_out_is_listed_with_its_line():
    found = load([("", "# Monday\nγ = 0.5\nA, 1, B, 2 (terminal)\nB, 3\nWhat is V(A)?")])
    assert found.left_out == (
        "Line 1: # Monday",
        "Line 2: γ = 0.5",
        "Line 3: (terminal)",
        "Line 5: What is V(A)?",
    )


@pytest.mark.parametrize(
    "rows", [[[3, "A", 1], [], [3, "B", 2]], [["Tuesday"], [3, "A", 1]], [["A+1 -> B+2"]]]
)
def test_a_sheet_that_may_go_on_without_a_header_is_not_skipped_unasked(rows):
    with pytest.raises(Ambiguous, match='"More" has no header'):
        parse(saved(workbook(Log=LOG, More=rows)))


def test_a_column_that_is_chosen_to_flag_the_ends_must_hold_flags():
    with pytest.raises(ReadError, match='split="done" needs marks'):
        parse("s,r,last\nA,1,maybe\nB,2,yes", episode="last", split="done")


def test_a_sheet_with_a_misspelt_header_or_an_odd_name_is_a_question():
    misspelt = [[*LOG[0][:-1], "Rewrd"], *LOG[1:3]]
    with pytest.raises(Ambiguous, match='"Tue" lacks a state or a reward'):
        parse(saved(workbook(Mon=LOG, Tue=misspelt)))
    for name in ("Averages", "Mine"):
        with pytest.raises(Ambiguous, match="not alike"):
            parse(saved(workbook(**{"Day 1": LOG, "Day 2": LOG[:3], name: LOG[:2]})))


def test_a_copy_of_a_sheet_is_a_question_but_one_episode_may_happen_twice():
    with pytest.raises(Ambiguous, match='"Log 2": It repeats an earlier sheet'):
        parse(saved(workbook(**{"Log": LOG, "Log 2": LOG})))
    assert episodes_in(saved(workbook(Ann=LOG[:3], Bob=LOG[:3]))) == [EPISODES[0]] * 2


def test_a_table_of_nothing_but_totals_has_no_episodes():
    with pytest.raises(ReadError, match="no episodes"):
        parse("Total,0,3\nTotal,0,3", split="line", totals="rows")


@pytest.mark.filterwarnings("error")
def test_a_number_too_large_for_a_float_brings_no_warning():
    with pytest.raises(Ambiguous):
        parse("4,0,0\n8,2,0\n1e999,1,10\n1e999,1,10")

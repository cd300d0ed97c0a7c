import ast
import io
import json
import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

import mcfv
from mcfv.cli import main
from mcfv.ui import HOME

FIVE = str(HOME / "sample_episodes" / "five-episodes.txt")


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*args, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return main(args), *capsys.readouterr()

    return run


def test_estimate_prints_each_format(run):
    args = "estimate", FIVE, "--gamma", "0.9"
    assert run(*args) == (0, "V[A]=8.03, V[B]=8.41\n", "")
    assert run(*args, "--visits", "every")[1] == "V[A]=8.26, V[B]=5.19\n"
    values = json.loads(run(*args, "--format", "json")[1])
    assert values == pytest.approx({"A": 8.0264, "B": 8.4051}, abs=5e-5)
    assert run(*args, "--format", "csv")[1].startswith(
        'state,value,n,standard_error,low,high,rough\n"A",8.026'
    )


@pytest.mark.parametrize(
    ("text", "flags", "value"),
    [("", (), "0.99"), ("gamma = 0\n", (), "0.0"), ("gamma = 0.5\n", ("--gamma", "0.2"), "0.2")],
)
def test_the_flag_beats_a_stated_gamma_which_beats_the_default(run, text, flags, value):
    output = run("estimate", "-", *flags, stdin=text + "A, 0, B, 1")[1]
    assert output == f"V[A]={value}, V[B]=1.0\n"


def test_reading_options_are_flags(run):
    flags = ["--state", "x", "--state", "y", "--reward", "pay", "--episode", "game"]
    text = "game,x,y,pay\n1,0,1,0\n1,2,3,5\n"
    output = run("estimate", "-", *flags, "--reward-on", "arrival", stdin=text)[1]
    assert output == "V[(0, 1)]=5.0\n"


def test_notices_go_to_standard_error(run):
    text = "state,reward,terminated,truncated\nA,1,1,0\nA,2,0,1\n"
    status, output, errors = run("estimate", "-", stdin=text)
    assert (status, output) == (0, "V[A]=1.5\n")
    assert "cut off" in errors
    with pytest.warns(UserWarning, match="cut off"):
        notes = mcfv.estimate(mcfv.parse(text), 0.99).notes()
    assert notes
    assert errors.endswith("".join(f"mcfv: {note}\n" for note in notes))


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("estimate", "no-such-file.csv"), "no-such-file.csv"),
        (("estimate", FIVE, "--gamma", "nan"), "from 0 to 1"),
        (("estimate", "-"), "option --split line ("),
        (("estimate", FIVE, "--time-limit", "0"), "--time-limit must be"),
        (("estimate", FIVE, "--time-limit", "2"), "The option --time-limit is 2"),
        (("estimate", FIVE, "--fields", "s,r", "--state", "x"), "--state, --reward and --episode"),
        (("check", FIVE, "--answer", "Z=1"), "no state 'Z'"),
        (("check", FIVE, "--answer", "1", "--returns", "9"), "no episode 9"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(run, args, cause):
    status, output, errors = run(*args, stdin="B, 1\nA, 0\nB, 0\n")
    assert (status, output, errors.count("mcfv: ")) == (2, "", 1)
    assert cause in errors


def test_check_exits_1_on_a_wrong_answer_and_names_the_mistake(run):
    args = "check", FIVE, "--gamma", "0.9", "--answer"
    assert run(*args, "A=8.03, B=8.41")[:2] == (0, "Right.\n  A = 8.03: right\n  B = 8.41: right\n")
    assert run(*args, "9.8, 2", "--returns", "5")[0] == 0
    status, output, _ = run(*args, "{'A': 6.9067, 'B': 1.6}")
    assert status == 1
    assert output == f"{mcfv.diagnose(mcfv.read(FIVE), 0.9, 'A=6.9067, B=1.6')}\n"
    assert ("(last-visit)" in output, "9.668" in output) == (True, False)
    assert run(*args, "A=8.03")[:2] == (
        1,
        "Right so far, with 1 to go.\n  A = 8.03: right\nMissing: B.\n",
    )


def test_progress_shows_only_on_a_terminal_and_is_wiped(run, monkeypatch):
    monkeypatch.setattr("mcfv.cli._QUIET_SECONDS", 0)
    args = "check", FIVE, "--answer", "A=1.234567, B=7.654321"
    assert run(*args)[2] == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert run(*args)[2].endswith("Checking: 100%\r" + " " * 14 + "\r")


def test_the_users_own_text_is_not_respelled_as_a_flag(run):
    errors = run("estimate", "-", stdin="episode,state,my pay,bins=3\n1,A,1,2\n")[2]
    assert ("bins=3" in errors, "--bins" in errors) == (True, False)


def command(*args, **options):
    code = "import sys; from mcfv.cli import main; sys.exit(main())"
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    return subprocess.run([sys.executable, "-c", code, *args], env=env, timeout=60, **options)


@pytest.mark.parametrize(
    ("args", "status", "shown"),
    [
        (("check", "-", "--answer", "α=2, β=1"), 0, "α = 2: right"),
        (("check", "-", "--answer", "α=3"), 1, "α = 3"),
        (("check", "-", "--answer", "ω=3"), 2, "'ω'"),
        (("estimate", "-"), 0, "V[α]=2.0"),
    ],
)
def test_output_is_utf_8_whatever_the_code_page(args, status, shown):
    done = command(*args, "--gamma", "1", input="α, 1, β, 1")
    assert done.returncode == status
    assert shown in done.stdout + done.stderr


def test_ctrl_c_while_reading_ends_quietly(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", Mock(**{"buffer.read.side_effect": KeyboardInterrupt}))
    assert main(["estimate", "-"]) == 130
    assert capsys.readouterr() == ("", "")


def test_output_that_cannot_be_written_is_not_a_wrong_answer():
    with open(os.devnull) as read_only:
        done = command("check", FIVE, "--gamma=0.9", "--answer=A=8.03, B=8.41", stdout=read_only)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_run_py_tells_an_old_python_what_it_needs(monkeypatch):
    tree = ast.parse((HOME / "run.py").read_text("utf-8"), feature_version=(3, 6))
    names = {"list": None}  # before 3.9, list[str] is an error
    monkeypatch.setitem(sys.modules, "sys", Mock(version_info=(3, 8), exit=sys.exit))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        exec(compile(tree, "run.py", "exec"), names)


@pytest.mark.parametrize(
    "args",
    [
        "--public-url example.edu/mcfv",
        "--public-url https://example.edu/mcfv?gamma=1",
        "--public-url https://me@example.edu",
        "--public-url https://example.edu/../x",
        "--port 65536",
    ],
)
def test_a_bad_address_is_refused(args, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(args.split())
    assert ": give a" in capsys.readouterr().err


def test_the_core_loads_neither_streamlit_nor_altair():
    names = ", ".join(sorted(set(mcfv.__all__) - {"plot", "heat_map"}))
    code = f"import sys; from mcfv import {names}; "
    code += "print({'streamlit', 'altair'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

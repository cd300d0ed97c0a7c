import io
import json
import subprocess
import sys

import pytest

from mcfv.cli import main
from mcfv.ui import HOME
from mcfv.ui.plumbing import server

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


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("estimate", "no-such-file.csv"), "no-such-file.csv"),
        (("estimate", FIVE, "--gamma", "nan"), "from 0 to 1"),
        (("estimate", "-"), "split"),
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
    assert "(last-visit)" in output


def test_only_sharing_the_app_lifts_the_host_check(monkeypatch):
    calls = []
    monkeypatch.setattr(server.cli, "main", lambda args, **_: calls.append(args[2:]))
    main(["--no-browser", "--large"])
    main(["--host", "0.0.0.0", "--port", "9000"])
    assert calls[0] == ["--server.headless=True", "--theme.baseFontSize=22"]
    assert calls[1][1:] == [
        "--server.port=9000",
        "--server.address=0.0.0.0",
        "--server.allowedHosts=*",
    ]


def test_the_core_loads_neither_streamlit_nor_altair():
    code = "import sys; from mcfv import *; print({'streamlit', 'altair'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

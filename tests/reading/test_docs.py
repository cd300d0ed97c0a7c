"""The examples that users are shown all read."""

import re
from pathlib import Path

import pytest

from mcfv.reading import HINTS, load
from mcfv.reading.text.words import COLUMN_NAMES

PAGE = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")


@pytest.mark.parametrize("example", re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL))
def test_every_example_in_the_manual_holds_the_same_episodes(example):
    found = load([("", example.encode())])
    assert (list(found.episodes), found.notices) == ([[("A", 1), ("B", -2)], [("B", 0.5)]], ())


def test_the_manual_lists_every_column_name():
    for names in COLUMN_NAMES.values():
        assert f"| `{names.replace(', ', '`, `')}` |" in PAGE


@pytest.mark.parametrize("hint", HINTS.values())
def test_hints_are_narrow_and_hold_two_episodes(hint):
    assert max(map(len, hint.splitlines())) < 32
    assert len(load([("", hint.encode())]).episodes) == 2

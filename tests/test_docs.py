import doctest
import re
import shlex
from urllib.parse import parse_qs, urlsplit

import pytest

from mcfv.cli import main
from mcfv.ui import HOME
from mcfv.ui.state.links import PARAMETERS, from_query


@pytest.mark.parametrize("name", ["README.md", "docs/reference.md"])
def test_the_examples_give_what_they_show(name, monkeypatch, capsys):
    monkeypatch.chdir(HOME)
    failed, attempted = doctest.testfile(name, module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)
    commands = re.findall(r"^\$ mcfv (.*)\n([^$`]*)", (HOME / name).read_text("utf-8"), re.M)
    assert commands
    for command, output in commands:
        main(shlex.split(command))
        assert capsys.readouterr().out == output


def test_the_lessons_links_are_sound():
    links = re.findall(r"\((http://localhost\S+)\)", (HOME / "docs/teaching.md").read_text("utf-8"))
    assert {from_query(parse_qs(urlsplit(link).query)).link_fault for link in links} == {""}


def test_every_link_parameter_is_documented():
    text = (HOME / "docs/links.md").read_text("utf-8")
    assert [key for row in PARAMETERS for key in row.keys if f"`{key}`" not in text] == []

import doctest
import re
import shlex
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest

from mcfv.cli import main
from mcfv.ui import HOME
from mcfv.ui.state.links import PARAMETERS, from_query

PAGES = ["README.md", *(f"docs/{n}.md" for n in ["reference", "practice", "worlds", "pictures"])]


@pytest.mark.parametrize("name", PAGES)
def test_the_examples_give_what_they_show(name, monkeypatch, capsys, tmp_path):
    shutil.copytree(HOME / "sample_episodes", tmp_path / "sample_episodes")
    monkeypatch.chdir(tmp_path)  # some examples save files
    failed, attempted = doctest.testfile(
        str(HOME / name), module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert (failed, attempted > 0) == (0, True)
    commands = re.findall(r"^\$ mcfv (.*)\n([^$`]*)", (HOME / name).read_text("utf-8"), re.M)
    for command, output in commands:
        main(shlex.split(command))
        assert capsys.readouterr().out == output


def test_the_lessons_links_are_sound():
    links = re.findall(r"\((http://localhost\S+)\)", (HOME / "docs/teaching.md").read_text("utf-8"))
    assert {from_query(parse_qs(urlsplit(link).query)).link_fault for link in links} == {""}


def test_every_link_parameter_is_documented():
    text = (HOME / "docs/links.md").read_text("utf-8")
    assert [key for row in PARAMETERS for key in row.keys if f"`{key}`" not in text] == []

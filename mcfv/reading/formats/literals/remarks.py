"""What comments and captions say about the lists beside them."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

from mcfv.episodes import Ints
from mcfv.reading.formats.literals.brackets import Nodes, Tree
from mcfv.reading.formats.slides.notes import is_count_or_cut, is_known
from mcfv.reading.limits import LONGEST_REMARK, NEIGHBOURS, SAMPLE
from mcfv.reading.model import MOST_LISTED, Job, quote
from mcfv.reading.text.arrays import (
    Text,
    as_text,
    distinct,
    each_matches,
    matches,
    plain,
    rewrite,
    split_lines,
    stems_of,
    strings,
)
from mcfv.reading.text.words import FIELD_LIST, GAMMA, name_steps, note_gamma
from mcfv.spelling import either

_STEP_IN_A_COMMENT = either(
    r"\[[(\[].*, *-?\d",  # [('A', 1
    r", *-?[\d.]+[)\]]\]",  # , 1)]
)
_RESULTS = r"(?i)^(?:v|value|estimate|return|result|expected|answer|solution)s?$"
_IN_BRACKETS, _WORDS = r"\([^()\n]*\)", r"\pL[\pL ]*"
_AFTER_A_LIST = rf"^[ \t,;-]*({_IN_BRACKETS}|\.\.\.|…|{_WORDS}(?:\n|$))"
_BEFORE_A_LIST = rf"({_IN_BRACKETS}|{_WORDS})[ \t]*[:=]?[ \t]*$"
_LINE_OF_WORDS = r"[^\d\n]*\pL[^\d\n]*\s*$"


def read(tree: Tree, starts: Ints, codes: Ints, around: Text, job: Job) -> None:
    """Take γ, and tell what may matter. Before list k is `around[codes[k]]`, from `starts[k]`."""
    words = split_lines(pa.concat_arrays([around, as_text(tree.comments.values())]))
    for line in strings(words.filter(matches(words, GAMMA)).unique()[:MOST_LISTED]):
        note_gamma(line, job)
    for start, comments in islice(tree.comments.items(), NEIGHBOURS):
        _read_comments(split_lines(as_text([comments])), tree.line_at(start), job)

    for k, note in _first_of_each_kind(around, codes[1:], _AFTER_A_LIST):
        is_unknown = note[0] == "(" and not is_known(note[1:-1])
        if is_unknown or note in ("...", "…") or is_count_or_cut(note.strip("()")):
            _doubt(tree.line_at(starts[k + 1]), note, job)
    for k, note in _first_of_each_kind(around, codes[:-1], _BEFORE_A_LIST):
        if is_count_or_cut(note.strip("()")):
            _doubt(tree.line_at(starts[k]) + str(around[codes[k]]).count("\n"), note, job)


def doubt_other_lists(tree: Tree, roots: Nodes, captions: Text, names: Text, job: Job) -> None:
    """A list under words may be no episode, if the one above has none or if they name results."""
    is_named = each_matches(names, r"^\D+$")
    is_named |= matches(captions.dictionary, rf"\n{_LINE_OF_WORDS}")[np.asarray(captions.indices)]
    is_named[0] |= matches(plain(captions[:1]), f"^{_LINE_OF_WORDS}")[0]
    is_odd = each_matches(names, _RESULTS)[1:] | (is_named[1:] & ~is_named[:-1])
    for k in np.flatnonzero(is_odd)[:MOST_LISTED] + 1:
        words = str(captions[k]).strip().rpartition("\n")[2]
        job.doubt(
            f"Line {tree.line(roots, k)}: the list after {quote(words)} is read as steps, like "
            "those above it. If it is none, remove it."
        )


def _read_comments(lines: Text, first_line: int, job: Job) -> None:
    for index in np.flatnonzero(matches(lines, _STEP_IN_A_COMMENT))[:MOST_LISTED]:
        job.leave_out(first_line + index, lines[index], could_be_steps=True)
    for index, text in _first_of_each_kind(lines, np.arange(len(lines)), "(.+)"):
        if is_count_or_cut(text.strip("#/ ().")):
            _doubt(first_line + index, text, job)
        elif any(name_steps(names.split(",")) for names in re.findall(FIELD_LIST, text)):
            job.leave_out(first_line + index, text, could_be_steps=False)


def _first_of_each_kind(texts: Text, codes: Ints, pattern: str) -> Iterator[tuple[int, str]]:
    """Where the pattern's group is found and what it holds, once for texts alike but for digits."""
    places = np.flatnonzero(matches(texts, pattern)[codes])
    kinds = distinct(stems_of(texts))[0][codes[places]] if len(places) else places
    firsts = np.sort(places[np.unique(kinds, return_index=True)[1]])[:SAMPLE]
    found = rewrite(texts.take(codes[firsts]), rf"(?s)^.*?{pattern}.*", r"\1")
    for place, text in zip(firsts.tolist(), strings(found), strict=True):
        yield place, text.strip()[:LONGEST_REMARK]


def _doubt(line: int, note: str, job: Job) -> None:
    job.doubt(
        f"Line {line}: {quote(note)} is left out as a remark. If it says how often an episode "
        "happened, write its list that often. If one was cut off, end its list with ... as an item."
    )

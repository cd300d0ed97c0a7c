"""What every notation ends with: its fields as flat lists, if the rest of the page agrees."""

import re
from collections.abc import Sequence

import numpy as np

from mcfv.reading.formats.slides.counts import SOUNDS_LIKE_A_COUNT, UnclearCount
from mcfv.reading.formats.slides.page import Page, Run
from mcfv.reading.limits import FIELDS_A_STEP, check_steps
from mcfv.reading.model import EXAMPLE, ReadError, quote
from mcfv.reading.rows import Lists
from mcfv.reading.text.arrays import as_text, strings
from mcfv.reading.text.numbers import are_numbers
from mcfv.reading.text.tokens import SEPARATORS, split, text_of
from mcfv.reading.text.words import END

Fields = list[str]

NO_REWARDS = "it has states but no rewards"
_AFTER_A_LABEL = re.compile(r"(.+[ :]|[^\w(\[]+)([^\W\d].*)")
_LIKE_A_LABEL = re.compile(r"[\d.]+ (?=\D)|.+: |[(\[][^,]*[)\]] ?(?=\w)")
"""`2.1 `, `Ann, 3: ` or `[first]`, before a name."""
_BEFORE_A_NOTE = re.compile(r"(.+?)(\*| \([^\d()]+\))")
_BEFORE_ITS_REWARD = re.compile(r"(?i).+ (reward)")
_LINK = re.compile(rf"(?:then|and|and then|to|{END}\w*) ")
_FIRST_EMOJI = "\U0001f000"


class Failure(Exception):
    """The page is not in one notation. If all fail, the one that got furthest is shown."""

    def __init__(
        self, line: int, problem: str, reached: int = 0, has_read_all: bool = False
    ) -> None:
        super().__init__(f"Line {line}: {problem}. {EXAMPLE}")
        self.progress = has_read_all, line, reached


def assemble(page: Page, runs: list[Run], found: list[Fields], remarks: Sequence[Run]) -> Lists:
    """The fields that were found in these runs, each list as often as its count says."""
    if not found:
        raise Failure((remarks or page.runs)[0].line, NO_REWARDS)
    repeats = np.array([run.repeats or 1 for run in runs])
    lengths = np.array(list(map(len, found)))
    check_steps(int(repeats.astype(float) @ lengths), FIELDS_A_STEP // 2)
    flat = [
        cell
        for times, fields in zip(repeats.tolist(), found, strict=True)
        for cell in fields * times
    ]
    lines = np.repeat([run.line for run in runs], repeats)
    cells = as_text(flat)
    distinct = cells.unique()
    states = set(strings(distinct)) if remarks else set()
    sections = {run.section for run in runs} if remarks else set()
    for run in remarks:
        if run.line > runs[0].line and _is_about_the_line_above(run):
            raise UnclearCount(text_of(run.tokens)).on_line(run.line)
        is_an_episode = page.has_headings and run.section and run.section not in sections
        if is_an_episode or run.line in lines or _begins_with_one_of(states, run):
            raise Failure(
                run.line, f"{quote(text_of(run.tokens))} has no reward, or is unlike the others"
            )
    _check_labels(page, runs, found, set(strings(distinct.filter(~are_numbers(distinct)))))

    lists = Lists(cells, lengths.repeat(repeats), lambda index: int(lines[index]))
    lists.groups["blank"] = np.repeat([run.paragraph for run in runs], repeats)
    if any(run.repeats for run in runs):
        lists.marked_by = "line"
    elif page.has_headings:
        lists.groups["runs"], lists.marked_by = np.array([run.section for run in runs]), "headings"
    elif (np.diff(lines) == 0).any():  # semicolons may part steps, and lines episodes
        lists.groups["runs"] = lines
    if any(run.is_cut_off for run in runs):
        lists.cut_off = np.repeat([run.is_cut_off for run in runs], repeats)
    lists.loose = [(run.line, page.loose[run.line]) for run in runs if run.line in page.loose]
    lists.left_out = [(run.line, text_of(run.tokens)) for run in remarks]
    return lists


def _is_about_the_line_above(run: Run) -> bool:
    """Whether a remark is like `same again` or `(x3)`."""
    return len(run.tokens) < 5 and bool(SOUNDS_LIKE_A_COUNT.search(text_of(run.tokens)))


def _begins_with_one_of(states: set[str], run: Run) -> bool:
    """Whether what looks like a remark is rather an episode that lacks its rewards."""
    first = split(run.tokens, SEPARATORS)[0]
    is_no_sentence = len(first) < 4 or first[1].kind == "number"
    begins_with_a_state = is_no_sentence and run.tokens[0].text in states
    return (
        begins_with_a_state
        or text_of(first) in states
        or any(t.kind == "arrow" for t in run.tokens)
    )


def _check_labels(page: Page, runs: list[Run], found: list[Fields], names: set[str]) -> None:
    """No state may hold what could be a label, unless it is in quotes."""
    emoji = {prefix[0]: line for prefix, line in page.prefixes.items() if prefix >= _FIRST_EMOJI}
    if len(emoji) > 1:  # bullets would all be the same
        raise _could_be_both(emoji[min(emoji)], min(emoji))
    doubts = _like_a_prefix(names, page) | _after_a_label(names, found) | _before_a_note(names)
    doubts |= _after_a_terminal(names, found)
    for run, fields in zip(runs, found, strict=True) if doubts else ():
        quoted = {token.text[1:-1] for token in run.tokens if token.kind == "string"}
        for name in fields[:-1]:
            if name in doubts and name not in quoted:
                raise _could_be_both(run.line, doubts[name])


def _like_a_prefix(names: set[str], page: Page) -> dict[str, str]:
    """The states that begin like what was taken off a line, each with that beginning."""
    doubts = {}
    for size in {len(prefix) for prefix in page.prefixes}:
        for name in names:
            if (start := f"{name} "[:size]) in page.prefixes and start[-1] not in "-+*>":
                doubts[name] = start
    return doubts


def _after_a_label(names: set[str], found: list[Fields]) -> dict[str, str]:
    """The states with a link before another, as in `then B`, or with a label if they come first."""
    labels = {n: m[1] for n in names if (m := _AFTER_A_LABEL.fullmatch(n)) and m[2] in names}
    links = {name: label for name, label in labels.items() if _LINK.fullmatch(label)}
    labels |= {name: m[0] for name in names if (m := _LIKE_A_LABEL.match(name))}
    inner = {cell for fields in found for cell in fields[1:]} if labels else set()
    if any(map(_LIKE_A_LABEL.match, inner & labels.keys())):  # so states do look like that
        return links
    return links | {name: label for name, label in labels.items() if name not in inner}


def _after_a_terminal(names: set[str], found: list[Fields]) -> dict[str, str]:
    """The states such as `stop B` where lines end in `stop`: two episodes may share the line."""
    terminals = names.intersection(fields[-1] for fields in found)
    first_words = {name: name.partition(" ")[0] for name in names if " " in name}
    return {name: word for name, word in first_words.items() if word in terminals}


def _before_a_note(names: set[str]) -> dict[str, str]:
    """The states that are another with a note, such as `A (start)`, or that end in `reward`."""
    notes = {n: m[2] for n in names if (m := _BEFORE_A_NOTE.fullmatch(n)) and m[1] in names}
    return notes | {n: m[1] for n in names if (m := _BEFORE_ITS_REWARD.fullmatch(n))}


def _could_be_both(line: int, words: str) -> ReadError:
    return ReadError(
        f"Line {line}: {quote(words)} could be a label, or part of a state. "
        "Remove the label, or put the state in quotes."
    )

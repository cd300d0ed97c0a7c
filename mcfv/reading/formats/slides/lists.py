"""What every notation ends with: its fields as flat lists, if the rest of the page agrees."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from mcfv.episodes import Ints
from mcfv.reading.formats.slides.line import Line
from mcfv.reading.formats.slides.page import Page
from mcfv.reading.formats.slides.pieces import ANY_SEPARATOR, SIGNS_OF_STEPS
from mcfv.reading.limits import FIELDS_A_STEP, check_steps
from mcfv.reading.model import EXAMPLE, quote
from mcfv.reading.rows import Lists
from mcfv.reading.text.arrays import as_text, matches, strings
from mcfv.reading.text.words import END, MOVE
from mcfv.spelling import NUMBER

Fields = list[str]

NO_REWARDS = "it has states but no rewards"
_A_TASK = re.compile(r".*\?|.*\b[Vv]_?\w?\(.*|(?i:(?:compute|estimate|find|calculate) .*)")
_WORD_LABEL = re.compile(r"[^\W\d_]{3}[^\d]*[:=] ?")
_AFTER_A_LABEL = re.compile(r"(.+[ :]|[^\w(\[]+)([^\W\d].*)")
_LIKE_A_LABEL = re.compile(r"[\d.]+ (?=\D)|.+: |[(\[][^,]*[)\]] ?(?=\w)")
"""`2.1 `, `Ann, 3: ` or `[first]`, before a name."""
_LINK = re.compile(rf"(?:then|and|and then|to|{END}\w*) ")
_BEFORE_A_NOTE = re.compile(r"(.+?)(\*| \([^\d()]+\))")
_BEFORE_ITS_REWARD = re.compile(r".+ (r|[rR]eward)")
_BEFORE_A_MOVE = re.compile(rf".+[ (]({MOVE})\)?")
_HOLDS_A_STEP = re.compile(rf"(.+?) {NUMBER} .+")
_FIRST_EMOJI = "\U0001f000"


class Failure(Exception):
    """The page is not in one notation. If all fail, the one that fits best is shown.

    That is the one that `fits` the most lines, and then `reached` the most pieces of this one.
    """

    def __init__(self, line: int, problem: str, fits: int = 0, reached: int = 0) -> None:
        super().__init__(f"Line {line}: {problem}. {EXAMPLE}")
        self.progress = fits, reached


def assemble(page: Page, lines: list[Line], found: list[Fields], remarks: Sequence[Line]) -> Lists:
    """The fields that were found on these lines, each list as often as its count says."""
    if not found:
        raise Failure((remarks or page.lines)[0].number, NO_REWARDS, reached=-2)
    repeats = np.array([line.repeats or 1 for line in lines])
    lengths = np.array(list(map(len, found)))
    check_steps(int(repeats.astype(float) @ lengths), FIELDS_A_STEP // 2)
    flat: Fields = []
    for times, cells in zip(repeats.tolist(), found, strict=True):
        flat += cells * times
    numbers = np.repeat([line.number for line in lines], repeats)
    lists = Lists(as_text(flat), lengths.repeat(repeats), lambda index: int(numbers[index]))
    distinct = lists.cells.unique()
    if remarks:
        _check_are_remarks(remarks, page, lines, set(strings(distinct)))

    lists.groups["blank"] = np.repeat([line.paragraph for line in lines], repeats)
    if any(line.repeats for line in lines):
        lists.marked_by = "line"
    elif page.has_headings:
        lists.groups["runs"] = np.array([line.section for line in lines])
        lists.marked_by = "headings"
    elif (np.diff(numbers) == 0).any():  # semicolons may part steps, and lines episodes
        lists.groups["runs"] = numbers
    else:
        lists.groups["runs"] = _groups(page, lines)
    if any(line.is_cut_off for line in lines):
        lists.cut_off = np.repeat([line.is_cut_off for line in lines], repeats)
    lists.open_line = _first_open_line(page, remarks)
    lists.loose = [(line.number, line.steps) for line in lines if line.number in page.loose]
    lists.left_out = [(line.number, line.steps) for line in remarks]
    names = set(strings(distinct.filter(~matches(distinct, f"^{NUMBER}$"))))
    lists.doubts = [
        *page.doubts,
        *_about_lines(page, lines, remarks),
        *_about_names(page, lines, found, names),
    ]
    return lists


def _groups(page: Page, lines: list[Line]) -> Ints:
    """A number for each line that changes after a remark, and where numbering starts again."""
    numbers = np.array([line.number for line in lines])
    remarks = np.setdiff1d([line.number for line in page.lines], numbers)
    is_like_the_first = np.array([line.prefixes == lines[0].prefixes for line in lines])
    restarts = is_like_the_first & ~is_like_the_first.all()
    return np.asarray(remarks.searchsorted(numbers) + restarts.cumsum())


def _first_open_line(page: Page, remarks: Sequence[Line]) -> int:
    """The first line of steps that the steps under it may carry on, or 0."""
    left_out = {line.number for line in remarks}
    for line, below in pairwise(page.lines):
        if line.may_run_on and left_out.isdisjoint((line.number, below.number)):
            return line.number
    return 0


def _check_are_remarks(
    remarks: Sequence[Line], page: Page, lines: list[Line], states: set[str]
) -> None:
    """What looks like a remark may rather be an episode that lacks its rewards."""
    sections, numbers = {line.section for line in lines}, {line.number for line in lines}
    for line in remarks:
        first_piece = ANY_SEPARATOR.split(line.steps, maxsplit=1)[0].strip()
        words = re.findall(r"\w+", first_piece)
        is_short = len(words) < 4 or words[1].isdigit()
        begins_with_a_state = first_piece in states or (is_short and states & {*words[:1]})
        fills_a_section = page.has_headings and line.section and line.section not in sections
        if begins_with_a_state or fills_a_section or line.number in numbers:
            problem = f"{quote(line.steps)} has no reward, or is unlike the others"
            raise Failure(line.number, problem, len(lines))


def _about_lines(page: Page, lines: list[Line], remarks: Sequence[Line]) -> Iterator[str]:
    """Words that are not understood may be a count, and a labelled line may be no episode."""
    unknown = dict(page.unknown_notes)
    for line in remarks:
        unknown.pop(line.number, None)
        if not _is_harmless(line, is_first=line.number < lines[0].number):
            unknown[line.number] = line.steps
    for number, words in sorted(unknown.items()):
        yield (
            f"Line {number}: {quote(words)} is left out as a remark. If it says how often an "
            "episode happened, write a count such as (x3) after that episode."
        )
    shares_a_heading = page.has_headings and len({line.section for line in lines}) < len(lines)
    if shares_a_heading and any(line.repeats for line in lines):
        yield "With counts, each line is read as an episode. If one has several lines, join them."
    for line in () if _word_label(lines[0]) else filter(_word_label, lines):
        yield (
            f"Line {line.number}: {quote(_word_label(line))} is read as an episode like those "
            "above it. If it is none, put # before it."
        )


def _is_harmless(remark: Line, is_first: bool) -> bool:
    """Whether it is a title or a task, and says nothing of how often an episode happened."""
    is_a_title = is_first and not SIGNS_OF_STEPS.search(remark.steps)
    is_known = is_a_title or _A_TASK.fullmatch(remark.steps)
    return bool(is_known) and not re.search(r"\b(?:times|twice|thrice)\b", remark.steps)


def _word_label(line: Line) -> str:
    """A label such as `Answer:`, which neither numbers episodes nor counts them."""
    has_one = line.prefixes and not (line.repeats or line.heading)
    return line.prefixes[-1] if has_one and _WORD_LABEL.fullmatch(line.prefixes[-1]) else ""


def _about_names(
    page: Page, lines: list[Line], found: list[Fields], names: set[str]
) -> Iterator[str]:
    """A label may have been taken for part of a state, or part of a state for a label."""
    labels = _like_a_prefix(names, page)
    if len({len(line.prefixes) for line in lines}) > 1:  # `B:` or `C 1:` among lines with no label
        for prefix in page.prefixes:
            if prefix.rstrip(" :=") in names or re.fullmatch(r"\w+ \d+ ?: ?", prefix):
                labels[prefix] = prefix
    emoji = sorted(prefix for prefix in page.prefixes if prefix >= _FIRST_EMOJI)
    for prefix in emoji if len(emoji) > 1 else sorted(set(labels.values())):  # bullets are alike
        yield (
            f"Line {page.prefixes[prefix]}: {quote(prefix)} is left out as a label. If it is part "
            "of a state, put that state in quotes."
        )
    if any(re.search(r"^[^,;>→\t]* x \d+$", line.steps) for line in lines if "x" in names):
        yield '"x" is read as a state. If it begins a count, write that as (x3).'
    for name in sorted(n for n in names if (m := _HOLDS_A_STEP.fullmatch(n)) and m[1] in names):
        yield f"{quote(name)} is read as one state. If it is several steps, put commas between."
    extras = _after_a_label(names, found) | _before_a_note(names)
    for line, cells in zip(lines, found, strict=True) if extras else ():
        for name in extras.keys() & cells[:-1]:
            if f'"{name}"' not in line.steps and f"'{name}'" not in line.steps:
                yield (
                    f"Line {line.number}: {quote(name)} is read as one state. If "
                    f"{quote(extras.pop(name))} is not part of it, remove that."
                )


def _like_a_prefix(names: set[str], page: Page) -> dict[str, str]:
    """The states that begin like what was taken off a line, each with that beginning."""
    starts = {}
    for size in {len(prefix) for prefix in page.prefixes}:
        for name in names:
            if (start := f"{name} "[:size]) in page.prefixes and start[-1] not in "-+*>":
                starts[name] = start
    return starts


def _after_a_label(names: set[str], found: list[Fields]) -> dict[str, str]:
    """States such as `then B`, `end B`, or `Start at A` if that only ever comes first."""
    labels = {n: m[1] for n in names if (m := _AFTER_A_LABEL.fullmatch(n)) and m[2] in names}
    links = {name: label for name, label in labels.items() if _LINK.fullmatch(label)}
    terminals = names.intersection(cells[-1] for cells in found)
    links |= {
        name: word for name in names - terminals if (word := name.partition(" ")[0]) in terminals
    }
    labels |= {name: m[0] for name in names if (m := _LIKE_A_LABEL.match(name))}
    inner = {cell for cells in found for cell in cells[1:]} if labels else set()
    if any(map(_LIKE_A_LABEL.match, inner & labels.keys())):  # so states do look like that
        return links
    return links | {name: label for name, label in labels.items() if name not in inner}


def _before_a_note(names: set[str]) -> dict[str, str]:
    """States such as `A reward`, `A left` beside `B up`, or `A (start)` among plain ones."""
    noted = {name: m for name in names if (m := _BEFORE_A_NOTE.fullmatch(name))}
    is_usual = 2 * len(noted) > len(names)
    notes = {name: m[2] for name, m in noted.items() if not is_usual or m[1] in names}
    moves = {name: m[1] for name in names if (m := _BEFORE_A_MOVE.fullmatch(name))}
    notes |= moves if len(set(moves.values())) > 1 else {}
    return notes | {name: m[1] for name in names if (m := _BEFORE_ITS_REWARD.fullmatch(name))}

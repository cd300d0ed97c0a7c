"""What is doubtful in a page that a notation has read: its remarks, labels and names."""

import re
from collections.abc import Iterator, Sequence

from mcfv.reading.formats.slides.line import Line
from mcfv.reading.formats.slides.page import Page
from mcfv.reading.formats.slides.pieces import SIGNS_OF_STEPS, Fields
from mcfv.reading.formats.slides.prefixes import SHORT_LABEL
from mcfv.reading.model import quote
from mcfv.reading.text.words import END, MOVE
from mcfv.spelling import NUMBER, either

_A_TASK = re.compile(
    either(
        r".*\?",
        r".*\b[Vv]_?\w?\(.*",  # anything with V(A) in it
        r"(?i:compute|estimate|find|calculate) .*",
    )
)
_WORD_LABEL = re.compile(r"[^\W\d_]\D{2,}[:=] ?")
_STEP_AS_A_LABEL = re.compile(r"\w+ \d+ ?: ?")
_AFTER_A_LABEL = re.compile(r"(.+[ :]|[^\w(\[]+)([^\W\d].*)")
_LIKE_A_LABEL = re.compile(
    either(
        r"[\d.]+ (?=\D)",  # 2.1 A
        r".+: ",  # Ann, 3: A
        r"[(\[][^,]*[)\]] ?(?=\w)",  # [first] A
    )
)
_LINK = re.compile(rf"(?:then|and|and then|to|{END}\w*) ")
_BEFORE_A_NOTE = re.compile(r"(.+?)(\*| \([^\d()]+\))")
_BEFORE_ITS_REWARD = re.compile(r".+ (r|[rR]eward)")
_BEFORE_A_MOVE = re.compile(rf".+[ (]({MOVE})\)?")
_HOLDS_A_STEP = re.compile(rf"(.+?) (?:{NUMBER} .+|[-+]{NUMBER})")  # A 1 B, or A +1
_FIRST_EMOJI = "\U0001f000"


def about_lines(page: Page, lines: list[Line], remarks: Sequence[Line]) -> Iterator[str]:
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


def about_names(
    page: Page, lines: list[Line], found: list[Fields], names: set[str]
) -> Iterator[str]:
    """A label may have been taken for part of a state, or part of a state for a label."""
    labels = _like_a_prefix(names, page)
    if len({len(line.prefixes) for line in lines}) > 1:  # `B:` or `C 1:` among lines with no label
        for prefix in page.prefixes:
            is_like_a_step = SHORT_LABEL.fullmatch(prefix) or _STEP_AS_A_LABEL.fullmatch(prefix)
            if is_like_a_step or prefix.rstrip(" :=") in names:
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
        for name in sorted(extras.keys() & cells[:-1]):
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

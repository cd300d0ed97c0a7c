"""Notations in which a reward does not simply follow its state along a line.

Each says whether the page is written in it, and if so accounts for every line.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from mcfv.labels import clean_label
from mcfv.reading.formats.slides.line import Line
from mcfv.reading.formats.slides.lists import Failure, assemble
from mcfv.reading.formats.slides.page import Page
from mcfv.reading.formats.slides.pieces import (
    GROUP,
    IN_BRACKETS,
    ONE_NUMBER,
    QUOTED,
    REWARD,
    SPACE,
    WALL,
    Fields,
    Misfit,
    cut,
    field,
    has_separators,
    is_group,
    is_reward,
)
from mcfv.reading.limits import HEAD, LINE_START, NEIGHBOURS
from mcfv.reading.model import ReadError, quote
from mcfv.reading.rows import Lists
from mcfv.reading.text.words import name_steps, role_of
from mcfv.spelling import ARROW, either

_KEY = re.compile(rf"{QUOTED}|{GROUP}|\b((?:(?i:next) )?[^\W\d]\w*+'?) ?[:=]")
_NAME_OF_A_LIST = either(
    r"(states|actions|rewards)\b ?[:=,;\t|]?",
    r"(state|action|reward|obs\w*) ?[:=]",
    r"^(state|reward) ?[,;\t|]",  # a row's first cell
    r"^([sar]) ?:",  # R: 1, 2
    r"([sar]) ?[:=] ?(?=\[)",  # r = [1, 2]
)
_LIST_LABEL = re.compile(rf"(?i)(?:\b(?:with|and|giving) |\()?\b{_NAME_OF_A_LIST}")
_ENDS_IN_A_LINK = re.compile(r"[,>→] ?\w+ [a-z]+$")
"""As in `A, B yielding`, before the label of the rewards."""
_BETWEEN = rf"[ ,;\t|]++|{ARROW}"
_NAME = rf"[^\W\d]\w*+'*|{QUOTED}|(?!{IN_BRACKETS}){GROUP}"
_NUMBERS = re.compile(rf"(?:{_BETWEEN}|{REWARD})++")
_NAMES = re.compile(rf"(?:{_BETWEEN}|{_NAME})++")
_THEN_NUMBERS = re.compile(
    either(
        r"([^;:\t|]+)[;:\t|]([^;:\t|]+)",  # A B | 1 2
        r"(.*[\w)]) ?[(\[]([^()]+)[)\]]",  # A, B (1, 2)
    )
)
_AN_ENTRY_FOLLOWS = rf"(?=(?:{GROUP}|[^,;:=])++[:=])"
_REWARD_TABLE = re.compile(
    either(
        rf"rewards? ?[:=] ?\{{?+{_AN_ENTRY_FOLLOWS}(.+?)\}}?",  # rewards: A=1, B=2
        r"(r\(.*=.*)",  # R(A) = 1, R(B) = 2
    ),
    re.IGNORECASE,
)
_ENTRY = re.compile(rf"(?:[rR]({GROUP})|(.+?)) ?[:=] ?({REWARD})")


def records(page: Page) -> Lists | None:
    """A step a line, as a script prints them: `state=0, action=1, reward=0.5`."""
    firsts = (_record(line.steps) for line in page.lines[:NEIGHBOURS])
    if not (first := next(filter(name_steps, firsts), None)):
        return None
    names = [name for name, value in first.items() if name or value]
    lines, found, remarks = [], [], []
    for line in page.lines:
        record = _record(line.steps)
        if "s" in map(role_of, record):
            lines.append(line)
            found.append([record.get(name, "") for name in names])
        elif "r" in map(role_of, record) or (not record and _KEY.search(line.steps)):
            return None  # an episode a line, whose fields have names
        else:
            remarks.append((line.number, line.steps))
    if len(lines) == 1 and any(re.search(r"\d", text) for _, text in remarks):
        return None  # states named like fields, as in `Reward: 1, State: 2`
    for text, number in [*page.prefixes.items(), *((text, number) for number, text in remarks)]:
        if re.match(r"(?i)(initial|start\w*|first|reset)\W+(state|obs)", text):
            raise ReadError(
                f"Line {number} gives the first state apart from the steps. Give each step the "
                "state that it starts from."
            )
    lists = assemble(page, lines, found, [])
    return replace(lists, width=len(names), names=names, left_out=remarks, doubts=[])


def _record(text: str) -> dict[str, str]:
    """Values by name, or nothing if a name comes twice. What stands before them has no name."""
    keys = [key for key in _KEY.finditer(text[:LINE_START]) if key[1]]
    record = {"": text[: keys[0].start()]} if keys else {}
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(text)], strict=False):
        value = re.sub(rf"(?:{ARROW}| -)$", "", text[key.end() : end].strip(" ,;\t|")).strip()
        record[key[1]] = field(value) if re.fullmatch(QUOTED, value) else value
    return record if len(record) == len(keys) + 1 else {}


def parallel(page: Page) -> Lists | None:
    """States, and then their rewards: on the next line, or later on the same one."""
    has_labels = any(_lists_rewards(line.steps[:LINE_START]) for line in page.lines[:HEAD])
    if has_labels or _take_turns(page):
        parts = [(line, *part) for line in page.lines for part in _labelled(line.steps)]
    elif not (parts := _in_halves(page)):
        return None
    between_states = _between_states(parts)
    lines, found, remarks = [], [], []
    waiting: Line | None = None
    states: Fields = []
    for line, role, text in (part for part in parts if part[1] != "a"):
        items = _items(line, text, SPACE if _NUMBERS.fullmatch(text) else between_states)
        if role == "s" or (not role and not (waiting and all(map(is_reward, items)))):
            remarks += [waiting] if waiting else []
            waiting, states = line, items
        elif waiting and len(states) - len(items) in (0, 1):
            about = line.repeats or waiting.repeats, line.is_cut_off or waiting.is_cut_off
            lines.append(replace(waiting, repeats=about[0], is_cut_off=about[1]))
            found.append([*chain(*zip(states, items, strict=False)), *states[len(items) :]])
            waiting = None
        else:
            problem = "the rewards do not match the states. Only a last, terminal state needs none"
            raise Failure(line.number, problem)
    remarks += [waiting] if waiting else []
    without_rewards = replace(page, lines=lines + remarks)  # whose lines are no remarks
    return replace(assemble(without_rewards, lines, found, remarks), width=2, open_line=0)


def _between_states(parts: list[tuple[Line, str, str]]) -> str:
    """What parts states that have no other separator: spaces, or the dashes of `A-B-C`."""
    states = [text for _, role, text in parts if role in ("s", "")]
    if any(map(has_separators, states)):
        return ""
    has_lists = any(role == "r" and not is_reward(text) for _, role, text in parts)
    return "-" if has_lists and not any(" " in text for text in states) else SPACE


def _labelled(text: str) -> Iterator[tuple[str, str]]:
    """The lists on a line, each with the role that its label gives it, if it has one."""
    role, start = "", 0
    for label in _LIST_LABEL.finditer(text):
        if before := text[start : label.start()].strip(" ,;\t|").removesuffix(" -"):
            if label[0][0] in "rR" and _ENDS_IN_A_LINK.search(before):
                link = quote(before.split()[-1])
                raise Misfit(f"{link} may not be a state. Put ; after the last one")
            yield role, before
        role, start = role_of(label[label.lastindex or 0]) or "", label.end()
        text = text.removesuffix(")") if label[0][0] == "(" else text
    yield role, text[start:].strip(" ,;\t|")


def _lists_rewards(text: str) -> bool:
    """Whether a line ends in one labelled list of rewards. `state: A, reward: 1` does not."""
    parts = list(_labelled(text))
    if [role for role, _ in parts].count("r") != 1 or parts[-1][0] != "r":
        return False
    rewards = parts[-1][1].strip("[]{}")
    is_list = not re.fullmatch(ONE_NUMBER, rewards) or re.search(
        r"(?i)\brewards\b|^reward|\]$", text
    )
    return bool(is_list and _NUMBERS.fullmatch(rewards))


def _take_turns(page: Page) -> bool:
    """Whether lines of names and lines of numbers alternate, perhaps after a title."""
    lines = page.lines[len(page.lines) % 2 :]
    kinds = _NAMES, _NUMBERS
    return bool(lines) and all(kinds[k % 2].fullmatch(line.steps) for k, line in enumerate(lines))


def _in_halves(page: Page) -> list[tuple[Line, str, str]]:
    """The lists, if all lines are like `A B | 1 2` or `A, B (1, 2)` and some have several steps."""
    parts: list[tuple[Line, str, str]] = []
    is_shown = False
    for line in page.lines:
        halves = _THEN_NUMBERS.fullmatch(line.steps)
        states, rewards = map(str.strip, filter(None, halves.groups())) if halves else ("", "")
        if not (_NAMES.fullmatch(states) and _NUMBERS.fullmatch(rewards)):
            if is_shown and len(parts) > 2:
                raise Failure(line.number, "it is not states and then rewards, as those above are")
            return []
        parts += [(line, "s", states), (line, "r", rewards)]
        is_shown |= not re.fullmatch(ONE_NUMBER, rewards) and not re.fullmatch(r"\w+", states)
    return parts if is_shown else []


def reward_table(page: Page) -> Lists | None:
    """States alone, with a line such as `rewards: A=1, B=-2` that gives each state's reward."""
    reward_of: dict[str, str] = {}
    others = []
    for line in page.lines:
        if not (table := _REWARD_TABLE.fullmatch(line.steps)):
            others.append(line)
            continue
        text = table[1] or table[2]
        is_spaced = not has_separators(text) and text.count("=") + text.count(":") > 1
        for entry in filter(None, cut(text, SPACE if is_spaced else "[,;]")):
            state, reward = _entry(entry)
            if not reward or reward_of.setdefault(state, reward) != reward:
                problem = f"{quote(entry)} does not give a state its one reward"
                raise ReadError(f"Line {line.number}: {problem}. Write rewards: A=1, B=-2.")
    if not reward_of:
        return None
    lines, found, remarks = [], [], []
    for line in others:
        between = "" if clean_label(line.steps) in reward_of else SPACE
        states = list(map(clean_label, _items(line, line.steps, between)))
        if reward_of.keys().isdisjoint(states):
            remarks.append(line)
        else:
            lines.append(line)
            found.append([cell for state in states for cell in (state, reward_of.get(state, ""))])
    return replace(assemble(page, lines, found, remarks), width=2, marked_by="line", open_line=0)


def _entry(text: str) -> tuple[str, str]:
    """The state and the reward in `A=1`, `R(A) = 1` or `R(0, 1) = 1`."""
    if not (entry := _ENTRY.fullmatch(text)):
        return "", ""
    state = entry[2] or (entry[1] if has_separators(entry[1][1:-1]) else entry[1][1:-1])
    return clean_label(field(state)), field(entry[3])


def _items(line: Line, text: str, last_resort: str) -> Fields:
    """The items of a list, which arrows, semicolons, tabs, commas or the last resort separate."""
    if text.startswith(("[", "{")) and is_group(text):
        text = text[1:-1]
    separators = filter(None, [ARROW, ";", WALL, ",", last_resort])
    parts = next((parts for each in separators if len(parts := cut(text, each)) > 1), [text])
    try:
        return list(map(field, parts))
    except Misfit as misfit:
        raise Failure(line.number, misfit.problem) from None

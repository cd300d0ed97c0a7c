"""Notations in which a reward does not simply follow its state along a line.

Each says whether the page is written in it, and if so accounts for every line.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise, takewhile

from mcfv.labels import clean_label
from mcfv.reading.formats.slides.lists import Failure, Fields, assemble
from mcfv.reading.formats.slides.page import Page, Run
from mcfv.reading.formats.slides.pieces import Misfit, Piece, cut, field, lone_number, number_in
from mcfv.reading.limits import HEAD
from mcfv.reading.model import ReadError, quote
from mcfv.reading.rows import Lists
from mcfv.reading.text.numbers import is_number
from mcfv.reading.text.tokens import (
    COMMA,
    MARKS,
    NAMES,
    SEPARATORS,
    WALLS,
    Token,
    split,
    text_of,
    tokenise,
)
from mcfv.reading.text.words import name_steps, role_of

_LINKS = ("with", "and", "giving")


def records(page: Page) -> Lists | None:
    """A step a line, as a script prints them: `state=0, action=1, reward=0.5`."""
    first = next((r for run in page.runs[:20] if name_steps(r := _record(run.tokens))), None)
    if first is None:
        return None
    runs, found, remarks = [], [], []
    for run in page.runs:
        record = _record(run.tokens)
        if "s" in map(role_of, record):
            runs.append(run)
            found.append([record.get(name, "") for name in first])
        elif "r" in map(role_of, record) or (_count(run.tokens, MARKS) > 1 and not record):
            return None  # an episode a line, whose fields have names
        else:
            remarks.append((run.line, text_of(run.tokens)))
    for text, line in [*page.prefixes.items(), *((text, line) for line, text in remarks)]:
        if re.match(r"(?i)(initial|start\w*|first|reset)\W+(state|obs)", text):
            raise ReadError(
                f"Line {line} gives the first state apart from the steps. Give each step the state "
                "that it starts from."
            )
    lists = assemble(page, runs, found, [])
    return replace(lists, width=len(first), names=list(first), left_out=remarks)


def _record(tokens: Piece) -> dict[str, str]:
    """Values by name, or nothing if a name comes twice. What stands before them has no name."""
    keys = [
        at for at, (a, b) in enumerate(pairwise(tokens)) if a.kind == "name" and b.kind in MARKS
    ]
    starts = [at - 1 if at and tokens[at - 1].text.lower() == "next" else at for at in keys]
    record = {"": text_of(tokens[: starts[0]])} if keys else {}
    for start, key, end in zip(starts, keys, [*starts[1:], len(tokens)], strict=False):
        if (name := text_of(tokens[start : key + 1])) in record:
            return {}
        value = _without_trailing(tokens[key + 2 : end])
        record[name] = field(value) if len(value) == 1 else text_of(value)
    return record


def parallel(page: Page) -> Lists | None:
    """States, and then their rewards: on the next line, or after `rewards:` on the same one."""
    page = _labelled(page)
    if not any(map(_lists_rewards, page.runs[:HEAD])) and not _take_turns(page.runs):
        return None
    parts = [(run, *part) for run in page.runs for part in _parts(run.tokens) if part[0] != "a"]
    at_spaces = not any(_count(tokens[:-1], SEPARATORS) for _, role, tokens in parts if role != "r")
    if at_spaces and _are_joined_by_dashes(parts):
        for _, _, tokens in parts:
            tokens[:] = [COMMA if token.kind == "-" else token for token in tokens]
    runs, found, remarks = [], [], []
    waiting: Run | None = None
    states: Fields = []
    for run, role, tokens in parts:
        items = _items(run, tokens, at_spaces or _count(tokens, ("number",)) == len(tokens))
        if role == "s" or (not role and not (waiting and all(map(is_number, items)))):
            remarks += [waiting] if waiting else []
            waiting, states = run, items
        elif waiting and len(states) - len(items) in (0, 1):
            runs.append(replace(waiting, repeats=run.repeats or waiting.repeats))
            found.append([*chain(*zip(states, items, strict=False)), *states[len(items) :]])
            waiting = None
        else:
            problem = "the rewards do not match the states. Only a last, terminal state needs none"
            raise Failure(run.line, problem)
    remarks += [waiting] if waiting else []
    for run in remarks:
        if runs and run.line > runs[0].line and _count(run.tokens, ("number",)) > 1:
            raise Failure(run.line, "it is not written like the lists of states and rewards")
    return replace(assemble(page, runs, found, remarks), width=2)


def _are_joined_by_dashes(parts: list[tuple[Run, str, Piece]]) -> bool:
    """Whether all states are listed as in `A-B-C`, and several rewards show that they are lists."""
    states = [_without_trailing(tokens) for _, role, tokens in parts if role != "r"]
    has_several = any(_count(tokens, ("number",)) > 1 for _, role, tokens in parts if role == "r")
    return has_several and all(token.kind == "-" for tokens in states for token in tokens[1::2])


def _parts(tokens: Piece) -> Iterator[tuple[str, Piece]]:
    """The lists on a line, each with the role that its label gives it, if it has one."""
    if tokens[-1].inner and _list_role(tokens[-1].inner, 0) == "r":
        tokens = [*tokens[:-1], *tokens[-1].inner]
    role, start = "", 0
    for at in range(len(tokens) - 1):
        if new_role := _list_role(tokens, at):
            if at > start:
                yield role, _without_a_link(tokens[start:at])
            role, start = new_role, at + (1 if tokens[at + 1].kind in ("number", "name") else 2)
    yield role, tokens[start:]


def _without_a_link(tokens: Piece) -> Piece:
    """The list before a label, without the `with` of `A, B with rewards 1, 2`."""
    if tokens[-1].text in _LINKS and len(tokens) > 1:
        return tokens[:-1]
    pieces = split(tokens, SEPARATORS)
    if (
        len(pieces) > 1
        and tokens[-1].text.islower()
        and max(map(len, pieces[:-1])) < len(pieces[-1])
    ):
        raise Misfit(f"{quote(text_of(pieces[-1]))} may not be a state. Put ; after the last one")
    return tokens


def _labelled(page: Page) -> Page:
    """The page with `A B | 1 2` or `A, B (1, 2)` as `A, B rewards: 1, 2`, if all are like that."""
    halves = list(takewhile(bool, (_halves(run.tokens) for run in page.runs)))
    is_shown = any(min(len(states), len(rewards)) > 1 for states, rewards in filter(None, halves))
    if len(halves) < len(page.runs) or not is_shown:
        return page
    runs = [
        replace(run, tokens=[*states, *tokenise("; rewards:"), *rewards])
        for run, (states, rewards) in zip(page.runs, filter(None, halves), strict=True)
    ]
    return replace(page, runs=runs)


def _halves(tokens: Piece) -> tuple[Piece, Piece] | None:
    """A line's names and then its numbers, if brackets or a mark of their own part them."""
    if len(tokens) > 1 and tokens[-1].inner and tokens[-2].kind in NAMES:
        parts = [tokens[:-1], list(tokens[-1].inner)]
    else:
        parts = split(tokens, (";", ":", *WALLS))
    if len(parts) != 2 or _count(parts[0], (*NAMES, ",", "arrow")) < len(parts[0]):
        return None
    is_numbers = _count(parts[1], ("number", ",")) == len(parts[1]) > 0
    return (parts[0], parts[1]) if is_numbers and not any(map(lone_number, parts[0])) else None


def _list_role(tokens: Sequence[Token], at: int) -> str:
    """The role of a label such as `Rewards:` at this place, if there is one."""
    if tokens[at].kind != "name" or at + 1 == len(tokens):
        return ""
    word, after = tokens[at].text, tokens[at + 1].kind
    if len(word) == 1:
        is_label = (at == 0 and after == ":") or (after in MARKS and _is_a_list(tokens[at + 2 :]))
    elif after == "number":
        is_label = word.lower() == "rewards" or (at == 0 and word.lower() == "states")
    else:
        is_heading = after in (",", ";", *WALLS) or (after == "name" and word.lower() == "states")
        is_label = after in MARKS or (at == 0 and is_heading)
    return role if is_label and (role := role_of(word) or "") in ("s", "a", "r") else ""


def _is_a_list(tokens: Sequence[Token]) -> bool:
    return len(tokens) == 1 and tokens[0].text[0] == "["


def _lists_rewards(run: Run) -> bool:
    """Whether a line ends in a labelled list of rewards. `state: A, reward: 1` does not."""
    parts = list(_parts(run.tokens[:2000]))
    role, tokens = parts[-1]
    if role != "r" or [role for role, _ in parts].count("r") > 1:
        return False
    tokens = list(tokens[0].inner or tokens) if len(tokens) == 1 else tokens
    is_plural = len(tokens) > 1 or re.search(r"(?i)\brewards\b", text_of(run.tokens[:2000]))
    has_own_line = len(parts) == 1 and len(run.tokens[0].text) > 1
    return _count(tokens, ("number", *SEPARATORS)) == len(tokens) and bool(
        is_plural or has_own_line
    )


def _take_turns(runs: list[Run]) -> bool:
    """Whether lines of names and lines of numbers alternate, perhaps after a title."""
    runs = runs[len(runs) % 2 :]
    return bool(runs) and all(
        _count(run.tokens, (*(("number",) if index % 2 else NAMES), *SEPARATORS)) == len(run.tokens)
        for index, run in enumerate(runs)
    )


def reward_table(page: Page) -> Lists | None:
    """States alone, with a line such as `rewards: A=1, B=-2` that gives each state's reward."""
    reward_of: dict[str, str] = {}
    others = []
    for run in page.runs:
        if not (entries := _entries(run.tokens)):
            others.append(run)
        for entry in entries:
            state, reward = _entry(entry)
            if not reward or reward_of.setdefault(state, reward) != reward:
                problem = f"{quote(text_of(entry))} does not give a state its one reward"
                raise ReadError(f"Line {run.line}: {problem}. Write rewards: A=1, B=-2.")
    if not reward_of:
        return None
    runs, found, remarks = [], [], []
    for run in others:
        at_spaces = clean_label(text_of(run.tokens)) not in reward_of
        states = list(map(clean_label, _items(run, run.tokens, at_spaces)))
        if reward_of.keys().isdisjoint(states):
            remarks.append(run)
        else:
            runs.append(run)
            found.append([cell for state in states for cell in (state, reward_of.get(state, ""))])
    return replace(assemble(page, runs, found, remarks), width=2, marked_by="line")


def _entries(tokens: Piece) -> list[Piece]:
    """The entries of `rewards: A=1, B=-2` or `R(A) = 1, R(B) = -2`, if the line is such."""
    if len(tokens) < 3 or role_of(tokens[0].text) != "r":
        return []
    if tokens[1].kind in MARKS and len(tokens[0].text) > 1:
        tokens = list(tokens[2].inner) if len(tokens) == 3 else tokens[2:]
        if not _count(split(tokens, SEPARATORS)[0], MARKS):
            return []
    elif not tokens[1].inner or tokens[1].gap or tokens[2].kind != "=":
        return []
    if _count(tokens, (",", ";")) or _count(tokens, MARKS) == 1:
        return list(filter(None, split(tokens, (",", ";"))))
    return cut(tokens, ())


def _entry(tokens: Piece) -> tuple[str, str]:
    """The state and the reward in `A=1`, `R(A) = 1` or `R(0, 1) = 1`."""
    mark = max((at for at, token in enumerate(tokens) if token.kind in MARKS), default=0)
    name: Sequence[Token] = tokens[:mark]
    if len(name) == 2 and role_of(name[0].text) == "r" and name[1].inner:
        name = name[1:] if _count(name[1].inner, (",",)) else name[1].inner
    return (clean_label(field(name)), number_in(tokens[mark + 1 :])) if name else ("", "")


def _items(run: Run, tokens: Piece, at_spaces: bool) -> Fields:
    """The items of a list, which arrows, semicolons, tabs, commas or else spaces separate."""
    tokens = _without_trailing(tokens)
    if len(tokens) == 1 and tokens[0].text[0] in "[{":
        tokens = list(tokens[0].inner)
    separators = next((s for s in (("arrow",), (";",), WALLS, (",",)) if _count(tokens, s)), ())
    try:
        pieces = (
            split(tokens, separators)
            if separators or not (at_spaces and tokens)
            else cut(tokens, ())
        )
        if not all(pieces):
            raise Misfit("a field is empty")
        return list(map(field, pieces))
    except Misfit as misfit:
        raise Failure(run.line, misfit.problem) from None


def _count(tokens: Sequence[Token], kinds: Sequence[str]) -> int:
    return sum(token.kind in kinds for token in tokens)


def _without_trailing(tokens: Piece) -> Piece:
    end = len(tokens)
    while end and tokens[end - 1].kind in (*SEPARATORS, "-", "--"):
        end -= 1
    return tokens[:end]

"""Each notation as a function from a page to flat lists. It accounts for every line, or fails."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from mcfv.labels import clean_label
from mcfv.reading.formats.slides import steps
from mcfv.reading.formats.slides.decoration import MARKS, SEPARATORS, WALLS
from mcfv.reading.formats.slides.lines import EXAMPLE, JOINTS, Page, Run
from mcfv.reading.formats.slides.pieces import Misfit, Piece, cut, field, named, number_in
from mcfv.reading.formats.slides.steps import SIGNED, SPACED, Step
from mcfv.reading.limits import FIELDS_A_STEP, check_steps
from mcfv.reading.model import ReadError, quote
from mcfv.reading.rows import Lists
from mcfv.reading.text.arrays import as_text
from mcfv.reading.text.numbers import is_number
from mcfv.reading.text.tokens import Token, split, text_of
from mcfv.reading.text.words import name_steps, role_of

T = TypeVar("T")
Tick = Callable[[], None]
"""Called now and then during a long text."""


_LABELLED = re.compile(r"(\d+\W* |[^\w(\[]+|o )([^\W\d].*)")


class Failure(ReadError):
    """The text is not in one notation. The failure that got furthest is shown if all fail."""

    def __init__(self, line: int, problem: str, reached: int = 0) -> None:
        super().__init__(f"Line {line}: {problem}. {EXAMPLE}")
        self.progress = line, reached


def fields(page: Page, separators: Sequence[str], tick: Tick) -> Lists:
    """`A, 1, B, 2` and `A -(1)-> B -(2)-> end`."""
    found, remarks = _each(page, lambda tokens: steps.as_fields(cut(tokens, separators)), tick)
    lists = _lists(page, found, remarks)
    lists.width = _width_between_arrows([run for run, _ in found[:100]])
    return lists


def whole_steps(page: Page, separators: Sequence[str], tick: Tick) -> Lists:
    """`A+1 -> B+2` and `(A, 1), (B, 2)`."""
    found, remarks = _each(page, lambda tokens: steps.as_steps(cut(tokens, separators)), tick)
    _find_numbered_terminals(found)
    found, lone = [f for f in found if f[1][0].style], [f[0] for f in found if not f[1][0].style]
    if not found:
        raise Failure((lone or remarks or page.runs)[0].line, "it has states but no rewards")
    first = found[0][1][0]
    alike = {"", *((SIGNED, SPACED) if first.style in (SIGNED, SPACED) else first.style)}
    for run, written in found:
        for reached, step in enumerate(written):
            if step.style not in alike or (step.style and len(step.fields) != len(first.fields)):
                problem = f"{quote(' '.join(step.fields))} is not written like the other steps"
                raise Failure(run.line, problem, reached + 1)
        is_number_alone = not written[-1].style and is_number(written[-1].fields[0])
        if is_number_alone and not is_number(written[0].fields[0]):
            raise Failure(run.line, f"{quote(written[-1].fields[0])} has no state")
    if first.style in page.settings:
        line, text = page.settings[first.style]
        raise ReadError(
            f"Line {line}: {quote(text)} is written like a step, but may not be one. If it is, add "
            "-> end after it. If not, put # before it."
        )
    cells = [(run, [cell for step in written for cell in step.fields]) for run, written in found]
    lists = _lists(page, cells, remarks + lone)
    lists.width = len(first.fields)
    lists.may_be_states = first.style == "," and all(c.isdigit() for _, row in cells for c in row)
    return lists


def _find_numbered_terminals(found: list[tuple[Run, list[Step]]]) -> None:
    """In `Room 1 +5 -> Room 2`, the last number is part of a name, and not a reward."""
    spaced = [(run, written) for run, written in found if written[-1].style == SPACED]
    tied = [step for _, written in found for step in written if step.style not in ("", SPACED)]
    if (
        not spaced
        and tied
        and any(step.fields[1][0] != "-" or step.style != SIGNED for step in tied[:100])
    ):
        return
    every = [step for _, written in found for step in written if step.style]
    states = {step.fields[0] for step in every}
    has_marks = any(step.style != SIGNED or step.fields[1][0] == "+" for step in tied)
    is_one_word = (
        len(states) == 1 and len(min(states)) > 2 and len({s.fields[1] for s in every}) > 1
    )
    if is_one_word and not has_marks and len({step.style for step in every}) == 1:
        raise Failure(found[0][0].line, "it has states but no rewards, unless you sign them", 1)
    stems = {match[1] for state in states if (match := re.fullmatch(r"(.+) \d+", state))}
    known = {step.fields[0] for step in tied}
    for _, written in spaced:
        state, number = written[-1].fields
        if state in stems or (has_marks and state not in known and number != "0"):
            written[-1] = Step([f"{state} {number}"], "")


def records(page: Page) -> Lists | None:
    """A step a line, as a script prints them: `state=0, action=1, reward=0.5`."""
    names = next((list(r) for run in page.runs[:20] if name_steps(r := _record(run.tokens))), None)
    if names is None:
        return None
    found: list[tuple[Run, list[str]]] = []
    remarks = []
    for run in page.runs:
        record = _record(run.tokens)
        if not record and not found and any(named(p)[0] for p in split(run.tokens, SEPARATORS)):
            return None  # an episode a line, whose fields have names
        if any(role_of(name) == "s" for name in record):
            found.append((run, [record.get(name, "") for name in names]))
        elif "r" in map(role_of, record) or (not record and _count_marks(run.tokens) > 2):
            return None
        else:
            remarks.append(run)
    lists = _lists(page, found, [])
    lists.left_out = [(run.line, text_of(run.tokens)) for run in remarks]
    return replace(lists, width=len(names), names=names, open_line=0)


def _count_marks(tokens: Piece) -> int:
    return sum(token.kind in MARKS for token in tokens)


def _record(tokens: Piece) -> dict[str, str]:
    """Values by name, or nothing if a name or a role comes twice."""
    keys = [
        at for at, (a, b) in enumerate(pairwise(tokens)) if a.kind == "name" and b.kind in MARKS
    ]
    starts = [at - 1 if at and tokens[at - 1].text.lower() == "next" else at for at in keys]
    record = {"": text_of(tokens[: starts[0]])} if keys else {}
    for start, key, end in zip(starts, keys, [*starts[1:], len(tokens)], strict=False):
        value = tokens[key + 2 : end]
        while value and value[-1].kind in SEPARATORS:
            value.pop()
        if (name := text_of(tokens[start : key + 1])) in record:
            return {}
        record[name] = field(value) if len(value) == 1 else text_of(value)
    return record


def parallel(page: Page) -> Lists | None:
    """States, and then their rewards: on the next line, or after `rewards:` on the same one."""
    if not any(map(_has_a_list_of_rewards, page.runs[:60])) and not _alternates(page.runs):
        return None
    found, remarks = [], []
    states: tuple[Run, list[str]] | None = None
    lists = (
        tokens for run in page.runs[:100] for role, tokens in _parts(run.tokens) if role in "s"
    )
    at_spaces = not any(token.kind in SEPARATORS for tokens in lists for token in tokens[:-1])
    for run in page.runs:
        for role, tokens in _parts(run.tokens):
            if role == "a":
                continue
            items = _items(
                run, tokens, at_spaces or role == "r" or all(t.kind == "number" for t in tokens)
            )
            if role == "s" or (not role and not (states and all(map(is_number, items)))):
                remarks += [states[0]] if states else []
                states = run, items
            elif states is None or len(states[1]) - len(items) not in (0, 1):
                raise Failure(
                    run.line,
                    f"{len(items)} rewards do not match the states before them. Give each state "
                    "one reward; a last, terminal state needs none",
                )
            else:
                cells = [*chain(*zip(states[1], items, strict=False)), *states[1][len(items) :]]
                found.append((replace(states[0], repeats=run.repeats or states[0].repeats), cells))
                states = None
    remarks += [states[0]] if states else []
    return replace(_lists(page, found, remarks), width=2, open_line=0)


def _parts(tokens: Piece) -> Iterator[tuple[str, Piece]]:
    """The lists on a line, each with the role that its label gives it, if it has one."""
    if len(tokens) > 1 and tokens[-1].inner and _list_role(list(tokens[-1].inner), 0) == "r":
        tokens = [*tokens[:-1], *tokens[-1].inner]
    role, start = "", 0
    for at in range(len(tokens)):
        if new_role := _list_role(tokens, at):
            if at > start:
                yield role, tokens[start:at]
            role, start = new_role, at + (1 if tokens[at + 1].kind == "number" else 2)
    yield role, tokens[start:]


def _list_role(tokens: Piece, at: int) -> str:
    """The role of a label such as `Rewards:` at this place."""
    if tokens[at].kind != "name" or at + 1 == len(tokens):
        return ""
    word, after = tokens[at].text, tokens[at + 1].kind
    if role_of(word) not in ("s", "a", "r") or (len(word) == 1 and (at or after != ":")):
        return ""
    is_label = after in MARKS or (at == 0 and after in (",", ";", *WALLS))
    return (
        str(role_of(word)) if is_label or (word.lower() == "rewards" and after == "number") else ""
    )


def _has_a_list_of_rewards(run: Run) -> bool:
    parts = list(_parts(run.tokens))
    role, tokens = parts[-1]
    if len(tokens) == 1 and tokens[0].inner:
        tokens = list(tokens[0].inner)
    numbers = [token for token in tokens if token.kind not in SEPARATORS]
    is_numbers = role == "r" and all(token.kind == "number" for token in numbers)
    is_plural = len(numbers) > 1 or re.search(r"(?i)\brewards\b", text_of(run.tokens))
    is_alone = len(parts) == 1 and run.tokens[1:2] != [] and len(run.tokens[0].text) > 1
    return is_numbers and bool(is_plural or is_alone) and [r for r, _ in parts].count("r") == 1


def _alternates(runs: list[Run]) -> bool:
    """Whether lines of names and lines of numbers take turns."""

    def holds_only(kinds: tuple[str, ...], run: Run) -> bool:
        return all(token.kind in kinds or token.kind in SEPARATORS for token in run.tokens)

    runs = runs[len(runs) % 2 :]  # after a title
    names, numbers = runs[::2], runs[1::2]
    is_names = all(holds_only(("name", "string", "group"), run) for run in names)
    return bool(runs) and is_names and all(holds_only(("number",), run) for run in numbers)


def _items(run: Run, tokens: Piece, at_spaces: bool) -> list[str]:
    """The items of a list, which arrows, semicolons, tabs, commas or else spaces separate."""
    while tokens and tokens[-1].kind in (*SEPARATORS, "-", "--"):
        tokens = tokens[:-1]
    if len(tokens) == 1 and tokens[0].text[0] in "[{":
        tokens = list(tokens[0].inner)
    kinds = {token.kind for token in tokens}
    separators = next((s for s in (("arrow",), (";",), WALLS, (",",)) if kinds & set(s)), ())
    pieces = _spaced(tokens) if at_spaces and not separators else split(tokens, separators)
    try:
        if not all(pieces):
            raise Misfit("a field is empty")
        return [field(piece) for piece in pieces]
    except Misfit as misfit:
        raise Failure(run.line, misfit.problem) from None


def _spaced(tokens: Piece) -> list[Piece]:
    return cut(tokens, ()) if tokens else []


def reward_table(page: Page) -> Lists | None:
    """States alone, with a line such as `rewards: A=1, B=-2` that gives each state's reward."""
    reward_of: dict[str, str] = {}
    others = []
    for run in page.runs:
        entries = _entries(run.tokens)
        for entry in entries:
            name = (
                entry[1].inner
                if role_of(entry[0].text) == "r" and entry[1:2] and entry[1].inner
                else None
            )
            marks = [at for at, token in enumerate(entry) if token.kind in MARKS]
            reward = number_in(entry[marks[-1] + 1 :]) if marks else ""
            state = (
                _state_in(name) if name else clean_label(field(entry[: max(marks or [1])] or entry))
            )
            if not reward or reward_of.setdefault(state, reward) != reward:
                problem = f"{quote(text_of(entry))} does not give a state its one reward"
                raise ReadError(f"Line {run.line}: {problem}. Write rewards: A=1, B=-2.")
        others += [] if entries else [run]
    if not reward_of:
        return None
    found, remarks = [], []
    for run in others:
        at_spaces = clean_label(text_of(run.tokens)) not in reward_of
        states = list(map(clean_label, _items(run, run.tokens, at_spaces)))
        if reward_of.keys().isdisjoint(states):
            remarks.append(run)
        else:
            found.append(
                (run, [cell for state in states for cell in (state, reward_of.get(state, ""))])
            )
    return replace(_lists(page, found, remarks), width=2, marked_by="line")


def _state_in(inner: Sequence[Token]) -> str:
    """The state in `R(A)` or `R(0, 1)`."""
    return clean_label(f"({text_of(inner)})" if len(split(inner, (",",))) > 1 else field(inner))


def _entries(tokens: Piece) -> list[Piece]:
    """The entries of `rewards: A=1, B=-2` or `R(A) = 1, R(B) = -2`, if the line is such."""
    if len(tokens) < 3 or role_of(tokens[0].text) != "r":
        return []
    if tokens[1].kind in MARKS and len(tokens[0].text) > 1:
        tokens = list(tokens[2].inner) if len(tokens) == 3 and tokens[2].inner else tokens[2:]
        if tokens[0].kind == "number" and tokens[1:2] and tokens[1].kind not in MARKS:
            return []
    elif tokens[1].kind != "group" or tokens[1].gap or tokens[2].kind != "=":
        return []
    if not any(token.kind in MARKS for token in tokens):
        return []
    has_commas = any(token.kind in (",", ";") for token in tokens)
    pieces = (
        split(tokens, (",", ";")) if has_commas or _count_marks(tokens) == 1 else _spaced(tokens)
    )
    return [piece for piece in pieces if piece]


def _each(
    page: Page, parse: Callable[[Piece], T], tick: Tick
) -> tuple[list[tuple[Run, T]], list[Run]]:
    """What each run holds, and the runs that can only be remarks."""
    found, remarks = [], []
    for done, run in enumerate(page.runs):
        if done % 5000 == 0 or len(run.tokens) > 5000:
            tick()
        try:
            found.append((run, parse(run.tokens)))
        except Misfit as misfit:
            if _has_signs_of_steps(run.tokens):
                raise Failure(run.line, misfit.problem, misfit.reached) from None
            remarks.append(run)
    return found, remarks


def _has_signs_of_steps(tokens: Piece) -> bool:
    """Whether a line has an arrow, or a number where a reward could stand."""
    if tokens[0].kind == "number" or (
        len(tokens) > 2 and all(t.kind == "number" for t in tokens[1::2])
    ):
        return True
    if tokens[0].inner and any(token.kind == "number" for token in tokens[0].inner):
        return True
    for before, token in pairwise(tokens):
        if token.kind == "arrow" or (
            token.inner and any(t.kind == "number" for t in token.inner[-1:])
        ):
            return True
        if token.kind == "number" and (
            token.text[0] in "+-" or before.kind in (*SEPARATORS, "+", "-", "--")
        ):
            return True
    return False


def _width_between_arrows(runs: list[Run]) -> int:
    """The fields in a step, if arrows show it as they do in `0 -(1)-> 4` and `0, 1 -> 4, 2`."""
    sizes = set()
    for run in runs:
        arrows = [at for at, token in enumerate(run.tokens[:500]) if token.kind == "arrow"]
        for start, end in pairwise([-1, *arrows]):
            sizes.add(len(cut(run.tokens[start + 1 : end + 1], JOINTS)))
    return min(sizes) if sizes in ({2}, {3}) else 0


def _lists(page: Page, found: list[tuple[Run, list[str]]], remarks: list[Run]) -> Lists:
    """The lists, each as often as its count says, once the rest of the page agrees with them."""
    if not found:
        raise Failure((remarks or page.runs)[0].line, "it has states but no rewards")
    _check_agreement(page, found, remarks)
    runs = [run for run, _ in found]
    repeats = np.array([run.repeats or 1 for run in runs])
    check_steps(sum((run.repeats or 1) * len(cells) for run, cells in found), FIELDS_A_STEP // 2)
    cells = as_text([cell for run, cells in found for cell in cells * (run.repeats or 1)])
    lines = np.repeat([run.line for run in runs], repeats)
    lists = Lists(cells, np.repeat([len(c) for _, c in found], repeats), lambda i: int(lines[i]))
    lists.groups["blank"] = np.repeat([run.paragraph for run in runs], repeats)
    if any(run.repeats for run in runs):
        lists.marked_by = "line"
    elif page.has_headings:
        lists.groups["runs"], lists.marked_by = np.array([run.section for run in runs]), "headings"
    elif len(set(lines)) < len(lines):  # semicolons may part steps, and lines episodes
        lists.groups["runs"] = lines
    if any(run.is_cut_off for run in runs):
        lists.cut_off = np.repeat([run.is_cut_off for run in runs], repeats)
    lists.left_out = [(run.line, text_of(run.tokens)) for run in remarks]
    # Only a line of steps can run on.
    lists.open_line = page.open_line if len(runs) > 1 else 0
    return lists


def _check_agreement(page: Page, found: list[tuple[Run, list[str]]], remarks: list[Run]) -> None:
    """What was taken for decoration must not look like the states, nor a state like decoration."""
    cells = {cell for _, cells in found for cell in cells}
    names = {cell for cell in cells if not is_number(cell)}
    lines = {run.line for run, _ in found} if remarks else set()
    for run in remarks:
        first = split(run.tokens, SEPARATORS)[0]
        is_state = text_of(first) in cells or (run.tokens[0].text in cells and len(first) < 4)
        if is_state or run.line in lines or any(token.kind == "arrow" for token in run.tokens):
            raise Failure(run.line, f"{quote(text_of(run.tokens))} has no reward")
    for size in {len(prefix) for prefix in page.prefixes}:
        for name in names:
            if (start := f"{name} "[:size]) in page.prefixes and start[-1] not in "-+*>":
                raise _both(page.prefixes[start], start, name)
    pictures = [prefix for prefix in page.prefixes if prefix[0] >= "\U0001f000"]
    if len({picture[0] for picture in pictures}) > 1:
        raise _both(page.prefixes[pictures[0]], pictures[0], "")
    inner = {cell for _, cells in found for cell in cells[1:]}
    for run, (state, *_) in found:
        match = None if state in inner else _LABELLED.fullmatch(state)
        if match and match[2] in names:
            raise _both(run.line, match[1], state)


def _both(line: int, prefix: str, state: str) -> ReadError:
    such = f", such as {quote(state)}" if state else ""
    return ReadError(
        f"Line {line}: {quote(prefix)} could be a label of the line, or part of a state{such}. "
        "Remove the label, or put the state in quotes."
    )

"""The text around a literal's outermost brackets: assignments, captions, remarks and code."""

import numpy as np
import pyarrow as pa

from mcfv.episodes import Ints
from mcfv.reading.formats.literals import remarks
from mcfv.reading.formats.literals.brackets import Nodes, Tree
from mcfv.reading.limits import FIRST_NAMES
from mcfv.reading.model import MOST_LISTED, Job
from mcfv.reading.text.arrays import (
    Text,
    distinct,
    each_matches,
    matches,
    rewrite,
    slices,
    split_lines,
    strings,
)
from mcfv.reading.text.words import name_steps
from mcfv.spelling import ARROW, either

_IS_WORD = np.array([byte < 128 and (chr(byte).isalnum() or byte == 95) for byte in range(256)])
_A_STEP = either(
    r"\w,[ \t]*[-+]?[\d.]+[ \t]*(?:,|$)",  # A, 1
    rf"\d *(?:{ARROW}).",  # A+1 -> B
)
_STEPS_OUTSIDE = rf"(?m)^[^=:\n]*{_A_STEP}[^=:\n]*$"
_REPEATS = either(
    r"^[ \t]*(?:\*[ \t]*\w|\+\s*$)",  # […] * 6 or […] + […]
    r"^[ \t]*\(?[x×] ?\d+\)?[ \t]*(?:\n|$)",  # […] (x6)
    r"^[ \t]*\(?(?:repeated )?\d+ times",  # […] 6 times
    r"\d *\* *$",  # 6 * […]
    r"\d+ ?(?:[x×]|times)[ :]*$",  # 6 times: […]
    r"(?i:episodes?) \d+ ?[-–] ?\d+",  # Episodes 2-7: […]
)


def find_data(tree: Tree, job: Job) -> tuple[Nodes, Text]:
    """The outermost brackets that hold episodes, and the caption before each."""
    roots = _not_part_of_captions(tree, job)
    starts = np.append([1], tree.at[roots.after - 1] + 1)
    ends = np.append(tree.at[roots.before + 1], [len(tree.data) - 1])
    codes, around = distinct(slices(tree.data, starts, ends))
    _check_nothing_repeats(tree, roots, codes, around)
    remarks.read(tree, starts, codes, around, job)
    if len(strays := np.flatnonzero(matches(around, _STEPS_OUTSIDE)[codes])):
        lines = split_lines(around[codes[strays[0]] :][:1])
        index = int(matches(lines, _STEPS_OUTSIDE).argmax())
        job.leave_out(tree.line_at(starts[strays[0]]) + index, lines[index], could_be_steps=True)
    return _without_settings(tree, roots, pa.DictionaryArray.from_arrays(codes[:-1], around), job)


def _not_part_of_captions(tree: Tree, job: Job) -> Nodes:
    """The outermost brackets, but for those of `list[int]`, `(3 steps)` and `print(V)`."""
    roots = tree.roots()
    opening, closing = roots.before + 1, roots.after - 1
    is_named = _IS_WORD[tree.bytes[tree.at[opening] - 1]]
    is_round, is_object = tree.chars[opening] == ord("("), tree.is_object(roots)
    is_call = is_named & is_round & ~is_object
    if (wraps_data := is_call & tree.opens[opening + 1] & (closing - opening > 5)).any():
        raise tree.error(roots[wraps_data], "a call is not data. Nothing is run")
    is_remark = is_round & (tree.chars[opening + 1] != ord(",")) & ~tree.opens[opening + 1]
    holds_a_list = tree.opens[opening + 1] & (tree.chars.take(opening + 2, mode="clip") == ord(","))
    leave_out(tree, roots[is_named & ~is_round & holds_a_list], job)
    is_record = is_named & is_object & (closing - opening > 3)  # as in `Step(s=0, r=1)`
    return roots[is_record | ~(is_named | is_remark)]


def _check_nothing_repeats(tree: Tree, roots: Nodes, codes: Ints, around: Text) -> None:
    """Refuse `[…] * 6`, `[…] + […]` and `6 episodes: […]`, which would count once."""
    repeats = matches(around, _REPEATS)[codes]
    if len(roots) > 1:
        repeats[:-1] |= matches(around, r"(?i)\d+ episodes?[ :]*$")[codes[:-1]]
    if (is_beside := repeats[1:] | repeats[:-1]).any():
        problem = "lists are not added or multiplied. Write them out, or count as in A, 1 (x3)"
        raise tree.error(roots[is_beside], problem)


def _without_settings(tree: Tree, roots: Nodes, captions: Text, job: Job) -> tuple[Nodes, Text]:
    """Beside lists of steps, `actions = [0, 1]` or a dictionary is something else."""
    is_nested, is_object = tree.opens[roots.before + 2], tree.is_object(roots)
    if not (is_nested & ~is_object).any() or name_steps(strings(variables(captions)[:FIRST_NAMES])):
        return roots, captions
    is_square = tree.chars[roots.before + 1] == ord("[")
    is_a_time = is_object & is_square  # as in [12:30:05]
    if is_a_time.any():  # which holds no other brackets
        opened = tree.opens.cumsum(dtype=np.int32)
        is_a_time &= opened[roots.after - 1] == opened[roots.before + 1]
        if (is_damaged := is_object & is_square & ~is_a_time).any():
            raise tree.error(roots[is_damaged], "a list has a stray : or =")
    has_items = (roots.after - roots.before > 3) & ~is_a_time
    is_assigned = each_matches(captions, "=$")
    is_data = (is_nested | (has_items & ~is_assigned)) & ~is_object
    leave_out(tree, roots[has_items & ~is_data], job)
    return roots[is_data], captions.filter(is_data)


def leave_out(tree: Tree, nodes: Nodes, job: Job) -> None:
    for index, text in enumerate(strings(tree.text(nodes[:MOST_LISTED]))):
        job.leave_out(
            tree.line(nodes, index), text.strip().rpartition("\n")[2], could_be_steps=True
        )


def variables(captions: Text) -> Text:
    """The name that each caption gives to what follows, as in `rewards =`."""
    names = rewrite(captions.dictionary, r"(?s)^(?:.*\W)?(\w+)\s*[:=]\s*$|^.*$", r"\1")
    return pa.DictionaryArray.from_arrays(captions.indices, names)

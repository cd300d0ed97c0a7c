"""The text around a literal's outermost brackets: assignments, captions, remarks and code."""

import numpy as np
import pyarrow as pa

from mcfv.reading.arrays import Text, as_text, distinct, matches, rewrite, slices, split_lines
from mcfv.reading.brackets import Nodes, Tree
from mcfv.reading.model import Job
from mcfv.reading.words import name_steps, note_gamma

_IS_WORD = np.array([byte < 128 and (chr(byte).isalnum() or byte == 95) for byte in range(256)])
_STEPS_OUTSIDE = r"(?m)^[^=:\n]*(?:\w,[ \t]*[-+]?[\d.]+[ \t]*(?:,|$)|\d[ \t]*(?:->|→).)[^=:\n]*$"


def find_data(tree: Tree, job: Job) -> tuple[Nodes, Text]:
    """The outermost brackets that hold episodes, and the caption before each."""
    roots = tree.roots()
    opening, closing = roots.before + 1, roots.after - 1
    is_named = _IS_WORD[tree.bytes[tree.at[opening] - 1]]
    is_round, is_object = tree.chars[opening] == ord("("), tree.is_object(roots)
    is_call = is_named & is_round & ~is_object
    if (wraps_data := is_call & tree.opens[opening + 1] & (closing - opening > 5)).any():
        raise tree.error(roots[wraps_data], "a call is not data. Nothing is run")
    # Type annotations, remarks such as "(3 steps)" and calls such as print(V) belong to captions.
    is_remark = is_round & (tree.chars[opening + 1] != ord(",")) & ~tree.opens[opening + 1]
    roots = roots[~(is_named | is_remark) | (is_named & is_object & (closing - opening > 3))]

    starts = np.append([1], tree.at[roots.after - 1] + 1)
    ends = np.append(tree.at[roots.before + 1], [len(tree.data) - 1])
    codes, around = distinct(slices(tree.data, starts, ends))
    note_gamma(split_lines(pa.concat_arrays([around, as_text(tree.comments)])), job)
    computes = matches(around, r"^[ \t]*(?:\*[ \t]*\w|\+\s*$)|\d *\* *$")[codes]
    if (computes := computes[1:] | computes[:-1]).any():
        raise tree.error(roots[computes], "lists are not added or multiplied. Write them out")
    if len(strays := np.flatnonzero(matches(around, _STEPS_OUTSIDE)[codes])):
        lines = split_lines(around[codes[strays[0]] :][:1])
        index = int(matches(lines, _STEPS_OUTSIDE).argmax())
        job.skipped(len(strays), tree.line_at(starts[strays[0]]) + index, lines[index])
    captions = pa.DictionaryArray.from_arrays(codes[:-1], around)

    # Beside lists of steps, a flat list or a dictionary of settings is something else.
    is_nested = tree.opens[roots.before + 2]
    if (is_nested & ~tree.is_object(roots)).any() and not name_steps(variables(captions)):
        is_assigned = matches(around, r"=\s*$")[codes[:-1]]
        has_items = roots.after - roots.before > 3
        is_square = tree.chars[roots.before + 1] == ord("[")
        has_items &= ~(is_square & tree.is_object(roots))  # a time, as in [12:30:05]
        is_nested = (is_nested | (has_items & ~is_assigned)) & ~tree.is_object(roots)
        if len(others := roots[has_items & ~is_nested]):
            text = tree.text(Nodes(others.before + 1, others.after - 1)[:1])[0]
            job.skipped(len(others), tree.line(others), text)
        return roots[is_nested], captions.filter(is_nested)
    return roots, captions


def variables(captions: Text) -> Text:
    """The name that each caption gives to what follows, as in `rewards =`."""
    names = rewrite(captions.dictionary, r"(?s)^(?:.*\W)?(\w+)\s*[:=]\s*$|^.*$", r"\1")
    return pa.DictionaryArray.from_arrays(captions.indices, names)

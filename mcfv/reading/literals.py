"""JSON, JSON Lines and Python, as printed or typed: go down through the brackets to the steps."""

import re

import numpy as np
import pyarrow as pa

from mcfv.episodes import Ints, count
from mcfv.reading import cells, flat
from mcfv.reading.arrays import (
    Text,
    as_text,
    changes,
    distinct,
    matches,
    pick,
    rewrite,
    run_starts,
    slices,
    trim,
)
from mcfv.reading.brackets import Nodes, Tree
from mcfv.reading.model import Job, quote
from mcfv.reading.rows import Rows, check_shape, fold, side_by_side
from mcfv.reading.words import HEADING, note_gamma, role_of

_HOLDERS = r"(?i)episodes?|steps|trajectory|trajectories|transitions|data|rollouts"
_WRAPPERS = (b"np.", b"numpy.", b"array(", b"tensor(", b"deque(")


def read(data: bytes, job: Job) -> Rows:
    text = as_text([data])
    if matches(text, "|".join(re.escape(word.decode()) for word in _WRAPPERS))[0]:
        data = rewrite(text, cells.WRAPPER, r"\1")[0].as_buffer().to_pybytes()
    del text
    tree = Tree(data, job)
    roots, captions = _find_data(tree, job)
    if not len(roots):
        return Rows([], int)
    tree.check_only_data(roots)
    names = rewrite(captions, r"(?s)^(?:.*\W)?(\w+)\s*[:=]$|^.*$", r"\1")
    if _name_steps(names.unique()[:50].to_pylist()):
        return _parallel_lists(tree, _by_name(names, roots), job)
    rows = _descend(tree, roots, job)
    if rows.starts is None and len(rows) == len(roots):  # a step a line
        rows.splits["blank"] = matches(tree.text(_gaps(tree, roots)), r"\n\s*\n")
        if (is_heading := matches(captions, HEADING)).any():
            headings = distinct(rewrite(captions, rf"(?s).*?({HEADING}).*", r"\1"))[0]
            is_heading[is_heading] = changes(headings[is_heading])
            rows.starts, rows.marked_by = is_heading, "headings"
    return rows


def _gaps(tree: Tree, roots: Nodes) -> Nodes:
    """The text before each root."""
    return Nodes(np.append(0, roots.after[:-1] - 1), roots.before + 1)


def _find_data(tree: Tree, job: Job) -> tuple[Nodes, Text]:
    """The outermost brackets that hold episodes, and the caption before each."""
    roots = tree.roots()
    opening, closing = roots.before + 1, roots.after - 1
    previous = tree.bytes[tree.at[opening] - 1]
    is_named = np.array([chr(byte).isalnum() or byte == ord("_") for byte in range(256)])[previous]
    is_round = tree.chars[opening] == ord("(")
    is_call = is_named & is_round & ~tree.is_object(roots)
    if (wraps_data := is_call & tree.opens[opening + 1] & (closing - opening > 5)).any():
        raise tree.error(roots[wraps_data], "a call is not data. Nothing is run")
    # Type annotations, remarks such as "(3 steps)" and calls such as print(V) belong to captions.
    is_remark = is_round & (tree.chars[opening + 1] != ord(",")) & ~tree.opens[opening + 1]
    is_record = is_named & tree.is_object(roots) & (closing - opening > 3)
    roots = roots[~(is_named | is_remark) | is_record]

    starts = np.append(1, tree.at[roots.after - 1] + 1)
    ends = np.append(tree.at[roots.before + 1], len(tree.data) - 1)
    codes, around = distinct(slices(tree.data, starts, ends))
    note_gamma(pa.concat_arrays([_lines(around), as_text(tree.comments)]), job)
    if (computes := matches(around, r"^[ \t]*(\*[ \t]*\w|\+\s*$)")[codes][1:]).any():
        raise tree.error(roots[computes], "lists are not added or multiplied. Write them out")
    captions = trim(around).take(codes[:-1])
    if (is_stray := matches(around, r"(?m)^[^=:\n]*(,\s*[-+]?[\d.]+\s*(,|$)|->|→)")[codes]).any():
        line = tree.data.count(b"\n", 0, starts[is_stray.argmax()]) + 1
        job.notices.append(f"Text outside the brackets, from line {line} on, was skipped.")
    if _name_steps(rewrite(trim(around)[:50], r"(?s)^(?:.*\W)?(\w+)\s*[:=]$", r"\1").to_pylist()):
        return roots, captions

    # Beside lists of steps, a flat list or a dictionary of settings is something else.
    is_nested = tree.opens[roots.before + 2]
    if is_nested.any() and not tree.is_object(roots).all():
        is_nested |= ~matches(captions, r"[\w\]]\s*[=:]$") & (roots.after - roots.before > 3)
        if len(others := roots[~is_nested & (roots.after - roots.before > 3)]):
            source = tree.text(Nodes(others.before + 1, others.after - 1)[:1])[0]
            job.skipped(len(others), tree.line(others), source)
        return roots[is_nested], captions.filter(is_nested)
    return roots, captions


def _lines(text: Text) -> Text:
    return pa.compute.split_pattern(text, "\n").flatten()


def _name_steps(names: list[str]) -> bool:
    return {"s", "r"} <= set(map(role_of, names))


def _descend(tree: Tree, nodes: Nodes, job: Job) -> Rows:
    """The rows under these nodes. `sizes` counts the nodes in each list of the level above."""
    sizes: Ints | None = None
    header: list[str] | None = None
    while len(nodes):
        job.progress(0.6)
        is_list = tree.is_list(nodes)
        if tree.is_object(nodes).any():
            items, counts = tree.items(nodes)
            keys, values = tree.entries(items)
            keys = cells.unquote(keys)
            holders = _holders(tree, keys, values, job)
            if holders is None:
                return _objects(tree, nodes, sizes, keys, values, counts, job)
            for name, value in _by_name(keys[:20], values[:20]).items():
                if name == "columns":  # as pandas writes with orient="split"
                    header = _cells(tree, tree.items(value[:1])[0]).to_pylist()
            nodes, sizes = values[holders], None
        elif _is_step(tree, nodes[is_list]):
            rows = _tuples(tree, nodes, sizes, job)
            if header and len(header) == len(rows.columns):
                rows.names = header
            return rows
        else:
            nodes, sizes = tree.items(nodes)
    return Rows([], int)


def _is_step(tree: Tree, lists: Nodes) -> bool:
    """Whether the first list with items is a step, and not a list of steps."""
    has_items = lists.after - lists.before > 3
    if not has_items.any():
        return False
    items = tree.items(lists[has_items.argmax() :][:1])[0][:8]
    is_value = ~tree.is_list(items)
    text = cells.unquote(tree.text(items[is_value]))
    return bool(is_value[0] or (~np.isnan(cells.numbers(text)) | cells.blanks(text)).any())


def _tuples(tree: Tree, steps: Nodes, sizes: Ints | None, job: Job) -> Rows:
    """Rows from steps such as `('A', 1)`, or from flat episodes such as `['A', 1, 'B', 2]`."""
    is_list = tree.is_list(steps)
    items, counts = tree.items(steps if is_list.all() else steps[is_list])
    widths = np.ones(len(steps), np.intp)
    widths[is_list] = counts
    width = int(np.bincount(widths[widths > 1], minlength=1).argmax())
    is_even = bool((widths == width).all())
    is_square = (tree.chars[steps.before + 1] == ord("[")).all()
    is_long = width > flat.MAX_FIELDS or (not is_even and is_square and widths.max() > width + 1)
    is_long |= len(job.options.letters) not in (0, width) or (
        not is_even and width > 3 and is_square
    )
    if is_list.all() and (sizes is None or (len(sizes) == 1 and is_long)):
        lists = np.flatnonzero(counts)
        lines = flat.Lines(_cells(tree, items), counts[lists], lambda i: tree.line(steps, lists[i]))
        return flat.read(lines, job)

    check_shape(len(steps), width)
    if is_even:
        columns = [_cells(tree, items[k::width]) for k in range(width)]
    elif (is_odd := (widths != width) & (widths != 1)).any():
        found = count(widths[is_odd][0], "field")
        raise tree.error(steps[is_odd], f"a step has {found}, but others have {width}")
    else:  # a state alone may end an episode
        alone = steps[~is_list]
        order = np.argsort(np.append(items.before, alone.before), kind="stable")
        items = Nodes(np.append(items.before, alone.before), np.append(items.after, alone.after))
        columns = fold(_cells(tree, items[order]), widths, width)[0]
    starts = None if sizes is None else run_starts(sizes)
    return Rows(columns, lambda row: tree.line(steps, row), None, starts, "brackets")


def _holders(tree: Tree, keys: Text, values: Nodes, job: Job) -> np.ndarray | None:
    """Which values hold the steps, or None if the objects themselves describe steps."""
    names = keys.dictionary
    if _name_steps(names[:200].to_pylist()) and not matches(names, "(?i)^episodes$").any():
        return None
    is_list, codes = tree.is_list(values), np.asarray(keys.indices)
    is_nested = is_list & tree.opens.take(values.before + 2, mode="clip")
    is_known = is_list & matches(names, f"^(?:{_HOLDERS})$")[codes]
    is_numbered = is_list & matches(names, r"\d$")[codes]
    has_reward = any(role_of(n) == "r" or n == job.options.reward for n in names[:200].to_pylist())
    for holders in is_known, is_numbered & (not has_reward), is_nested & (not has_reward):
        if holders.any():
            if len(others := values[is_nested & ~holders]):
                job.skipped(len(others), tree.line(others), tree.text(others[:1])[0])
            _note_settings(tree, keys.filter(~is_list), values[~is_list], job)
            return holders
    return None


def _note_settings(tree: Tree, keys: Text, values: Nodes, job: Job) -> None:
    pairs = zip(keys[:50].to_pylist(), _cells(tree, values[:50]).to_pylist(), strict=True)
    note_gamma(as_text([f"{key} = {value[:40]}" for key, value in pairs]), job)


def _objects(
    tree: Tree, nodes: Nodes, sizes: Ints | None, keys: Text, values: Nodes, counts: Ints, job: Job
) -> Rows:
    """Rows from objects: each is a step, or else an episode of parallel lists."""
    named = _by_name(keys, values)
    rewards = [v for name, v in named.items() if role_of(name) == "r" or name == job.options.reward]
    is_list = tree.is_list(rewards[0] if rewards else values)
    if is_list.all():
        return _parallel_lists(tree, named, job)
    check_shape(len(nodes), len(named))
    columns = []
    for name, column in named.items():
        owners = nodes.before.searchsorted(column.before) - 1
        if not (is_new := changes(owners)).all():
            raise tree.error(column[~is_new], f"a step has {quote(name)} twice")
        index = np.full(len(nodes), -1)
        index[owners] = np.arange(len(column))
        columns.append(pick(_cells(tree, column), index))
    starts = None if sizes is None else run_starts(sizes)
    return Rows(columns, lambda row: tree.line(nodes, row), list(named), starts, "brackets")


def _parallel_lists(tree: Tree, named: dict[str, Nodes], job: Job) -> Rows:
    """Rows from lists of states and of rewards, or from lists of such lists."""
    for name, nodes in named.items():
        if not tree.is_list(nodes[:1])[0]:
            _note_settings(tree, as_text([name]), nodes[:1], job)
            if role_of(name) == "c" and (cut := cells.flags(_cells(tree, nodes))) is not None:
                job.cut_off(np.flatnonzero(cut))
    named = {name: nodes for name, nodes in named.items() if name and tree.is_list(nodes).all()}
    if not named:
        return Rows([], int)
    guide = max(named, key=lambda name: role_of(name) == "r" or name == job.options.reward)
    if role_of(guide) == "r" and tree.opens[named[guide].before + 2].all():
        named = {name: tree.items(nodes)[0] for name, nodes in named.items()}
        return _parallel_lists(tree, named, job)
    lists = {}
    for name, nodes in named.items():
        items, counts = tree.items(nodes)
        if tree.is_object(nodes).any():  # as pandas writes a column: {"0": …, "1": …}
            items = tree.entries(items)[1]
        lists[name] = _cells(tree, items), counts
    return side_by_side(
        lists, lambda episode: tree.line(named[guide], min(episode, len(named[guide]) - 1))
    )


def _by_name(names: Text, nodes: Nodes) -> dict[str, Nodes]:
    codes, values = distinct(names)
    merged, values = distinct(values)
    codes = merged[codes]
    used = np.flatnonzero(np.bincount(codes))
    check_shape(0, len(used))
    order = np.argsort(codes.astype(np.int16), kind="stable")
    groups = np.split(order, np.flatnonzero(changes(codes[order]))[1:])
    return {values[codes[group[0]]].as_py(): nodes[group] for group in groups if len(group)}


def _cells(tree: Tree, nodes: Nodes) -> Text:
    """The values of these nodes, as text."""
    codes, source = distinct(tree.text(nodes))
    is_broken = matches(source, r"""^\s*["']""") & ~matches(source, rf"^\s*(?:{cells.STRING})\s*$")
    if is_broken.any():
        odd = nodes[is_broken[codes]][:1]
        raise tree.error(odd, f"a quote or a comma is missing in {quote(tree.text(odd)[0])}")
    return cells.unquote(pa.DictionaryArray.from_arrays(codes, source))

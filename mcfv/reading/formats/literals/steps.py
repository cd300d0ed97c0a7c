"""JSON, JSON Lines and Python, as printed or typed: go down through the brackets to the steps."""

import numpy as np
import pyarrow as pa

from mcfv.episodes import Flags, Ints, count
from mcfv.reading.formats.literals import remarks
from mcfv.reading.formats.literals.brackets import Nodes, Tree
from mcfv.reading.formats.literals.captions import find_data, leave_out, variables
from mcfv.reading.limits import FIELDS_A_STEP, FIRST_NAMES, LONGEST_REMARK, check_shape, check_steps
from mcfv.reading.model import Job, quote
from mcfv.reading.rows import Found, Lists, Rows, fold, side_by_side, which_are_cut_off
from mcfv.reading.text.arrays import (
    Text,
    as_cell,
    changes,
    distinct,
    matches,
    pick,
    rewrite,
    run_lengths,
    run_starts,
    strings,
)
from mcfv.reading.text.labels import unquote
from mcfv.reading.text.numbers import are_numbers
from mcfv.reading.text.words import HEADING, blanks, is_reward, name_steps, note_gamma, role_of
from mcfv.spelling import STRING, WRAPPER, keyboard

_HOLDERS = r"^(?i:episodes?|steps|trajectory|trajectories|transitions|data|rollouts)$"


def read(data: bytes, job: Job) -> Found:
    text = as_cell(data)
    if matches(text, r"np\.|numpy\.|array\(|tensor\(|deque\(")[0]:
        text = rewrite(text, WRAPPER, r"\1")
    if not (data.isascii() or b"'" in data or b'"' in data):  # a word processor curled the quotes
        text = rewrite(text, "[‘’“”]", '"')
    if not (data.isascii() or b'"' in data) and "（".encode() in data:
        text = as_cell(keyboard(data.decode()).encode())
    tree = Tree(text[0].as_buffer(), job)
    del text
    roots, captions = find_data(tree, job)
    if not len(roots):
        return Rows([], int)
    tree.check_only_data(roots)
    if name_steps(strings((names := variables(captions))[:FIRST_NAMES])):
        return _parallel_lists(tree, _by_name(names, roots), job)
    remarks.doubt_other_lists(tree, roots, captions, names, job)
    found = _descend(tree, roots, job)
    if isinstance(found, list):
        if len(found[0].lengths) == len(roots):
            groups = found[0].groups = _groups(captions)
            found[0].marked_by = "headings" if "runs" in groups else ""
    elif found.starts is None and len(found) == len(roots):  # a step a line
        found.splits = {name: changes(group) for name, group in _groups(captions).items()}
        found.starts, found.marked_by = found.splits.get("runs"), "headings"
    return found


def _groups(captions: Text) -> dict[str, Ints]:
    """For each caption, a number that changes at empty lines, and one that does at headings."""
    codes, around = distinct(captions)
    groups = {"blank": matches(around, r"\n\s*\n")[codes].cumsum()}
    if (is_heading := matches(around, HEADING)[codes]).any():
        titles = distinct(rewrite(around, rf"(?s)^.*?({HEADING}).*", r"\1"))[0][codes]
        is_heading[is_heading] = changes(titles[is_heading])
        groups["runs"] = is_heading.cumsum()
    return groups


def _descend(tree: Tree, nodes: Nodes, job: Job) -> Found:
    """The rows under these nodes. `sizes` counts the nodes in each list of the level above."""
    sizes: Ints | None = None
    header: list[str] | None = None
    cut_off: Flags | None = None
    while len(nodes):
        job.progress(0.6)
        is_list = tree.is_list(nodes)
        if tree.is_object(nodes).any():
            keys, values = tree.entries(tree.items(nodes)[0])
            keys = unquote(keys)
            holders = _holders(tree, keys, values, job)
            if holders is None:
                rows = _objects(tree, nodes, sizes, _by_name(keys, values), job)
                return _with_cut_off(rows, sizes, cut_off)
            cut_off = _details(tree, _by_name(keys.filter(~holders), values[~holders]), job)
            for name, value in _by_name(keys[:FIRST_NAMES], values[:FIRST_NAMES]).items():
                if name == "columns":  # as pandas writes with orient="split"
                    header = _cells(tree, tree.items(value[:1])[0]).to_pylist()
            nodes, sizes = values[holders], None
        elif _is_step(tree, nodes[is_list]):
            found = _tuples(tree, nodes, sizes, job)
            if isinstance(found, list):
                return found
            if header and len(header) == len(found.columns):
                found.names = header
            return _with_cut_off(found, sizes, cut_off)
        else:
            nodes, sizes = tree.items(nodes)
    return Rows([], int)


def _with_cut_off(rows: Rows, sizes: Ints | None, cut_off: Flags | None) -> Rows:
    """The rows, with a flag for each of the episodes that have these sizes."""
    if cut_off is not None and sizes is not None and len(cut_off) == len(sizes):
        rows.cut_off = np.repeat(cut_off, sizes)
    return rows


def _is_step(tree: Tree, lists: Nodes) -> bool:
    """Whether the first list with items is a step, and not a list of steps."""
    has_items = lists.after - lists.before > 3
    if not has_items.any():
        return False
    items = tree.items(lists[has_items.argmax() :][:1])[0][:FIELDS_A_STEP]
    is_value = ~tree.is_list(items)
    text = unquote(tree.text(items[is_value]))
    return bool(is_value[0] or (are_numbers(text) | blanks(text)).any())


def _tuples(tree: Tree, steps: Nodes, sizes: Ints | None, job: Job) -> Found:
    """Rows from steps such as `('A', 1)`, or from flat episodes such as `['A', 1, 'B', 2]`."""
    is_list = tree.is_list(steps)
    items, counts = tree.items(steps if is_list.all() else steps[is_list])
    widths = np.ones(len(steps), np.intp)
    widths[is_list] = counts
    width = int(np.bincount(widths[widths > 1], minlength=1).argmax()) or 2
    is_even = bool((widths == width).all())
    is_square = (tree.chars[steps.before + 1] == ord("[")).all()
    is_one_list = sizes is not None and len(sizes) == 1 and is_square
    if is_list.all() and (sizes is None or (is_one_list and _are_episodes(widths, width, job))):
        check_steps(len(items), FIELDS_A_STEP)
        lists = np.flatnonzero(counts)
        return [Lists(_cells(tree, items), counts[lists], lambda i: tree.line(steps, lists[i]))]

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
        columns = fold(_cells(tree, items[order]), widths, width)
    starts = None if sizes is None else run_starts(sizes)
    rows = Rows(columns, lambda row: tree.line(steps, row), None, starts, "brackets")
    rows.exact = {k for k in range(width) if _is_json_string(tree, items[k:])}
    return rows


def _are_episodes(widths: Ints, usual: int, job: Job) -> bool:
    """Whether flat lists of these widths are too long, or too uneven, to be steps."""
    told = len(job.options.letters) or usual
    if usual > FIELDS_A_STEP:
        return True
    if (widths == usual).all():
        return told != usual and usual % told == 0
    return told != usual or bool(widths.max() > 3)


def _holders(tree: Tree, keys: Text, values: Nodes, job: Job) -> Flags | None:
    """Which values hold the steps, or None if the objects themselves describe steps."""
    codes, names = distinct(keys)
    is_list = tree.is_list(values)
    is_nested = is_list & tree.opens.take(values.before + 2, mode="clip")
    if (
        name_steps(strings(names[:FIRST_NAMES]))
        and not (is_nested & matches(names, "(?i)^episodes$")[codes]).any()
    ):
        return None
    likely = [is_list & matches(names, _HOLDERS)[codes]]
    if not any(is_reward(name, job) for name in names[:FIRST_NAMES].to_pylist()):
        likely += [is_nested & matches(names, r"\d$")[codes], is_nested]
        likely += [
            is_list & matches(names, r"\d$").all(),
            tree.is_object(values) & (len(names) == 1),
        ]
    for holders in likely:
        if holders.any():
            leave_out(tree, values[is_nested & ~holders], job)
            return holders
    return None


def _details(tree: Tree, named: dict[str, Nodes], job: Job) -> Flags | None:
    """Take γ from the values beside the steps. Gives which episodes were cut off, if they say."""
    for name, nodes in named.items():
        note_gamma(f"{name} = {str(tree.text(nodes[:1])[0])[:LONGEST_REMARK]}", job)
    return which_are_cut_off({name: tree.text(nodes) for name, nodes in named.items()}, job)


def _objects(
    tree: Tree, nodes: Nodes, sizes: Ints | None, named: dict[str, Nodes], job: Job
) -> Rows:
    """Rows from objects: each is a step, or else an episode of parallel lists."""
    rewards = [values for name, values in named.items() if is_reward(name, job)]
    lists = [tree.is_list(values).all() for values in rewards[:1] or named.values()]
    if all(lists):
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
    rows = Rows(columns, lambda row: tree.line(nodes, row), list(named), starts, "brackets")
    rows.exact = {k for k, column in enumerate(named.values()) if _is_json_string(tree, column)}
    return rows


def _parallel_lists(tree: Tree, named: dict[str, Nodes], job: Job) -> Rows:
    """Rows from lists of states and of rewards, or from lists of such lists."""
    is_list = {name: bool(name) and tree.is_list(nodes).all() for name, nodes in named.items()}
    cut_off = _details(tree, {name: named[name] for name in named if not is_list[name]}, job)
    if not (named := {name: named[name] for name in named if is_list[name]}):
        return Rows([], int)
    guide = max(named, key=lambda name: is_reward(name, job))
    if role_of(guide) == "r" and tree.opens[named[guide].before + 2].all():
        named = {name: tree.items(nodes)[0] for name, nodes in named.items()}
        return _parallel_lists(tree, named, job)
    lists, exact = {}, set()
    for name, nodes in named.items():
        items, counts = tree.items(nodes)
        if tree.is_object(nodes).any():  # as pandas writes a column: {"0": …, "1": …}
            items = tree.entries(items)[1]
        lists[name] = _cells(tree, items), counts
        exact |= {name} if _is_json_string(tree, items) else set()
    most = max(named.values(), key=len)
    rows = side_by_side(lists, lambda episode: tree.line(most, episode))
    rows.exact = {k for k, name in enumerate(rows.names or ()) if name in exact}
    return _with_cut_off(rows, None if rows.starts is None else run_lengths(rows.starts), cut_off)


def _is_json_string(tree: Tree, nodes: Nodes) -> bool:
    """Whether the first of these nodes is in JSON's quotes."""
    return bool(len(nodes) and matches(tree.text(nodes[:1]), r'^\s*"')[0])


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
    is_string = matches(source, rf"^\s*(?:{STRING})\s*$")
    is_broken = matches(source, r"""^\s*["']""") & ~is_string
    if is_string.any():  # so a curled or a lone quote is a slip
        is_broken |= matches(source, r"""^\s*[‘“]|["'’”]\s*$""") & ~is_string
    if is_broken.any():
        odd = nodes[is_broken[codes]][:1]
        raise tree.error(
            odd, f"a quote is wrong or a comma is missing in {quote(tree.text(odd)[0])}"
        )
    return unquote(pa.DictionaryArray.from_arrays(codes, source))

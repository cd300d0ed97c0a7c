"""A small world's transition table as a Graphviz diagram."""

from mcfv.arithmetic import signed
from mcfv.worlds import END, World

_MOST_STATES = 8
_STYLE = 'color="#8C8C8C" fontname="sans-serif"'


def diagram(world: World) -> str | None:
    """DOT source with each move's probability and reward, or None if the world is too large."""
    if len(world.true_values(0)) > _MOST_STATES:
        return None
    lines = [
        "bgcolor=transparent ranksep=0.1 nodesep=0.2",
        f"node [{_STYLE} fontsize=18 shape=box style=rounded height=0.3 width=0.4 margin=0.06]",
        f"edge [{_STYLE} fontsize=16 arrowsize=0.7]",
        "start [shape=plain]",
    ]
    for i, move in enumerate(world.moves()):
        if move.state is END:
            lines.append(f'start -> "{move.following}"')
            continue
        target = f"end{i}" if move.following is END else move.following
        if move.following is END:
            lines.append(f"{target} [label=end shape=plain]")
        reward = f"<br/><b>{signed(move.reward)}</b>" * bool(move.reward)
        label = f'<table border="0"><tr><td>{move.probability:g}{reward}</td></tr></table>'
        lines.append(f'"{move.state}" -> "{target}" [label=<{label}>]')
    return "digraph {\n" + "\n".join(lines) + "\n}"

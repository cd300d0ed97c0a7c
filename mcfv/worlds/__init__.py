"""Worlds with exact answers. To add one, write its moves and give it an entry in WORLDS."""

from itertools import product

from mcfv.basics.layout import FROM_BOTTOM_LEFT
from mcfv.worlds import blackjack
from mcfv.worlds.moves import END, Move
from mcfv.worlds.process import MAX_SEED, World
from mcfv.worlds.table import NEW_WORLD

__all__ = ["END", "MAX_SEED", "NEW_WORLD", "WORLDS", "Move", "World"]


def _random_walk() -> list[Move]:
    line = [END, *"ABCDE", END]
    return [Move(END, "C", 1)] + [
        Move(line[i], line[j], 0.5, reward=int(j == 6)) for i in range(1, 6) for j in (i - 1, i + 1)
    ]


def _student() -> list[Move]:
    return [
        Move(END, "C1", 1),
        Move("C1", "C2", 0.5, -2),
        Move("C1", "FB", 0.5, -2),
        Move("C2", "C3", 0.8, -2),
        Move("C2", END, 0.2, -2),
        Move("C3", "Pass", 0.6, -2),
        Move("C3", "Pub", 0.4, -2),
        Move("Pass", END, 1, 10),
        Move("Pub", "C1", 0.2, 1),
        Move("Pub", "C2", 0.4, 1),
        Move("Pub", "C3", 0.4, 1),
        Move("FB", "FB", 0.9, -1),
        Move("FB", "C1", 0.1, -1),
    ]


def _loop() -> list[Move]:
    return [Move(END, "s", 1), Move("s", "s", 0.9, 1), Move("s", END, 0.1, 1)]


def _gridworld() -> list[Move]:
    cells = list(product(range(4), range(4)))[1:-1]  # two opposite corners end the episode
    moves = [Move(END, cell, 1 / len(cells)) for cell in cells]
    for (row, column), (down, right) in product(cells, [(-1, 0), (1, 0), (0, -1), (0, 1)]):
        target = min(max(row + down, 0), 3), min(max(column + right, 0), 3)
        moves.append(Move((row, column), target if target in cells else END, 0.25, -1))
    return moves


def _four_by_three() -> list[Move]:
    up, left, right = (0, 1), (-1, 0), (1, 0)
    policy = {
        (1, 3): right, (2, 3): right, (3, 3): right,
        (1, 2): up,                   (3, 2): up,
        (1, 1): up,    (2, 1): left,  (3, 1): left,  (4, 1): left,
    }  # fmt: skip
    exits = {(4, 3): 1, (4, 2): -1}
    moves = [Move(END, square, 1 / len(policy)) for square in policy]
    for (x, y), (dx, dy) in policy.items():
        for target, chance in (
            ((x + dx, y + dy), 0.8),
            ((x + dy, y + dx), 0.1),
            ((x - dy, y - dx), 0.1),
        ):
            is_open = target in policy or target in exits
            moves.append(Move((x, y), target if is_open else (x, y), chance, -0.04))
    return moves + [Move(square, END, 1, reward) for square, reward in exits.items()]


WORLDS = {
    "random-walk": World(
        "Random walk",
        "Start at C and step left or right at random. Leaving on the right earns +1. "
        "Sutton & Barto, Example 6.2.",
        _random_walk,
        gamma=1.0,
        featured="C",
        initial=0.5,
    ),
    "student": World(
        "Student",
        "Three classes, with Facebook and the pub on the way to a pass. "
        "From David Silver's lectures.",
        _student,
        gamma=0.9,
        featured="C1",
    ),
    "loop": World(
        "Loop",
        "One state that earns +1 a step and is left with probability 0.1.",
        _loop,
        gamma=1.0,
        featured="s",
    ),
    "gridworld": World(
        "Gridworld",
        "Random moves on a 4×4 grid, at −1 a step, until the top left or bottom right corner. "
        "A state is (row, column). Sutton & Barto, Example 4.1.",
        _gridworld,
        gamma=1.0,
        featured="(1, 1)",
        fields=("row", "column"),
    ),
    "four-by-three": World(
        "4×3 world",
        "Russell & Norvig's world under its best policy. A move slips to each side with "
        "probability 0.1. A state is (column, row). Episodes start on any square with an arrow, "
        "since from the book's (1, 1) they never reach (3, 1) or (4, 1).",
        _four_by_three,
        gamma=1.0,
        featured="(1, 1)",
        fields=("column", "row"),
        layout=FROM_BOTTOM_LEFT,
    ),
    "blackjack": World(
        "Blackjack",
        "Stick on 20 or 21, otherwise hit. A state is (sum, dealer's card, usable ace). "
        "As in Sutton & Barto's Example 5.1, except that a natural counts as a plain 21.",
        blackjack.moves,
        gamma=1.0,
        featured="(20, 10, False)",
        fields=("player's sum", "dealer's card", "usable ace"),
    ),
}

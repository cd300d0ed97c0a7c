"""Worlds with exact answers. To add one, write its moves and give it an entry in WORLDS."""

from itertools import product

from mcfv.worlds import blackjack
from mcfv.worlds.process import END, MAX_SEED, Move, World

__all__ = ["END", "MAX_SEED", "WORLDS", "Move", "World"]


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


WORLDS = {
    "random-walk": World(
        "Random walk",
        "Start at C and step left or right at random. Leaving on the right earns +1. "
        "Sutton & Barto, Example 6.2.",
        _random_walk,
        gamma=1.0,
        featured="C",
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
    "blackjack": World(
        "Blackjack",
        "Stick on 20 or 21, otherwise hit. A state is (sum, dealer's card, usable ace). "
        "Sutton & Barto, Example 5.1.",
        blackjack.moves,
        gamma=1.0,
        featured="(20, 10, False)",
        fields=("player's sum", "dealer's card", "usable ace"),
    ),
}

"""Blackjack as in Sutton & Barto's Example 5.1, under the policy that sticks on 20 or 21.

The deck is infinite, and a natural counts as a plain 21. A state is (sum, dealer's card, usable
ace). Sums below 12 need no decision, so the deal draws on until it reaches 12.
"""

from collections import defaultdict
from functools import cache
from itertools import product
from typing import TypeAlias

from mcfv.worlds.moves import END, Move

Hand: TypeAlias = tuple[int, bool]
"""The sum, and whether it counts an ace as 11."""

EMPTY: Hand = (0, False)
CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}


def moves() -> list[Move]:
    table = [
        Move(END, (total, shown, usable), chance * CARDS[shown])
        for (total, usable), chance in _draw_to(12, EMPTY).items()
        for shown in CARDS
    ]
    for state in product(range(12, 22), CARDS, (False, True)):
        total, shown, usable = state
        if total >= 20:
            for (dealer, _), chance in _draw_to(17, _add(EMPTY, shown)).items():
                table.append(Move(state, END, chance, _outcome(total, dealer)))
            continue
        for card, chance in CARDS.items():
            new_total, new_usable = _add((total, usable), card)
            if new_total > 21:
                table.append(Move(state, END, chance, -1))
            else:
                table.append(Move(state, (new_total, shown, new_usable), chance))
    return table


def _outcome(total: int, dealer: int) -> int:
    """The reward for sticking on this total."""
    if dealer > 21 or total > dealer:
        return 1
    return 0 if total == dealer else -1


def _add(hand: Hand, card: int) -> Hand:
    """The hand with one more card. An ace counts as 11 unless that would go bust."""
    total, usable = hand
    lowest = total + card - (10 if usable else 0)
    if (usable or card == 1) and lowest + 10 <= 21:
        return lowest + 10, True
    return lowest, False


@cache
def _draw_to(enough: int, hand: Hand) -> dict[Hand, float]:
    """The chance of each final hand, when cards are drawn until the sum is enough."""
    if hand[0] >= enough:
        return {hand: 1.0}
    chances: dict[Hand, float] = defaultdict(float)
    for card, card_chance in CARDS.items():
        for final, chance in _draw_to(enough, _add(hand, card)).items():
            chances[final] += card_chance * chance
    return chances

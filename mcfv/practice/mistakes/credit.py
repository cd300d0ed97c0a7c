"""Mistakes in which return a state gets, once the returns are known."""

from dataclasses import replace

import numpy as np

from mcfv.practice.mistakes.mistake import VALUES, Mistake

CREDIT = (
    Mistake(
        "whole-episode-return",
        "One return for the whole episode",
        "Every step was given G₀, but a return sums only the rewards from its own step on.",
        lambda w: replace(w, returns=w.returns[np.arange(len(w.k)) - w.k]),
        common=True,
    ),
    Mistake(
        "returns-not-reversed",
        "Returns in reverse order",
        "The returns were collected last step first, and not turned round to match the states.",
        lambda w: replace(w, returns=w.returns[w.mirror]),
        VALUES,
    ),
    Mistake(
        "recorded-before-reward",
        "G recorded before the reward is added",
        "G was discounted and recorded, and only then given the step's own reward.",
        lambda w: replace(w, returns=w.returns - w.rewards),
    ),
    Mistake(
        "own-reward-twice",
        "The step's own reward counted twice",
        "A return already starts with the step's own reward, which was then added again.",
        lambda w: replace(w, returns=w.returns + w.rewards),
    ),
    Mistake(
        "previous-return",
        "The previous step's return taken",
        "The returns and the states are one step out of line.",
        lambda w: replace(w, returns=w.returns[w.previous]),
    ),
    Mistake(
        "first-return-repeated",
        "The first visit's return counted at every visit",
        "index() finds the first visit, but it is looked up again for each repeat.",
        lambda w: replace(w, returns=w.returns[w.first_in_state]).counting(w.offered),
        VALUES,
    ),
    Mistake(
        "return-per-step",
        "The return divided by its number of steps",
        "A return is the sum of the discounted rewards, not their mean.",
        lambda w: replace(w, returns=w.returns / (w.left + 1)),
    ),
    Mistake(
        "returns-cut",
        "Returns cut to whole numbers",
        "int() or an integer array dropped each return's decimals when it was stored.",
        lambda w: replace(w, returns=np.trunc(w.returns)),
    ),
    Mistake(
        "returns-rounded",
        "Returns rounded to whole numbers",
        "Keep each return's decimals, and round only the final answer.",
        lambda w: replace(w, returns=w.returns.round()),
    ),
)

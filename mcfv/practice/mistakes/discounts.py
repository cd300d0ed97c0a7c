"""Mistakes in what γ multiplies, and in γ itself."""

from functools import partial

import numpy as np

from mcfv.arithmetic import exact
from mcfv.practice.mistakes.mistake import Mistake
from mcfv.practice.work import Work

USUAL_GAMMAS = (1.0, 0.99, 0.95, 0.9, 0.5)

DISCOUNT = (
    Mistake(
        "no-discount",
        "No discount",
        "The rewards were added as they stand, but one that is n steps later is multiplied by γⁿ.",
        lambda w: w.discounting_by(1),
        common=True,
    ),
    Mistake(
        "first-reward-discounted",
        "The first reward discounted too",
        "The power of γ starts at 1, but a step's own reward counts in full.",
        lambda w: w.taking(w.gamma * w.rewards),
        common=True,
    ),
    Mistake(
        "power-one-short",
        "The power of γ starts at −1",
        "A step's own reward counts in full, so its power is 0.",
        lambda w: w.taking(np.divide(w.rewards, w.gamma)),
    ),
    Mistake(
        "gamma-added",
        "γ added, not multiplied",
        "G = reward + γ + G has a + where it needs a ×.",
        lambda w: w.taking(w.rewards + w.gamma).discounting_by(1),
    ),
    Mistake(
        "discount-on-reward",
        "γ on the reward, not on G",
        "Each reward was multiplied by γ once, but γ multiplies the next step's return.",
        lambda w: w.taking(w.gamma * w.rewards).discounting_by(1),
    ),
    Mistake(
        "return-added-to-itself",
        "G added to itself",
        "`G += reward + gamma * G` keeps the old G as well. It should be `=`.",
        lambda w: w.discounting_by(1 + w.gamma),
    ),
    Mistake(
        "discounted-twice",
        "Discounted twice",
        "Each step multiplies by γ², but once is enough.",
        lambda w: w.discounting_by(w.gamma**2),
    ),
    Mistake(
        "one-minus-gamma",
        "1 − γ used for γ",
        "γ is the share of a later reward that is kept, not the share that is lost.",
        lambda w: w.discounting_by(1 - w.gamma),
    ),
    Mistake(
        "later-return-subtracted",
        "The later return subtracted",
        "γ times the next step's return was taken away from the reward, but it is added.",
        lambda w: w.discounting_by(-w.gamma),
    ),
    Mistake(
        "divided-by-gamma",
        "Divided by γ",
        "Later rewards grow instead of shrinking, as when the power of γ has the wrong sign.",
        lambda w: w.discounting_by(1 / w.gamma if w.gamma else 0),
    ),
    Mistake(
        "reward-blended",
        "The reward scaled by 1 − γ",
        "That makes G a running average, but a return is a sum: the reward counts in full.",
        lambda w: w.taking((1 - w.gamma) * w.rewards),
    ),
    *(
        Mistake(
            "other-gamma",
            f"γ = {exact(gamma)} used",
            "The work uses a γ of its own, not the one that was given.",
            partial(Work.discounting_by, gamma=gamma),
        )
        for gamma in USUAL_GAMMAS
        if gamma < 1
    ),
)

"""The mistakes that learners make. Each is a wrong option for one of a program's choices.

Two mistakes of different choices combine: the later one in the table changes the other's work.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from mcfv.arithmetic import exact
from mcfv.episodes import Floats
from mcfv.practice import slips
from mcfv.practice.work import Samples, Task, Work

USUAL_GAMMAS = (1.0, 0.99, 0.95, 0.9, 0.5)

Curve: TypeAlias = Callable[[Floats, Floats], Floats]
"""From a state's returns and some step sizes, to its value under each."""

_VALUES: tuple[Task, ...] = ("first", "every")
_FIRST: tuple[Task, ...] = ("first",)


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str
    title: str
    explanation: str
    make: Callable[[Work], Work] = field(repr=False)
    """The work, with this mistake in it."""
    tasks: tuple[Task, ...] = field(default=("first", "every", "returns"), repr=False)
    common: bool = field(default=False, repr=False)
    """Whether it is likely enough to be named on the evidence of a few digits."""
    curve: Curve | None = field(default=None, repr=False)
    """For a mistake whose step size must be fitted."""


def _average(
    name: str, title: str, explanation: str, rule: Callable[[Samples], float], common: bool = False
) -> Mistake:
    return Mistake(name, title, explanation, partial(replace, average=rule), _VALUES, common)


def _step_size(name: str, title: str, explanation: str, curve: Curve) -> Mistake:
    def rule(s: Samples) -> float:
        return float(curve(s.returns, np.array([s.work.step_size]))[0])

    return replace(_average(name, title, explanation, rule), curve=curve)


STEPS = (
    Mistake(
        "first-step-skipped",
        "The loop stops before step 0",
        "A range stops short of its end, so a backward loop must run to −1 to reach step 0.",
        lambda w: w.going_through(w.k > 0),
        _VALUES,
    ),
    Mistake(
        "first-step-dropped",
        "The episode is read from step 1",
        "Step 0 is a visit like any other, but the loop never sees it.",
        lambda w: slips.recounted(w.going_through(w.k > 0)),
        _FIRST,
    ),
    Mistake(
        "last-step-skipped",
        "The last step skipped",
        "The last pair is a step, not the terminal state: it has a reward and a return.",
        lambda w: w.going_through(w.left > 0),
        _VALUES,
    ),
    Mistake(
        "last-state-not-updated",
        "The last step's state not updated",
        "The last reward is summed, but its state is taken for terminal and gets no return.",
        lambda w: replace(w, offered=w.left > 0).counting(w.counted),
        _VALUES,
    ),
    Mistake(
        "zero-rewards-skipped",
        "Steps with no reward skipped",
        "A step whose reward is 0 is still a visit, and still discounts what follows.",
        lambda w: w.going_through(w.rewards != 0),
        _VALUES,
    ),
    Mistake(
        "next-state-credited",
        "Each reward paired with the next state",
        "The state was recorded after the step, but a reward belongs to the state being left.",
        slips.next_state_credited,
        _VALUES,
    ),
    Mistake(
        "episode-reversed",
        "The episode taken back to front",
        "The steps were reversed once too often, so returns and visits run the wrong way in time.",
        slips.reversed_episodes,
        _VALUES,
    ),
    Mistake(
        "episodes-joined",
        "All episodes taken as one",
        "Returns and visits run on into the next episode, but each episode stands alone.",
        slips.episodes_joined,
        _VALUES,
    ),
    Mistake(
        "first-episode-only",
        "Only the first episode used",
        "The loop over episodes ends after one, as when `return` is indented inside it.",
        lambda w: w.going_through(~slips.without_episode(w, 1)),
        _VALUES,
    ),
    Mistake(
        "last-episode-only",
        "Only the last episode used",
        "The returns are cleared for each episode, or the update stands outside their loop.",
        lambda w: w.going_through(~slips.without_episode(w, len(w.episodes))),
        _VALUES,
    ),
    Mistake(
        "first-episode-skipped",
        "The first episode skipped",
        "The loop over episodes starts at the second.",
        lambda w: w.going_through(slips.without_episode(w, 1)),
        _VALUES,
    ),
    Mistake(
        "last-episode-skipped",
        "The last episode skipped",
        "The loop over episodes ends one early.",
        lambda w: w.going_through(slips.without_episode(w, len(w.episodes))),
        _VALUES,
    ),
)

VISITS = (
    Mistake(
        "last-visit",
        "Last visits, not first visits",
        "Each state's last visit was kept, as happens if you skip repeats while going backwards.",
        lambda w: w.counting(w.unseen(backwards=True)),
        _VALUES,
        common=True,
    ),
    Mistake(
        "skipped-repeat-rewards",
        "Rewards of repeated states left out",
        "G is updated only inside the “not seen yet” test of a backward loop, so only last visits "
        "count and the other steps' rewards are lost.",
        lambda w: slips.summed_where_counted(w.counting(w.unseen(backwards=True))),
        _FIRST,
        common=True,
    ),
    Mistake(
        "every-visit",
        "Every visit counted",
        "Averaging the returns after all visits is a valid method, but another one: first-visit "
        "takes one return per state from each episode.",
        lambda w: w.counting(w.offered),
        _FIRST,
        common=True,
    ),
    Mistake(
        "first-visit",
        "Only first visits counted",
        "That is a valid method, but another one: every-visit also averages the repeats' returns.",
        lambda w: w.counting(w.unseen()),
        ("every",),
        common=True,
    ),
    Mistake(
        "start-state-only",
        "Only the starting state updated",
        "An episode gives a return for every state that it visits, not just the one it starts in.",
        lambda w: w.counting(w.k == 0),
        _VALUES,
        common=True,
    ),
    Mistake(
        "end-state-only",
        "Only the last state updated",
        "The update runs once, at the last step, but every state visited gets a return.",
        lambda w: w.counting(w.left == 0),
        _VALUES,
    ),
    Mistake(
        "visit-test-one-short",
        "The first-visit test stops a step early",
        "A slice already leaves out its end, so the earlier steps are states[:t], not [:t - 1].",
        slips.slice_one_short,
        _FIRST,
    ),
    Mistake(
        "visit-test-reversed-index",
        "The first-visit test counts from the wrong end",
        "enumerate(reversed(…)) counts from the last step, so its index is not the step's number.",
        slips.tested_against_other_end,
        _FIRST,
    ),
    Mistake(
        "visit-test-inverted",
        "Only repeats counted",
        "The first-visit test is the wrong way round: a visit counts if the state is not earlier.",
        lambda w: w.counting(~w.counted),
        _FIRST,
    ),
    Mistake(
        "visit-test-previous-only",
        "Only the previous step tested",
        "A first visit is in a state that no earlier step was in, not just the step before.",
        slips.state_changes,
        _FIRST,
    ),
    Mistake(
        "visit-test-on-pairs",
        "Pairs tested, not states",
        "The test compares (state, reward) pairs, so a repeat with another reward looks new.",
        slips.first_pairs,
        _FIRST,
    ),
    Mistake(
        "revisited-states-skipped",
        "Revisited states left out",
        "A state that comes twice in an episode still gets a return, from its first visit.",
        lambda w: w.counting(w.counted & w.unseen(backwards=True)),
        _FIRST,
    ),
    Mistake(
        "stopped-at-repeat",
        "The loop ends at a repeat",
        "A repeat should be passed over (`continue`), but it ends the episode (`break`).",
        partial(slips.stopped_at_repeat, backwards=False),
        _FIRST,
    ),
    Mistake(
        "backward-loop-stopped-at-repeat",
        "The backward loop ends at a repeat",
        "The loop runs from the end and breaks at a state it has seen, so earlier steps are lost.",
        partial(slips.stopped_at_repeat, backwards=True),
        _FIRST,
    ),
)

MEMORY = (
    Mistake(
        "seen-not-reset",
        "The “seen” set carried between episodes",
        "It was not emptied, so each state got one return in all instead of one per episode.",
        slips.seen_not_reset,
        _FIRST,
        common=True,
    ),
)

REWARD = (
    Mistake(
        "own-reward-skipped",
        "The step's own reward left out",
        "The reward after a state is earned on leaving it, so it is the first term of its return.",
        lambda w: w.taking(slips.next_rewards(w)),
        common=True,
    ),
    Mistake(
        "last-reward-dropped",
        "The last reward left out",
        "The sum stops one step early, so the reward that ends the episode is missing.",
        lambda w: w.taking(np.where(w.left > 0, w.rewards, 0.0)),
        common=True,
    ),
    Mistake(
        "book-index",
        "The book's index used on these lists",
        "Sutton & Barto call a step's reward R[t + 1], but here it stands beside its state, at t.",
        lambda w: w.going_through(w.left > 0).taking(slips.next_rewards(w)),
        _VALUES,
    ),
    Mistake(
        "previous-reward",
        "The previous step's reward taken",
        "rewards[t - 1] belongs to the step before, and at step 0 it wraps round to the last.",
        lambda w: w.taking(slips.previous_rewards(w)),
    ),
    Mistake(
        "reward-on-arrival",
        "The reward for arriving taken",
        "Each step was given the reward that led to it, but its own is the one for leaving.",
        lambda w: w.taking(np.where(w.k > 0, slips.previous_rewards(w), 0.0)),
    ),
    Mistake(
        "final-reward-only",
        "Only the last reward used",
        "A return sums the reward of every step from its own on, not just the episode's outcome.",
        lambda w: w.taking(np.where(w.left == 0, w.rewards, 0.0)),
    ),
    Mistake(
        "last-reward-twice",
        "The last reward counted twice",
        "G starts at the last reward, and the loop then adds it again. It should start at 0.",
        lambda w: w.taking(np.where(w.left == 0, (1 + w.gamma) * w.rewards, w.rewards)),
    ),
    Mistake(
        "return-starts-at-one",
        "G starts at 1",
        "Nothing follows an episode's end, so G starts at 0.",
        lambda w: w.taking(np.where(w.left == 0, w.rewards + w.gamma, w.rewards)),
    ),
    Mistake(
        "rewards-reversed",
        "Rewards in reverse order",
        "Only one of the two lists was reversed, so states and rewards no longer line up.",
        lambda w: w.taking(w.episodes.rewards[w.mirror]),
    ),
    Mistake(
        "state-as-reward",
        "The state's number taken for the reward",
        "A step is (state, reward), so the reward is its second item.",
        slips.states_as_rewards,
    ),
    Mistake(
        "signs-dropped",
        "Minus signs dropped",
        "A negative reward was added as a positive one.",
        lambda w: w.taking(abs(w.rewards)),
    ),
    Mistake(
        "rewards-subtracted",
        "Rewards subtracted",
        "Each reward was taken away from G, but it is added, with its own sign.",
        lambda w: w.taking(-w.rewards),
    ),
    Mistake(
        "whole-number-rewards",
        "Rewards cut to whole numbers",
        "int() or an integer array dropped the rewards' decimals.",
        lambda w: w.taking(np.trunc(w.rewards)),
    ),
)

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

SUM = (
    Mistake(
        "discount-from-start",
        "Discount counted from the episode's start",
        "The power of γ counts from step 0, but it should start again at the step being valued.",
        lambda w: replace(w, returns=w.gamma**w.k * w.returns),
        common=True,
    ),
    Mistake(
        "past-rewards",
        "Past rewards, not future ones",
        "G was built up going forwards, so it sums the rewards so far instead of those to come.",
        slips.past_rewards,
        common=True,
    ),
    Mistake(
        "return-not-reset",
        "G carried between episodes",
        "G was not set back to 0, so each episode's returns include the previous episode's.",
        slips.return_not_reset,
        _VALUES,
        common=True,
    ),
    Mistake(
        "immediate-reward",
        "The reward taken for the return",
        "Only the step's own reward was used, but a return also sums all the later ones.",
        lambda w: replace(w, returns=w.rewards),
        common=True,
    ),
    Mistake(
        "discount-from-end",
        "Discount counted from the episode's end",
        "The last reward counts in full and earlier ones shrink. It is the other way round.",
        lambda w: replace(w, returns=slips.undiscounted(w, w.gamma**w.left * w.rewards)),
    ),
    Mistake(
        "discounted-once",
        "Later rewards discounted only once",
        "Every later reward was multiplied by γ, but one that is n steps later needs γⁿ.",
        slips.discounted_once,
    ),
    Mistake(
        "power-multiplied",
        "γ times n, not γ to the power n",
        "A reward that is n steps later is multiplied by γ ** n, not by γ * n.",
        lambda w: replace(
            w, returns=w.gamma * slips.later_sums(w, slips.undiscounted(w, w.rewards))
        ),
    ),
    Mistake(
        "return-not-reset-for-state",
        "G carried from one state to the next",
        "G is set to 0 once an episode, but a forward sum must start again for each state.",
        slips.return_not_reset_for_state,
        _VALUES,
    ),
    Mistake(
        "power-in-recurrence",
        "A power of γ inside the recurrence",
        "The backward loop raises γ to the step's number, but each step multiplies by plain γ.",
        lambda w: slips.looped(w, np.power(w.gamma, w.k)),
    ),
    Mistake(
        "one-step-ahead",
        "Only the next reward added",
        "γ multiplies the next step's whole return, not just its reward.",
        slips.one_step_ahead,
    ),
    Mistake(
        "own-reward-repeated",
        "The step's own reward used throughout",
        "The inner sum takes its reward from the outer loop's step, so one reward is repeated.",
        lambda w: replace(w, returns=w.rewards * w.returns_of(np.ones(len(w.k)))),
    ),
    Mistake(
        "sum-from-start",
        "The sum runs up to the step",
        "The discounted rewards from step 0 to this step were summed, not those from it on.",
        slips.sum_from_start,
    ),
    Mistake(
        "summed-only-where-counted",
        "G updated only at visits that count",
        "G is updated inside the first-visit test, so the rewards of repeats are lost.",
        slips.summed_where_counted,
        _FIRST,
    ),
    Mistake(
        "whole-number-returns",
        "G cut to a whole number at each step",
        "An integer array, such as np.zeros_like(rewards), drops the decimals of each return.",
        lambda w: slips.looped(w, w.gamma, whole=True),
    ),
)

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
        _VALUES,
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
        lambda w: replace(w, returns=w.returns[slips.previous_steps(w)]),
    ),
    Mistake(
        "first-return-repeated",
        "The first visit's return counted at every visit",
        "index() finds the first visit, but it is looked up again for each repeat.",
        lambda w: replace(w, returns=w.returns[slips.first_step_in_state(w)]).counting(w.offered),
        _VALUES,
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

AVERAGE = (
    _average(
        "divided-by-all-episodes",
        "Divided by the number of episodes",
        "A state's sum is divided by its number of returns: an episode without it is not a 0.",
        lambda s: s.total / len(s.work.episodes),
        common=True,
    ),
    _average(
        "count-starts-at-one",
        "The count starts at 1",
        "Starting N at 1, often to avoid dividing by zero, makes every divisor one too large.",
        lambda s: s.total / (s.n + 1),
        common=True,
    ),
    _average(
        "never-divided",
        "The sum never divided",
        "A value is the mean of a state's returns, so their sum is divided by their number.",
        lambda s: s.total,
    ),
    _average(
        "overwritten",
        "V overwritten by each return",
        "Only the latest return is kept, but a value is the mean of them all.",
        lambda s: s.returns[-1],
    ),
    _average(
        "divided-by-all-visits",
        "Divided by the number of visits",
        "N goes up at every visit, but it should count only the returns that are summed.",
        lambda s: s.total / len(s.visits),
    ),
    _average(
        "divided-by-own-episodes",
        "Divided by the episodes that hold the state",
        "N goes up once an episode, but it should count each return that is summed.",
        lambda s: s.total / len(np.unique(s.visits - s.work.k[s.visits])),
    ),
    _average(
        "divided-by-episodes-so-far",
        "Divided by the episodes so far",
        "The episode's number stands for N, but only episodes that hold the state count.",
        lambda s: s.total / int(s.work.episodes.episode_of(s.steps[-1])),
    ),
    _average(
        "sum-starts-at-one",
        "The sum starts at 1",
        "A state's sum of returns starts at 0.",
        lambda s: (s.total + 1) / s.n,
    ),
    _average(
        "count-one-short",
        "The count is one too small",
        "The sum of N returns was divided by N − 1.",
        lambda s: s.total / max(s.n - 1, 1),
    ),
    _average(
        "counted-twice",
        "The count raised twice",
        "N goes up in two places, but each return counts once.",
        lambda s: s.total / (2 * s.n),
    ),
    _average(
        "multiplied-by-count",
        "Multiplied by the count",
        "The sum of the returns is divided by their number.",
        lambda s: s.total * s.n,
    ),
    _average(
        "means-added",
        "Each new mean added to V",
        "`+=` stands where `=` should: the new mean replaces the old one.",
        lambda s: (s.returns.cumsum() / np.arange(1, s.n + 1)).sum(),
    ),
    _average(
        "update-overwrites",
        "The update replaces V",
        "`=` stands where `+=` should: (G − V)/N is the change in V, not its new value.",
        lambda s: slips.divided_each_time(s, -1),
    ),
    _average(
        "first-return-lost",
        "Each state's first return lost",
        "A new state's entry is set up, but the return that came with it is not kept.",
        lambda s: s.returns[1:].sum() / max(s.n - 1, 1),
    ),
    _average(
        "sum-overwritten",
        "The sum overwritten",
        "`=` stands where `+=` should, so only the latest return is divided by N.",
        lambda s: s.returns[-1] / s.n,
    ),
    _average(
        "divided-by-all-steps",
        "Divided by the number of steps",
        "A state's sum is divided by its own number of returns.",
        lambda s: s.total / s.work.episodes.n_steps,
    ),
    _average(
        "divided-by-states",
        "Divided by the number of states",
        "A state's sum was divided by how many states there are, not by how many returns it has.",
        lambda s: s.total / len(s.work.episodes.labels),
    ),
    _average(
        "shared-count",
        "One count for all states",
        "Each state needs its own count of returns.",
        lambda s: s.total / np.count_nonzero(s.work.counted),
    ),
    _average(
        "shared-list",
        "One list of returns for all states",
        "dict.fromkeys(states, []) and [[]] * n give every state the same list.",
        lambda s: s.work.returns[s.work.counted].mean(),
    ),
    _average(
        "floor-division",
        "The mean rounded down",
        "`//` drops the decimals. Divide with `/`.",
        lambda s: s.total // s.n,
    ),
    _average(
        "whole-number-values",
        "Values cut to whole numbers",
        "int() or an integer array dropped the decimals of the mean.",
        lambda s: np.trunc(s.total / s.n),
    ),
    _average(
        "median",
        "The median, not the mean",
        "A value is the mean of the returns.",
        lambda s: float(np.median(s.returns)),
    ),
    _average(
        "best-return",
        "The best return, not the mean",
        "A value is what to expect on average, not at best.",
        lambda s: s.returns.max(),
    ),
    _average(
        "mean-of-means",
        "A mean of each episode's mean",
        "All of a state's returns go into one average, whichever episode they are from.",
        slips.mean_of_episode_means,
    ),
    _average(
        "old-value-not-subtracted",
        "The update adds G/N",
        "The running mean is V + (G − V)/N. Without “− V”, V only piles up.",
        lambda s: (s.returns / np.arange(1, s.n + 1)).sum(),
    ),
    _average(
        "update-without-brackets",
        "The update has no brackets",
        "G − V/N divides only V. The running mean adds (G − V)/N.",
        lambda s: slips.stepped(s.returns * np.arange(1, s.n + 1), 1 / np.arange(1, s.n + 1)),
    ),
    _average(
        "halfway",
        "Each return averaged with V",
        "(V + G)/2 gives the latest return half of the weight, but all count equally in a mean.",
        lambda s: slips.constant_steps(s.returns, np.array([0.5]), s.returns[0])[0],
    ),
    _average(
        "divided-each-time",
        "Divided again at each update",
        "(V + G)/N treats the old mean as a sum. The running mean is V + (G − V)/N.",
        slips.divided_each_time,
    ),
    _average(
        "update-reversed",
        "The update has the wrong sign",
        "The running mean moves towards the return, by (G − V)/N, not by (V − G)/N.",
        lambda s: slips.stepped(s.returns, -1 / np.arange(1, s.n + 1)),
    ),
    _average(
        "step-by-episode-number",
        "The episode's number used for N",
        "In V + (G − V)/N, N is this state's count of returns, not the count of episodes.",
        lambda s: slips.stepped(s.returns, 1 / s.work.episodes.episode_of(s.steps)),
    ),
    _average(
        "step-by-all-visits",
        "The running mean counts every visit",
        "In V + (G − V)/N, N goes up at every visit, but should count only the returns used.",
        slips.stepped_by_all_visits,
    ),
    _step_size(
        "constant-step-size",
        "A constant step size",
        "V + α·(G − V) from V = 0 favours late returns and remembers the 0. The mean has α = 1/N.",
        lambda returns, sizes: slips.constant_steps(returns, sizes, 0),
    ),
    _step_size(
        "scaled-sum",
        "The update adds α·G",
        "Without “− V”, V is only the sum of the returns times α. The mean is V + (G − V)/N.",
        lambda returns, sizes: sizes * returns.sum(),
    ),
    _step_size(
        "constant-step-from-first",
        "A constant step size after the first return",
        "A fixed share of each new return favours late returns. The mean has α = 1/N.",
        lambda returns, sizes: slips.constant_steps(returns, sizes, returns[0]),
    ),
)

CHOICES = (STEPS, VISITS, MEMORY, REWARD, DISCOUNT, SUM, CREDIT, AVERAGE)
"""The wrong options for each choice, in the order that a program makes the choices."""
MISTAKES = tuple(mistake for options in CHOICES for mistake in options)

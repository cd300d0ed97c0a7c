"""The sums behind an estimate, written out in plain text with the user's own numbers."""

from collections.abc import Callable
from dataclasses import dataclass

from mcfv.basics.rounding import number
from mcfv.episodes import Floats
from mcfv.estimation import Estimate

_SUB = str.maketrans("0123456789kt+", "₀₁₂₃₄₅₆₇₈₉ₖₜ₊")
_SUPER = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Notation:
    """How formulas name a step's reward. The numbers are the same in each."""

    name: str
    """Its name in links."""
    index: str
    """The letter that counts steps."""
    reward_shift: int
    """The reward for leaving step 0 is R₀ or R₁."""

    def reward(self, k: int) -> str:
        """The symbol for the reward on leaving step k."""
        return symbol("R", k + self.reward_shift)

    def one_step(self, k: int) -> str:
        """The rule for one step, such as G₂ = R₂ + γ·G₃."""
        return f"{symbol('G', k)} = {self.reward(k)} + γ·{symbol('G', k + 1)}"

    @property
    def reward_index(self) -> str:
        """The subscript of any step's reward: k or t+1."""
        return f"{self.index}+{self.reward_shift}" if self.reward_shift else self.index

    @property
    def rule(self) -> str:
        """The rule for any step, such as Gₖ = Rₖ + γ·Gₖ₊₁."""
        now, following = symbol("G", self.index), symbol("G", f"{self.index}+1")
        return f"{now} = {symbol('R', self.reward_index)} + γ·{following}"


DEFAULT_NOTATION = Notation("k", index="k", reward_shift=0)
NOTATIONS = {n.name: n for n in (DEFAULT_NOTATION, Notation("t", index="t", reward_shift=1))}


def exact(gamma: float) -> str:
    """γ with all its digits."""
    return repr(gamma).removesuffix(".0")


def symbol(letter: str, k: int | str) -> str:
    """Such as G₁₂."""
    return letter + str(k).translate(_SUB)


def value_of(state: str) -> str:
    """V(A) or, for a tuple, V(0, 1)."""
    return f"V{state}" if state.startswith("(") and state.endswith(")") else f"V({state})"


def one_step(result: Estimate, episode: int, k: int) -> str:
    """The numbers in R_k + γ·G_{k+1}."""
    span = result.episodes.span(episode)
    step = span.start + k
    later = result.returns[step + 1] if step + 1 < span.stop else 0.0
    return f"{number(result.episodes.rewards[step])} + {exact(result.gamma)} × {_term(later)}"


def return_equations(
    result: Estimate, episode: int, k: int, notation: Notation = DEFAULT_NOTATION
) -> list[str]:
    """A step's return, from the next step's and as the discounted sum of the rewards to come."""
    span = result.episodes.span(episode)
    rewards, value = result.episodes.rewards[span][k:], number(result.returns[span][k])

    def discounted(i: int) -> str:
        power = str(i).translate(_SUPER) if i > 1 else ""
        return f"{exact(result.gamma)}{power} × {_term(rewards[i])}" if i else number(rewards[0])

    name, is_cut = symbol("G", k), result.episodes.cut_off[episode - 1]
    if len(rewards) > 1:
        in_full = f"{name} = {_sum(discounted, len(rewards), 5)} = {value}"
        if is_cut:
            in_full += ", up to the cut"
    elif is_cut:
        in_full = f"{name} = {value}: the episode was cut off, so later rewards are missing"
    else:
        in_full = f"{name} = {value}, since no reward follows the last step"
    return [f"{notation.one_step(k)} = {one_step(result, episode, k)} = {value}", in_full]


def mean(result: Estimate, state: str, most_terms: int = 4) -> str:
    """The numbers in a state's average, such as (2 + 4.45) / 2."""
    return _mean(result.returns[result.visits_to(state)], most_terms)


def _mean(returns: Floats, most_terms: int = 4) -> str:
    terms = _sum(lambda i: number(returns[i]), len(returns), most_terms).replace("+ −", "− ")
    return f"({terms}) / {len(returns):,}" if len(returns) > 1 else f"{terms} / 1"


def average_equations(result: Estimate, episode: int, k: int) -> list[str]:
    """How a step's return moves its state's average, as a mean and as an update, or why not."""
    span = result.episodes.span(episode)
    step = span.start + k
    state = result.episodes.labels[result.episodes.codes[step]]
    steps = result.chosen.of(result.episodes.codes[step])
    steps = steps[: steps.searchsorted(step, "right")]
    n, sums = len(steps), result.returns[steps].cumsum()
    value, gain = number(sums[-1] / n), result.returns[step]
    so_far = f"{value_of(state)} so far"
    if steps[-1] != step:
        return [
            f"A repeat of step {steps[-1] - span.start:,}: {so_far} stays {value}.",
            "This step's reward still counts in the returns before it.",
        ]
    update = f"V ← G = {value}, since this is its first return"
    if n > 1:
        old = sums[-2] / (n - 1)
        numbers = f"{number(old)} + ({number(gain)} − {_term(old)}) / {n:,}"
        update = f"V ← V + (G − V)/N = {numbers} = {value}"
    return [f"{so_far} = {_mean(result.returns[steps])} = {value}", update]


def abridged(term: Callable[[int], str], n: int, most: int) -> list[str]:
    """The terms 0 to n − 1, with dots for the middle ones if there are too many."""
    if n <= most + 1:  # the dots would stand for only one
        return [*map(term, range(n))]
    return [*map(term, range(most - 1)), "…", term(n - 1)]


def _term(x: float) -> str:
    return f"({number(x)})" if x < 0 else number(x)


def _sum(term: Callable[[int], str], n: int, most: int) -> str:
    return " + ".join(abridged(term, n, most))

"""The sums behind an estimate, written out in plain text with the user's own numbers."""

from collections.abc import Callable

from mcfv.estimation import Estimate

_SUB = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPER = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(x: float) -> str:
    """A number for reading: four decimals at most, or four digits if it is tiny or huge."""
    plain = x == 0 or 1e-3 <= abs(x) < 1e9
    text = f"{x + 0.0:.4f}".rstrip("0").rstrip(".") if plain else f"{x:.4g}"
    return text.replace("-", "−")


def signed(x: float) -> str:
    """A reward as it stands on an arrow: +3, −1 or 0."""
    return "+" * bool(x > 0) + number(x)


def exact(gamma: float) -> str:
    """γ with all its digits."""
    return repr(gamma).removesuffix(".0")


def symbol(letter: str, k: int) -> str:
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


def return_equations(result: Estimate, episode: int, k: int) -> list[str]:
    """A step's return, from the next step's and as the discounted sum of the rewards to come."""
    span = result.episodes.span(episode)
    rewards, value = result.episodes.rewards[span][k:], number(result.returns[span][k])

    def discounted(i: int) -> str:
        power = str(i).translate(_SUPER) if i > 1 else ""
        return f"{exact(result.gamma)}{power} × {_term(rewards[i])}" if i else number(rewards[0])

    name, rule = symbol("G", k), f"{symbol('R', k)} + γ·{symbol('G', k + 1)}"
    return [
        f"{name} = {rule} = {one_step(result, episode, k)} = {value}",
        f"{name} = {_sum(discounted, len(rewards), 5)} = {value}"
        if len(rewards) > 1
        else f"{name} = {value}, since no reward follows the last step",
    ]


def mean(result: Estimate, state: str, most_terms: int = 4) -> str:
    """The numbers in a state's average, such as (2 + 4.45) / 2."""
    returns = result.returns[result.visits_to(state)]
    terms = _sum(lambda i: number(returns[i]), len(returns), most_terms).replace("+ −", "− ")
    return f"({terms}) / {len(returns):,}" if len(returns) > 1 else f"{terms} / 1"


def average_equations(result: Estimate, episode: int, k: int) -> list[str]:
    """How a step's return moves its state's average, as a mean and as an update, or why not."""
    span = result.episodes.span(episode)
    step = span.start + k
    state = result.episodes.labels[result.episodes.codes[step]]
    result = result.until(step + 1)
    steps = result.visits_to(state)
    n, sums = len(steps), result.returns[steps].cumsum()
    value, gain = number(sums[-1] / n), result.returns[step]
    if steps[-1] != step:
        return [
            f"A repeat: {state} was first visited at step {steps[-1] - span.start:,}, "
            f"so {value_of(state)} stays {value}.",
            "This step's reward still counts in the returns before it.",
        ]
    update = f"V ← G = {value}, since this is its first return"
    if n > 1:
        old = sums[-2] / (n - 1)
        numbers = f"{number(old)} + ({number(gain)} − {_term(old)}) / {n:,}"
        update = f"V ← V + (G − V)/N = {numbers} = {value}"
    return [f"{value_of(state)} = {mean(result, state)} = {value}", update]


def _term(x: float) -> str:
    return f"({number(x)})" if x < 0 else number(x)


def _sum(term: Callable[[int], str], n: int, most: int) -> str:
    """The terms 0 to n − 1 joined by +, without the middle ones if there are too many."""
    if n <= most + 1:  # the dots would stand for only one
        return " + ".join(map(term, range(n)))
    return " + ".join([*map(term, range(most - 1)), "…", term(n - 1)])

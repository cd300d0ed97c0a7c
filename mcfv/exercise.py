"""The two forms in which first-visit prediction is commonly set as an exercise."""

from mcfv.episodes import Episodes, Pairs
from mcfv.estimation import DEFAULT_GAMMA, Estimate, estimate
from mcfv.inputs import as_episodes


def first_visit_mc_prediction(
    episodes: Episodes | Pairs, gamma: float = DEFAULT_GAMMA
) -> dict[str, float]:
    """V(s) to six decimals, keyed by `str(state)` in order of first appearance."""
    result = estimate(as_episodes(episodes, label=str), gamma)
    order = result.chosen.earliest.argsort().tolist()
    labels, values = result.episodes.labels, result.v.tolist()
    return {labels[code]: round(values[code], 6) + 0.0 for code in order}


def initial_encounter_values(episodes: Episodes | Pairs, gamma: float) -> str:
    """The first-visit values as one line, such as "V[0]=3.0, V[1]=2.0, V[2]=0.0"."""
    return summary_line(estimate(as_episodes(episodes, label=str), gamma))


def summary_line(result: Estimate) -> str:
    """`V[state]=value` for each visited state, to two decimals."""
    values = result.values
    # Python's round, since NumPy's takes 2.675 the other way. Adding 0.0 turns −0.0 into 0.0.
    pairs = zip(values.index.tolist(), values.tolist(), strict=True)
    return ", ".join(f"V[{state}]={round(value, 2) + 0.0}" for state, value in pairs)

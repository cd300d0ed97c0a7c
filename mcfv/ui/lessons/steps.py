"""The lessons. Each asks before it tells, and returns whether the learner has been through it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mcfv import arithmetic, listing
from mcfv.arithmetic import exact, symbol, value_of
from mcfv.basics.rounding import number, signed
from mcfv.charts.convergence import convergence
from mcfv.charts.palette import colours_of
from mcfv.episodes import count
from mcfv.estimation import Estimate
from mcfv.ui.lessons import asking, story
from mcfv.ui.lessons.asking import Calculation
from mcfv.ui.lessons.story import Reply
from mcfv.ui.panels import about, code, strip
from mcfv.ui.plumbing.binding import controlled
from mcfv.ui.plumbing.display import chart, px, say, zoom
from mcfv.ui.state.learn import answer_to, keep
from mcfv.ui.state.view import View

_GAMMA = exact(story.WORLD.gamma)
_WATCHED = ["Desk", "Cafe"]
_ENOUGH_EPISODES = 1_000
_MOST_EPISODES = 20_000


def rules() -> None:
    """The story's rules, as a small table."""
    rewards = {move.state: move.reward for move in story.WORLD.moves()}
    colours = colours_of(story.run().episodes, story.RULES)
    rows = "".join(
        f'<tr><td><span style="border-color: {colours[state]}">{state}</span></td>'
        f"<td>{signed(rewards[state])}</td><td>{then}</td></tr>"
        for state, then in story.RULES.items()
    )
    header = "<tr><th>State</th><th>Reward</th><th>What Sam does next</th></tr>"
    st.html(f'<table class="mcfv-rules" aria-label="The rules">{header}{rows}</table>')


def question(view: View) -> bool:
    drawn = int(answer_to("drawn") or 0)
    st.markdown(
        "It is exam day, and Sam starts at the Desk. Each place is a **state**, and leaving it "
        "earns points, called a **reward**. Sam's way of choosing where to go, here a coin toss, "
        "is the **policy**."
    )
    rules()
    st.markdown("One whole day, from start to end, is an **episode**.")
    with st.container(gap="xsmall"):
        for episode in range(max(drawn - 1, 1), drawn + 1):
            _episode(story.run(drawn), episode)
    st.button(
        "Draw another episode" if drawn else "Draw an episode",
        key="learn-draw",
        type="primary" if drawn < 2 else "secondary",
        on_click=keep,
        args=["drawn", drawn + 1],
    )
    if drawn < 2:
        return False
    replies = {
        "The Desk": Reply("Yes. It costs a point now, but it can lead straight to the Exam.", True),
        "The Cafe": Reply("It pays more now, but half the time the day ends with no Exam.", False),
    }
    if not asking.choice("better", "Which is the better state to be in?", replies):
        return False
    st.markdown(
        "A state's **value** is how much reward Sam earns from there on, on average. The "
        "**Monte Carlo** method estimates it by watching episodes, without knowing the rules."
    )
    return True


def returns(view: View) -> bool:
    result = story.run()
    asked = [_return_to_find(result, k) for k in range(len(_states(result)))]
    found = [k for k, calculation in enumerate(asked) if calculation.is_settled()]
    st.markdown(
        "Each stop in an episode is a **step**, numbered from 0. A step's **return**, written G, "
        "is what the rewards from there to the end are worth. It is easiest to work backwards."
    )
    if len(found) == len(asked):
        _try_gammas(view, asked[0].marked())
        return True

    k = len(asked) - len(found) - 1
    _episode(result, 1, found=found, chosen=k)
    asking.reply(asked[k + 1].marked() if found else None)
    if found:
        st.markdown(
            "Points now are worth more than points later. So for each step of waiting, a reward is "
            f"multiplied by the **discount** γ (gamma), here {_GAMMA}."
        )
    else:
        st.empty()  # keeps the box below in its place, and so keeps its focus
    asked[k].ask()
    return False


def _return_to_find(result: Estimate, k: int) -> Calculation:
    states, name, gain = _states(result), symbol("G", k), number(result.returns[k])
    if k + 1 < len(states):
        hint = f"Take the reward after this {states[k]}, and add {_GAMMA} × {symbol('G', k + 1)}."
        numbers = arithmetic.one_step(result, 1, k)
        working = f"{name} = {numbers} = {gain}: its own reward, plus γ times the next return."
    else:
        hint = f"Only one reward is left: the one on the arrow after the {states[k]}."
        working = f"{name} = {gain}: its own reward, and nothing follows."
    ask = f"What is {name}, the return from the {states[k]} at step {k}?"
    return Calculation("returns", name, ask, working, hint)


def _try_gammas(view: View, last_reply: Reply | None) -> None:
    tried, notation = answer_to("gamma"), view.notation
    gamma = float(tried or _GAMMA)
    result = story.run(gamma=gamma)
    _episode(result, 1, found=range(len(_states(result))))
    asking.reply(None if tried else last_reply)
    about.choose_notation(view, "As a formula, which books write in two ways:")
    reward = symbol("R", notation.reward_index)
    st.markdown(f"{reward} is the reward on leaving step {notation.index}.")
    binding = controlled("learn-gamma", gamma, partial(keep, "gamma"))
    st.markdown("**Now move γ. What happens at 0, and at 1?**")
    st.slider("γ", 0.0, 1.0, gamma, 0.1, "γ = %g", label_visibility="collapsed", **binding)
    if tried:
        ends = {
            0.0: "At 0, only a step's own reward counts.",
            1.0: "At 1, every reward counts in full, however late.",
        }
        meaning = ends.get(gamma, "The nearer γ is to 1, the more the late rewards count.")
        asking.reply(Reply(f"{meaning} From here on, γ is {_GAMMA} again.", settled=True))


def first_visits(view: View) -> bool:
    result = story.run()
    states = _states(result)
    steps = range(len(states))
    is_first = result.chosen.counted[: len(states)].tolist()
    taps = [int(k) for k in answer_to("taps").split()]
    left = sum(1 for k in steps if is_first[k] and k not in taps)

    def tap(k: int) -> None:
        keep("taps", f"{answer_to('taps')} {k}")

    def reply_to(k: int) -> Reply:
        if not left:
            return Reply("Right: one return for each state.", True)
        if is_first[k]:
            return Reply(f"Yes, Sam's first time at the {states[k]}. {left} to go.", True)
        return Reply(f"No: Sam has been at the {states[k]} before, so it is a repeat.", False)

    st.markdown(
        "Sam was at the Desk twice, so this episode has two returns (G) for it. The method keeps "
        "only one for each state: the return from its **first visit**."
    )
    st.markdown("**Tap each first visit.**")
    marked, repeat = (taps, None) if left else (steps, is_first.index(False))
    _episode(result, 1, tap if left else None, found=steps, marked=marked, chosen=repeat)
    asking.reply(reply_to(taps[-1]) if taps else None)
    if left:
        return False
    st.markdown(
        "Why skip the repeat? Its rewards, highlighted, are already part of G₀. Counting G₂ "
        "too would count one lucky coin toss twice."
    )
    replies = {
        "A first visit": Reply("Right. Every episode starts afresh.", True),
        "A repeat": Reply("No: a repeat is within one episode, and this is a new one.", False),
    }
    return asking.choice(
        "afresh", "The next episode starts at the Desk too. What is that visit?", replies
    )


def average(view: View) -> bool:
    result = story.run()
    asked = [_value_to_find(result, state) for state in _WATCHED]
    done = [calculation for calculation in asked if calculation.is_settled()]
    is_done = done == asked
    st.markdown(
        "One episode is mostly luck, so take several. The estimate of a state's value, written "
        "**V**, is the average of its first-visit returns."
    )
    steps = range(result.episodes.n_steps)
    with st.container(gap="xsmall"):
        for episode in range(1, story.BY_HAND + 1):
            _episode(result, episode, found=steps, marked=steps if is_done else ())
    asking.reply(done[-1].marked() if done else None)
    if is_done:
        st.markdown(
            "Episode 2 never reaches the Cafe, so it gives the Cafe no return. Divide by the "
            "number of returns, not of episodes."
        )
        return True
    asked[len(done)].ask()
    return False


def _value_to_find(result: Estimate, state: str) -> Calculation:
    name = value_of(state)
    working = f"{name} = {arithmetic.mean(result, state)} = {number(result[state])}."
    hint = f"Add up the G under each episode's first {state}, and divide by how many there are."
    ask = f"What is {name}, the estimate for the {state}?"
    return Calculation("first", state, ask, working, hint)


_GUESSES = {
    "Near −1": Reply("Not −1: that is the Desk's own reward, without what follows.", False),
    "Near 2.5": Reply("You guessed well.", True),
    "Near 5": Reply("Not 5: that is a lucky day, and the unlucky ones count too.", False),
    "Nowhere": Reply("It does settle: the more returns, the less a new one moves it.", False),
}


def settling(view: View) -> bool:
    added, guess = int(answer_to("added") or 0), _GUESSES.get(answer_to("guess"))
    result = story.run(story.BY_HAND + added)
    n, true = len(result.episodes), story.WORLD.true_values(result.gamma)
    is_done = n >= _ENOUGH_EPISODES
    st.markdown(
        "Each line shows V(s), the estimate for a state s, as episodes come in. After only three, "
        "the Cafe looks better than the Desk. Is that just luck?"
    )
    shown = true if is_done else None
    chart(convergence(result, _WATCHED, None, true=shown, zoom=zoom(), height=px(220)))
    values = " and ".join(f"{value_of(state)} = {number(result[state])}" for state in _WATCHED)
    st.markdown(f"After {count(n, 'episode')}:  \n{values}")
    if guess is None:
        ask = "Guess: with many more episodes, where will V(Desk) settle?"
        asking.options("guess", ask, _GUESSES)
        return False

    def add(more: int) -> None:
        keep("added", int(answer_to("added") or 0) + more)

    task = f"Let's see. Add episodes until there are over {_ENOUGH_EPISODES:,}."
    st.markdown("Add more, if you like." if is_done else f"**{task}**")
    with st.container(horizontal=True, gap="xsmall"):
        for more in 1, 10, _ENOUGH_EPISODES:
            is_full = n + more > _MOST_EPISODES
            st.button(f"Add {more:,}", on_click=add, args=[more], disabled=is_full, width="stretch")
    if is_done:
        closing = f"V(Desk) closes in on {number(true['Desk'])}."
        asking.reply(Reply(f"{closing} {guess.text}", guess.settled))
        st.markdown(
            "The dashed lines are the **true values**, worked out from the rules. The estimates "
            "**converge** to them from episodes alone, and the Desk is the better state after all."
        )
    return is_done


_LINES = {
    "G[k] = reward + …": Reply("That line finds each return, from the last step back.", False),
    "if state not in seen": Reply("Right. A state that was seen before is skipped.", True),
    "return {s: sum(g) …": Reply("That line averages each state's returns.", False),
}


def whole_method(view: View) -> bool:
    st.markdown(
        "1. Find each episode's **returns**, last step first.\n"
        "2. Keep each state's **first visit**.\n"
        "3. **Average** each state's returns."
    )
    is_done = asking.choice("line", "In the Python below, which line skips a repeat?", _LINES)
    line = answer_to("line")
    code.source(listing.line_of(line.removesuffix(" …")) if line in _LINES else None)
    with st.expander("Copy the code"):
        st.code("\n".join(listing.SOURCE))
    st.markdown("**Your turn.** Problems need no Python. They put each reward after its state:")
    episodes = story.run().episodes
    say(episodes.chain(1, episodes.n_steps), "strong")
    return is_done


def _states(result: Estimate) -> list[str]:
    """The state at each step of the first episode."""
    return [state for state, _ in next(iter(result.episodes))]


def _episode(
    result: Estimate, episode: int, choose: Callable[[int], object] | None = None, **shown: Any
) -> None:
    content = strip.chain(result, episode, **shown) | {"title": f"Episode {episode}"}
    strip.draw(f"learn-episode-{episode}", content, choose)


STEPS: dict[str, Callable[[View], bool]] = {
    "How good is it to be here?": question,
    "The return": returns,
    "The first visit": first_visits,
    "The average": average,
    "More episodes": settling,
    "The whole method": whole_method,
}

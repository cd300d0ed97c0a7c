"""The lessons. Each asks before it tells, and returns whether the learner has been through it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mcfv import arithmetic, listing
from mcfv.arithmetic import exact, number, signed, symbol, value_of
from mcfv.charts.convergence import convergence
from mcfv.charts.palette import colours_of
from mcfv.episodes import count
from mcfv.estimation import Estimate
from mcfv.ui.lessons import asking, story
from mcfv.ui.panels import code, strip
from mcfv.ui.plumbing.binding import controlled
from mcfv.ui.plumbing.display import chart, px, say, zoom
from mcfv.ui.state.learn import Reply
from mcfv.ui.state.view import View

_GAMMA = exact(story.WORLD.gamma)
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
    learn = view.learn
    st.markdown(
        "It is exam day, and Sam starts at the Desk. Each place is a **state**, and leaving it "
        "earns points, called a **reward**. Sam's way of choosing where to go, here a coin toss, "
        "is the **policy**."
    )
    rules()
    st.markdown("One whole day, from start to end, is an **episode**.")
    with st.container(gap="xsmall"):
        for episode in range(max(learn.drawn - 1, 1), learn.drawn + 1):
            _episode(story.run(learn.drawn), episode)
    st.button(
        "Draw another episode" if learn.drawn else "Draw an episode",
        key="learn-draw",
        type="primary" if learn.drawn < 2 else "secondary",
        on_click=lambda: setattr(learn, "drawn", learn.drawn + 1),
    )
    if learn.drawn < 2:
        return False
    replies = {
        "The Desk": Reply("Yes. It costs a point now, but it can lead straight to the Exam.", True),
        "The Cafe": Reply("It pays more now, but half the time the day ends with no Exam.", False),
    }
    if not asking.choice(learn, "better", "Which is the better state to be in?", replies):
        return False
    st.markdown(
        "A state's **value** is how much reward Sam earns from there on, on average. The "
        "**Monte Carlo** method estimates it by watching episodes, without knowing the rules."
    )
    return True


def returns(view: View) -> bool:
    learn, result = view.learn, story.run()
    states = _states(result)
    names = [symbol("G", k) for k in range(len(states))]
    found = [k for k, name in enumerate(names) if learn.is_settled(name)]
    st.markdown(
        "Each stop in an episode is a **step**, numbered from 0. A step's **return**, written G, "
        "is what the rewards from there to the end are worth. It is easiest to work backwards."
    )
    if len(found) == len(states):
        _try_gammas(view)
        return True

    k = len(states) - len(found) - 1
    _episode(result, 1, found=found, chosen=k)
    asking.reply(learn.replies[names[k + 1]] if found else None)
    if found:
        st.markdown(
            "Points now are worth more than points later. So for each step of waiting, a reward is "
            f"multiplied by the **discount** γ (gamma), here {_GAMMA}."
        )
    else:
        st.empty()  # keeps the box below in its place, and so keeps its focus
    gain = number(result.returns[k])
    if found:
        hint = f"Take the reward after this {states[k]}, and add {_GAMMA} × {names[k + 1]}."
        numbers = arithmetic.one_step(result, 1, k)
        working = f"{names[k]} = {numbers} = {gain}: its own reward, plus γ times the next return."
    else:
        hint = f"Only one reward is left: the one on the arrow after the {states[k]}."
        working = f"{names[k]} = {gain}: its own reward, and nothing follows."
    ask = f"What is {names[k]}, the return from the {states[k]} at step {k}?"
    asking.number(learn, "returns", names[k], ask, working, hint)
    return False


def _try_gammas(view: View) -> None:
    learn, notation = view.learn, view.notation
    gamma = story.WORLD.gamma if learn.gamma is None else learn.gamma
    result = story.run(gamma=gamma)
    _episode(result, 1, found=range(len(_states(result))))
    asking.reply(learn.replies[symbol("G", 0)] if learn.gamma is None else None)
    reward = symbol("R", notation.reward_index)
    st.markdown(
        f"As a formula, **{notation.rule}**, where {reward} is the reward on leaving step "
        f"{notation.index}."
    )
    binding = controlled("learn-gamma", gamma, partial(setattr, learn, "gamma"))
    st.markdown("**Now move γ. What happens at 0, and at 1?**")
    st.slider("γ", 0.0, 1.0, gamma, 0.1, "γ = %g", label_visibility="collapsed", **binding)
    if learn.gamma is not None:
        ends = {
            0.0: "At 0, only a step's own reward counts.",
            1.0: "At 1, every reward counts in full, however late.",
        }
        meaning = ends.get(gamma, "The nearer γ is to 1, the more the late rewards count.")
        asking.reply(Reply(f"{meaning} From here on, γ is {_GAMMA} again.", settled=True))


def first_visits(view: View) -> bool:
    learn, result = view.learn, story.run()
    states = _states(result)
    is_first = result.chosen.counted[: len(states)].tolist()
    to_find = {k for k in range(len(states)) if is_first[k]}

    def tap(k: int) -> None:
        learn.tapped.add(k)
        if k not in to_find:
            text = f"Not that one: Sam has been at the {states[k]} before, so it is a repeat."
        elif left := to_find - learn.tapped:
            text = f"Yes, Sam's first time at the {states[k]}. {len(left)} to go."
        else:
            text = "Right: one return for each state."
        learn.replies["taps"] = Reply(text, settled=k in to_find)

    is_done = to_find <= learn.tapped
    steps = range(len(states))
    st.markdown(
        "Sam was at the Desk twice, so this episode has two returns (G) for it. The method keeps "
        "only one for each state: the return from its **first visit**."
    )
    st.markdown("**Tap each first visit.**")
    marked, repeat = (steps, is_first.index(False)) if is_done else (learn.tapped, None)
    _episode(result, 1, None if is_done else tap, found=steps, marked=marked, chosen=repeat)
    asking.reply(learn.replies.get("taps"))
    if not is_done:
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
        learn, "afresh", "The next episode starts at the Desk too. What is that visit?", replies
    )


def average(view: View) -> bool:
    learn, result = view.learn, story.run()
    asked = ["Desk", "Cafe"]
    done = [state for state in asked if learn.is_settled(state)]
    is_done = done == asked
    st.markdown(
        "One episode is mostly luck, so take several. The estimate of a state's value, written "
        "**V**, is the average of its first-visit returns."
    )
    steps = range(result.episodes.n_steps)
    with st.container(gap="xsmall"):
        for episode in range(1, story.BY_HAND + 1):
            _episode(result, episode, found=steps, marked=steps if is_done else ())
    asking.reply(learn.replies[done[-1]] if done else None)
    if is_done:
        st.markdown(
            "Episode 2 never reaches the Cafe, so it gives the Cafe no return. Divide by the "
            "number of returns, not of episodes."
        )
        return True
    state = asked[len(done)]
    name = value_of(state)
    working = f"{name} = {arithmetic.mean(result, state)} = {number(result[state])}."
    hint = f"Add up the G under each episode's first {state}, and divide by how many there are."
    ask = f"What is {name}, the estimate for the {state}?"
    asking.number(learn, "first", state, ask, working, hint)
    return False


_GUESSES = {
    "Near −1": Reply("Not −1: that is the Desk's own reward, without what follows.", False),
    "Near 2.5": Reply("You guessed well.", True),
    "Near 5": Reply("Not 5: that is a lucky day, and the unlucky ones count too.", False),
    "Nowhere": Reply("It does settle: the more returns, the less a new one moves it.", False),
}


def settling(view: View) -> bool:
    learn = view.learn
    result = story.run(story.BY_HAND + learn.added)
    n, true = len(result.episodes), story.WORLD.true_values(result.gamma)
    is_done = n >= _ENOUGH_EPISODES
    st.markdown(
        "Each line shows V(s), the estimate for a state s, as episodes come in. After only three, "
        "the Cafe looks better than the Desk. Is that just luck?"
    )
    states = ["Desk", "Cafe"]
    shown = true if is_done else None
    chart(convergence(result, states, None, true=shown, zoom=zoom(), height=px(220)))
    values = " and ".join(f"{value_of(state)} = {number(result[state])}" for state in states)
    st.markdown(f"After {count(n, 'episode')}:  \n{values}")
    if learn.guess is None:
        ask = "Guess: with many more episodes, where will V(Desk) settle?"
        asking.options(ask, _GUESSES, partial(setattr, learn, "guess"))
        return False

    def add(more: int) -> None:
        learn.added += more

    st.markdown(f"**Let's see. Add episodes until there are over {_ENOUGH_EPISODES:,}.**")
    with st.container(horizontal=True, gap="xsmall"):
        for more in 1, 10, _ENOUGH_EPISODES:
            is_full = n + more > _MOST_EPISODES
            st.button(f"Add {more:,}", on_click=add, args=[more], disabled=is_full, width="stretch")
    if is_done:
        said = _GUESSES[learn.guess]
        closing = f"V(Desk) closes in on {number(true['Desk'])}."
        asking.reply(Reply(f"{closing} {said.text}", said.settled))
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
    learn = view.learn
    st.markdown(
        "1. In each episode, find the **returns**, from the last step back: "
        f"{view.notation.rule}.\n"
        "2. Keep the return from each state's **first visit**.\n"
        "3. **Average** each state's returns.\n\n"
        "Here is the same in Python. You don't need it to solve a problem."
    )
    code.source(listing.line_of(learn.line.removesuffix(" …")) if learn.line else None)
    asking.options("Which line skips a repeat?", _LINES, partial(setattr, learn, "line"))
    said = _LINES[learn.line] if learn.line else None
    asking.reply(said)
    st.markdown(
        "**Your turn.** Problems put each reward after its state. Sam's first episode would be:"
    )
    episodes = story.run().episodes
    say(episodes.chain(1, episodes.n_steps), "strong")
    return said is not None and said.settled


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

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from mcfv.ui.plumbing.runs import send_runs_whole


def sent_as(**fields):
    return {"type": "websocket.send", "bytes": ForwardMsg(**fields).SerializeToString()}


def drawn(*place, fragment="f", hash="", **what):
    return sent_as(
        delta={"fragment_id": fragment, **what}, metadata={"delta_path": place}, hash=hash
    )


def text(body, *place, **more):
    return drawn(*place, new_element={"html": {"body": body}}, **more)


RUNNING = sent_as(session_status_changed={"script_is_running": True})
STOPPED = sent_as(session_status_changed={"script_is_running": False})
BLOCK = drawn(0, 1, add_block={}, hash="plain")
ADDRESS = sent_as(page_info_changed={"query_string": "gamma=1"})


def run(*contents, end="FINISHED_FRAGMENT_RUN_SUCCESSFULLY"):
    return [sent_as(new_session={}), RUNNING, *contents, sent_as(script_finished=end), STOPPED]


PAGE = run(text("title", 0, 0, fragment=""), BLOCK, text("a", 0, 1, 0), end="FINISHED_SUCCESSFULLY")


def serve(script):
    """Run a script that is given a way to send, and a list of what has reached the browser."""
    sent = []

    async def browser(message):
        sent.append(message)

    app = send_runs_whole(lambda scope, receive, send: script(send, sent))
    with ThreadPoolExecutor(1) as thread:  # Playwright keeps a loop running in this one
        thread.submit(asyncio.run, app({"type": "websocket"}, None, browser)).result()
    return sent


def last_of(*runs):
    """What the browser gets of the last of these runs."""

    async def script(send, sent):
        for messages in runs:
            sent.clear()
            for message in messages:
                await send(message)

    return serve(script)


def test_a_run_is_sent_when_it_ends_and_a_slow_one_on_the_way():
    accept = {"type": "websocket.accept"}

    async def script(send, sent):
        await send(accept)
        await send(RUNNING)
        assert sent == [accept]
        await send(STOPPED)
        assert sent == [accept, RUNNING, STOPPED]
        await send(RUNNING)
        await asyncio.sleep(0.3)

    assert serve(script) == [accept, RUNNING, STOPPED, RUNNING]


def test_a_fragment_that_moves_nothing_sends_only_its_new_contents():
    new = text("b", 0, 1, 0)
    assert last_of(PAGE, run(BLOCK, new, ADDRESS)) == [new, ADDRESS, STOPPED]
    assert last_of(PAGE, run(BLOCK, new), run(BLOCK, new)) == [new, STOPPED]


@pytest.mark.parametrize(
    "last",
    [
        PAGE,
        run(BLOCK),
        run(BLOCK, text("b", 0, 1, 0), text("c", 0, 1, 1)),
        run(BLOCK, drawn(0, 1, 0, new_element={"code": {}})),
        run(drawn(0, 1, add_block={}, hash="opened"), text("b", 0, 1, 0)),
        run(BLOCK, text("b", 0, 1, 0), end="FINISHED_EARLY_FOR_RERUN"),
    ],
)
def test_any_other_run_is_sent_as_it_is(last):
    assert last_of(PAGE, last) == last


def test_so_is_the_run_after_one_that_was_cut_short_and_cleared_nothing_away():
    contents = BLOCK, text("b", 0, 1, 0)
    cut_short = run(*contents, end="FINISHED_EARLY_FOR_RERUN")
    assert last_of(PAGE, cut_short, run(*contents)) == run(*contents)

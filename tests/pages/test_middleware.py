import asyncio
from concurrent.futures import ThreadPoolExecutor

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from mcfv.ui.plumbing.middleware import send_runs_whole


def status(*, running):
    message = ForwardMsg(session_status_changed={"script_is_running": running})
    return {"type": "websocket.send", "bytes": message.SerializeToString()}


def test_a_run_is_sent_when_it_ends_and_a_slow_one_on_the_way():
    accept, start, end = {"type": "websocket.accept"}, status(running=True), status(running=False)
    sent = []

    async def browser(message):
        sent.append(message)

    async def app(scope, receive, send):
        await send(accept)
        await send(start)
        assert sent == [accept]
        await send(end)
        assert sent == [accept, start, end]
        await send(start)
        await asyncio.sleep(0.3)
        assert sent == [accept, start, end, start]

    with ThreadPoolExecutor(1) as thread:  # Playwright keeps a loop running in this one
        run = send_runs_whole(app)({"type": "websocket"}, None, browser)
        thread.submit(asyncio.run, run).result()

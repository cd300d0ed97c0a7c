"""Sending each run to the browser so that it has little to do.

The browser goes over the whole page for each batch of messages, and again whenever it hears that a
run has begun or ended. That is most of what a change of γ would cost it.
"""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcfv.ui.plumbing.internals import FRAGMENT_RUN, Outgoing, outgoing

_SECONDS_HELD = 0.1


def send_runs_whole(app: ASGIApp) -> ASGIApp:
    """Hold a run's messages until it ends, or for a moment if it is slow."""

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        await app(scope, receive, _Batches(send).add if scope["type"] == "websocket" else send)

    return respond


class _Batches:
    """Messages on their way to one browser, in order."""

    def __init__(self, send: Send) -> None:
        self._send, self._sending = send, asyncio.Lock()
        self._held: list[Outgoing] = []
        self._timer: asyncio.Task[None] | None = None
        self._layout = _Layout()

    async def add(self, message: Message) -> None:
        if "bytes" not in message:
            await self._release()
            await self._send(message)
            return
        self._held.append(outgoing(message["bytes"]))
        if self._held[-1].kind == "stopped":
            await self._release()
        elif self._timer is None:
            self._timer = asyncio.create_task(self._release_later())

    async def _release_later(self) -> None:
        await asyncio.sleep(_SECONDS_HELD)
        self._timer = None
        with suppress(OSError, RuntimeError):  # the browser has gone, as the app is about to hear
            await self._release()

    async def _release(self) -> None:
        if self._timer:
            self._timer.cancel()
        batch, self._held, self._timer = self._layout.needed(self._held), [], None
        async with self._sending:
            for message in batch:
                await self._send({"type": "websocket.send", "bytes": message.data})


class _Layout:
    """What fragments have put where on one browser's page."""

    def __init__(self) -> None:
        self._shapes: dict[tuple[int, ...], str] = {}
        self._is_settled = False
        """Whether the last run got to its end, and so cleared away what it did not draw."""

    def needed(self, batch: list[Outgoing]) -> list[Outgoing]:
        """The batch or, if it is a fragment's run that moves nothing, only its new contents."""
        before, was_settled = self._shapes, self._is_settled
        for message in batch:
            if message.kind == "new_session":
                self._shapes, self._is_settled = {}, False
            elif message.kind.endswith("_successfully"):
                self._is_settled = True
            elif message.place:
                self._shapes[message.place] = message.shape
        is_whole = [message.kind for message in batch[:2] + batch[-2:]] == FRAGMENT_RUN
        if not (is_whole and was_settled and self._shapes == before):
            return batch
        latest = {message.place or i: message for i, message in enumerate(batch[2:-2])}
        return [message for message in latest.values() if message.kind != "add_block"] + batch[-1:]

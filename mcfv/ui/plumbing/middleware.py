"""What the server does to a request before Streamlit sees it, and to the answer."""

import asyncio
import gzip
from contextlib import suppress
from functools import cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcfv.ui.plumbing.internals import STATIC, ends_run

_SECONDS_HELD = 0.1
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Encoding": "gzip",  # browsers take Brotli only over HTTPS
    "Vary": "Accept-Encoding",
    "Cache-Control": "public, immutable, max-age=31536000",  # a file's name holds its hash
}


def serve_under(app: ASGIApp, prefix: str) -> ASGIApp:
    """Answer without the app's path too: on loopback, and for a proxy that strips it."""

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        if "path" in scope and not f"{scope['path']}/".startswith(f"{prefix}/"):
            scope = {**scope, "path": prefix + scope["path"]}
        await app(scope, receive, send)

    return respond


def compress_static_files(app: ASGIApp) -> ASGIApp:
    """Send Streamlit's scripts and styles compressed, each once, when it is first asked for."""
    files = {
        file.relative_to(STATIC / "static").as_posix(): file
        for file in STATIC.glob("static/*/*")
        if file.suffix in _TYPES
    }

    @cache
    def compressed(file: Path) -> asyncio.Task[bytes]:  # a task, which a whole class can wait for
        return asyncio.create_task(asyncio.to_thread(lambda: gzip.compress(file.read_bytes(), 6)))

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        file = files.get(scope.get("path", "").rpartition("/static/")[2])
        if file and scope.get("method") == "GET" and _takes_gzip(scope):
            body = await asyncio.shield(compressed(file))
            await Response(body, 200, _HEADERS, _TYPES[file.suffix])(scope, receive, send)
        else:
            await app(scope, receive, send)

    return respond


def send_runs_whole(app: ASGIApp) -> ASGIApp:
    """Hold a run's messages until it ends, or for a moment if it is slow.

    The browser goes over the whole page for each batch that arrives, which triples its work.
    """

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await app(scope, receive, send)
            return
        batches = _Batches(send)
        await app(scope, receive, batches.add)

    return respond


class _Batches:
    """Messages on their way to one browser, in order."""

    def __init__(self, send: Send) -> None:
        self._send, self._sending = send, asyncio.Lock()
        self._held: list[Message] = []
        self._timer: asyncio.Task[None] | None = None

    async def add(self, message: Message) -> None:
        self._held.append(message)
        if "bytes" not in message or ends_run(message["bytes"]):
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
        batch, self._held, self._timer = self._held, [], None
        async with self._sending:
            for message in batch:
                await self._send(message)


def _takes_gzip(scope: Scope) -> bool:
    return "gzip" in Headers(scope=scope).get("Accept-Encoding", "")

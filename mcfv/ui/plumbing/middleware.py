"""What the server does to a request before Streamlit sees it, and to the answer."""

import asyncio
import gzip
from functools import cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from mcfv.ui.plumbing.internals import STATIC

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


def _takes_gzip(scope: Scope) -> bool:
    return "gzip" in Headers(scope=scope).get("Accept-Encoding", "")

"""Runs a guarded server of pages, and of the JSON that they ask for."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from sensetally.app.guards import LOOPBACK, Guard, holder, refusal
from sensetally.errors import BusyError, ResourceError, SensetallyError, StorageError

STATIC = Path(__file__).parent / "static"


def endpoint[Asked](
    name: str,
    kind: type[Asked],
    answer: Callable[[str, Asked], Any],
    tokens: Mapping[str, str],
    method: str = "POST",
) -> Route:
    """`/api/NAME`, for the holders of `tokens`. `answer` runs in a thread. It is given the holder's
    name and the body (for GET, the query) as a `kind`, and gives a `Response` or plain values."""

    async def respond(request: Request) -> Response:
        who = holder(request, tokens)
        try:
            if method == "GET":
                asked = msgspec.convert(dict(request.query_params), kind, strict=False)
            else:
                asked = msgspec.json.decode(await request.body(), type=kind)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            return refusal(f"The request was refused: {error}.", 422)
        found = await run_in_threadpool(answer, who, asked)
        if isinstance(found, Response):
            return found
        return Response(msgspec.json.encode(found), media_type="application/json")

    return Route(f"/api/{name}", respond, methods=[method])


def application(routes: Sequence[BaseRoute], pages: Path, host: str = LOOPBACK) -> Starlette:
    """`pages` are served at the root, and the shared files at /base/."""
    return Starlette(
        routes=[
            *routes,
            Mount("/base", StaticFiles(directory=STATIC / "base")),
            Mount("/", StaticFiles(directory=pages, html=True)),
        ],
        middleware=[Middleware(Guard, host=host)],
        exception_handlers={SensetallyError: _explain, HTTPException: _explain},
    )


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.detail, error.status_code)
    reply = refusal(str(error), 503 if isinstance(error, StorageError | ResourceError) else 422)
    if isinstance(error, BusyError):  # The pages then try again by themselves.
        reply.headers["Retry-After"] = "1"
    return reply


@dataclass(frozen=True)
class Listener:
    socket: socket.socket
    host: str
    """The name that browsers know it by."""

    @property
    def address(self) -> str:
        return f"http://{self.host}:{self.socket.getsockname()[1]}"

    def run(self, app: Starlette) -> None:
        """Until it is interrupted. Requests that came sooner have waited."""
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5)
        uvicorn.Server(config).run([self.socket])


@contextmanager
def listening(port: int, host: str = LOOPBACK) -> Iterator[Listener]:
    """Port 0 is any that is free."""
    is_wildcard = host in ("", "0.0.0.0", "::")
    name = socket.gethostname() if is_wildcard else f"[{host}]" if ":" in host else host
    try:
        opened = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise ResourceError(
            f"Cannot listen on {host}:{port} ({error}). Try another --port."
        ) from None
    with opened:
        # Connections inherit it. Without it, each small reply waits 40 ms for the last one's ACK.
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield Listener(opened, name.lower())


def show_in_browser(link: str) -> None:
    """Not where there is no screen, as a browser of text would take over the terminal."""
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

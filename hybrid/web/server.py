"""Runs the application on a socket."""

import asyncio
import os
import socket

import uvicorn

from hybrid.errors import InputError
from hybrid.progress import log
from hybrid.web.access import Access
from hybrid.web.app import create_app
from hybrid.web.service import Service

SHUTDOWN_SECONDS = 5


def listen(address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(
            f"{address}, port {port}: cannot listen there ({cause}). Try another --port or --host"
        ) from error
    # Without this, an answer's body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    """Loads and tries the default model first, so that a broken one stops the command and no client waits for it."""

    def __init__(self, service: Service, access: Access) -> None:
        super().__init__(
            uvicorn.Config(
                create_app(service, access),
                log_level="warning",
                access_log=False,
                lifespan="off",
                ws="none",
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=SHUTDOWN_SECONDS,
            )
        )
        self._service = service

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        detector = await self._service.detector(None)
        await asyncio.to_thread(detector.predict, ["The server is ready."], explain=True)
        await super().startup(sockets)
        for listener in sockets or ():
            log.info("Serving on %s (API docs at /docs). Press Ctrl+C to stop.", address_of(listener))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        await asyncio.to_thread(self._service.batcher.close)

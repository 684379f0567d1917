"""How much the server takes on: 413 for too large, 429 for too often, 503 for too many at once."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

UPLOAD_PATH = "/v1/files/"
REMEMBERED_CLIENTS = 10_000


@dataclass(frozen=True)
class Limits:
    json_bytes: int = 16 << 20
    upload_bytes: int = 64 << 20
    texts_per_request: int = 10_000
    texts_per_upload: int = 100_000
    requests_per_second: int = 3_000
    requests_at_once: int = 256
    silent_seconds: float = 30


def refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, headers)


class RateLimiter:
    """A token bucket per client, holding one second's worth."""

    def __init__(self, per_second: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_second = per_second
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def allows(self, client: str) -> bool:
        now = self._clock()
        tokens, then = self._buckets.pop(client, (self._per_second, now))
        tokens = min(self._per_second, tokens + (now - then) * self._per_second)
        allowed = tokens >= 1
        self._buckets[client] = (tokens - allowed, now)
        if len(self._buckets) > REMEMBERED_CLIENTS:
            self._buckets.popitem(last=False)
        return allowed


class LimitMiddleware:
    """Limits the API alone, so that the page and the health check answer under any load."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits
        self._rate = RateLimiter(limits.requests_per_second)
        self._running = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope["path"].startswith("/v1/"):
            return await self._app(scope, receive, send)
        limits, retry = self._limits, {"Retry-After": "1"}
        if not self._rate.allows(scope["client"][0]):
            detail = f"More than {limits.requests_per_second:,} requests a second. Send several texts in each"
            return await refusal(429, detail, retry)(scope, receive, send)
        if self._running >= limits.requests_at_once:
            detail = f"The server is at its limit of {limits.requests_at_once:,} requests at once. Try again shortly"
            return await refusal(503, detail, retry)(scope, receive, send)
        self._running += 1
        try:
            await self._app(scope, self._bounded(scope, receive), send)
        finally:
            self._running -= 1

    def _bounded(self, scope: Scope, receive: Receive) -> Receive:
        """Counts the body as it arrives, since a chunked one declares no length, and gives up on a silent sender."""
        limit = self._limits.upload_bytes if scope["path"].startswith(UPLOAD_PATH) else self._limits.json_bytes
        declared = int(Headers(scope=scope).get("content-length", 0))
        received, is_complete = 0, False

        def check(size: int) -> None:
            if size > limit:
                raise HTTPException(413, f"The request is over {limit / 2**20:g} MB. Split it, or use hybrid predict")

        async def receive_within_limits() -> Message:
            nonlocal received, is_complete
            check(declared)
            try:
                async with asyncio.timeout(None if is_complete else self._limits.silent_seconds):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The request's body stopped arriving", {"Connection": "close"}) from None
            received += len(message.get("body", b""))
            is_complete = not message.get("more_body")
            check(received)
            return message

        return receive_within_limits

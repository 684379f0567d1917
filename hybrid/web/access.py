"""Who may talk to the server, and what a browser may do with its answers."""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hybrid.errors import InputError
from hybrid.web.limits import refusal

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob: data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
SECURITY_HEADERS = [
    (b"content-security-policy", CONTENT_POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    """`names` are the host names under which other machines reach the server."""

    address: str = "127.0.0.1"
    token: str | None = None
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.token and (self.names or not is_loopback(self.address)):
            option = "--allow-host" if self.names else f"--host {self.address}"
            raise InputError(f"{option}: other machines could use the server, so set HYBRID_TOKEN or give --token")
        if self.token and not re.fullmatch(r"[!-~]+", self.token):
            raise InputError("--token: it travels in a header, so use ASCII letters, digits and punctuation only")

    def accepts_host(self, host: str) -> bool:
        """Any other name is a web site that has pointed itself at this machine to get past the browser's rules."""
        name = re.sub(r":\d+$", "", host).strip("[]").lower()
        if is_loopback(name) or name in map(str.lower, self.names):
            return True
        return not self.names and not is_loopback(self.address)  # Its names are unknown, and the token guards it.

    def accepts_key(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        return not self.token or (
            scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), self.token.encode())
        )


class AccessMiddleware:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *SECURITY_HEADERS]
            await send(message)

        answer = self._objection(Headers(scope=scope), is_api=scope["path"].startswith("/v1/")) or self._app
        await answer(scope, receive, send_with_policy)

    def _objection(self, headers: Headers, *, is_api: bool) -> Response | None:
        host = headers.get("host", "")
        if not self._access.accepts_host(host):
            return refusal(400, "The Host header is not a name of this server. Use localhost, or see --allow-host")
        is_foreign = headers.get("origin") not in (None, f"http://{host}", f"https://{host}")
        # A browser sends no Origin when a page merely embeds an address, but it still says where that page is.
        if is_foreign or (is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return refusal(403, "Pages of another origin may not use this server")
        if is_api and not self._access.accepts_key(headers.get("authorization", "")):
            detail = "This server needs its token, as the header 'Authorization: Bearer TOKEN'"
            return refusal(401, detail, {"WWW-Authenticate": "Bearer"})
        return None

"""Puts the routes, the page and the guards together."""

import mimetypes
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from hybrid import __version__
from hybrid.errors import HybridError, InputError, MissingExtraError
from hybrid.text.cleaning import replace_surrogates
from hybrid.web.access import Access, AccessMiddleware
from hybrid.web.limits import LimitMiddleware, refusal
from hybrid.web.routes import corrections, files, prediction
from hybrid.web.schemas import Problem
from hybrid.web.service import Service

STATIC = Path(__file__).with_name("static")
REFUSALS = {413: "Too large", 422: "Bad input", 429: "Too frequent", 503: "Too many requests at once"}


def create_app(service: Service, access: Access) -> FastAPI:
    app = FastAPI(
        title="hybrid",
        version=__version__,
        summary="Names the persuasion techniques in a text and shows its evidence.",
        docs_url=None,  # The stock pages load from a CDN.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={
            HybridError: _explain_error,
            RequestValidationError: _explain_invalid_request,
            ClientDisconnect: _drop_request,
        },
    )
    app.state.service = service
    api = APIRouter(
        prefix="/v1",
        responses={status: {"model": Problem, "description": reason} for status, reason in REFUSALS.items()},
        # This only gives the docs their Authorize button; the middleware checks the token before any body is read.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if access.token else [],
    )
    for routes in (prediction, files, corrections):
        api.include_router(routes.router)
    app.include_router(api)

    @app.get("/health", tags=["Health"])
    async def health() -> dict[str, str]:
        """Answers once the default model is loaded. It needs no token and is never limited."""
        return {"status": "ok", "version": __version__}

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "page" / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> FileResponse:
        return FileResponse(STATIC / "docs" / "index.html")

    # Windows often lists scripts as plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.add_middleware(LimitMiddleware, limits=service.limits)
    app.add_middleware(AccessMiddleware, access=access)
    return app


async def _explain_error(request: Request, error: HybridError) -> Response:
    is_bad_input = isinstance(error, InputError | MissingExtraError)
    return refusal(422 if is_bad_input else 500, replace_surrogates(str(error)))


async def _explain_invalid_request(request: Request, error: RequestValidationError) -> Response:
    """Names the first fault, where the stock answer would echo the texts."""
    fault = error.errors()[0]
    detail = f"{'.'.join(map(str, fault['loc']))[:200]}: {fault['msg']}"
    if isinstance(error.body, bytes):
        detail = "body: send JSON, with the header 'Content-Type: application/json'"
    return refusal(422, replace_surrogates(detail))


async def _drop_request(request: Request, error: ClientDisconnect) -> Response:
    return refusal(400, "The client went away")

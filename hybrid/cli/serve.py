"""`hybrid serve`."""

from contextlib import suppress
from functools import partial
from typing import Annotated

import typer

from hybrid.cli.groups import Model


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="HYBRID_TOKEN", help="What API clients must send as a bearer token.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A host name to answer to, as behind a proxy.")
    ] = None,
    rate_limit: Annotated[int, typer.Option(min=1, help="Requests a second from one address.")] = 3000,
    max_requests: Annotated[int, typer.Option(min=1, help="Requests in progress at once.")] = 256,
    task: Annotated[
        str | None, typer.Option("--task", help="memes, news or a TOML file. Default: both memes and news.")
    ] = None,
    *,
    model: Model,
) -> None:
    """Start the web page and the REST API."""
    from hybrid.detector import Detector
    from hybrid.taxonomy.loading import BUILT_IN, load_task
    from hybrid.web.access import Access
    from hybrid.web.limits import Limits
    from hybrid.web.server import Server, listen
    from hybrid.web.service import Service

    access = Access(host, token, tuple(allow_host or ()))
    load = partial(Detector.load, **model.settings())
    loaders = {each.name: partial(load, each) for each in map(load_task, [task] if task else BUILT_IN)}
    limits = Limits(requests_per_second=rate_limit, requests_at_once=max_requests)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        Server(Service(loaders, limits, join_requests=model.llm is None), access).run([listener])

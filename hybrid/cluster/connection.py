"""Starts a private local Ray cluster, or joins the user's, with nothing reported to anyone."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from hybrid.errors import EndpointError, first_line, require_extra
from hybrid.hardware import available_cpus

LOCAL = "local"


@contextmanager
def connected(address: str) -> Iterator[None]:
    """`address` is `local`, or what `ray.init` takes for a running cluster."""
    require_extra("ray", "ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == LOCAL:
        # Read on import. Despite its name, the first keeps Ray on the loopback address on every system.
        os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_AUTH_MODE": "token"}
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    import ray
    import ray.data

    if ray.is_initialized():
        yield
        return
    own = {"num_cpus": available_cpus(), "include_dashboard": False} if address == LOCAL else {}
    try:
        # Even with the dashboard and usage statistics off, this server would query the cloud metadata addresses.
        with patch("ray._private.node.Node.start_api_server"):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **own)
    except (ConnectionError, ValueError) as error:
        raise EndpointError(f"--ray {address}: cannot join this cluster: {first_line(error)}") from error
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    try:
        yield
    finally:
        ray.shutdown()

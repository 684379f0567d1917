"""Registers the commands, and turns every expected failure into one line and a status."""

import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from hybrid import __version__
from hybrid.cli.build_index import build_index
from hybrid.cli.calibrate import calibrate
from hybrid.cli.evaluate import evaluate
from hybrid.cli.groups import with_groups_spread
from hybrid.cli.info import info
from hybrid.cli.label import label
from hybrid.cli.predict import predict
from hybrid.cli.report import report
from hybrid.cli.serve import serve
from hybrid.cli.train_lora import train_lora
from hybrid.cli.translate import translate
from hybrid.errors import HybridError

BAD_INPUT = 2
INTERRUPTED = 130

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (predict, evaluate, build_index, train_lora, translate, calibrate, label, report, serve, info):
    app.command()(with_groups_spread(command))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hybrid {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Names the persuasion techniques in memes and news, in any language, and shows its evidence."""


def run(arguments: Sequence[str]) -> int:
    """Run one command in this process, and return its exit status."""
    log, notices = logging.getLogger("hybrid"), logging.StreamHandler(sys.stderr)
    log.addHandler(notices)
    log.setLevel(logging.INFO)
    try:
        app(list(arguments), prog_name="hybrid")
    except SystemExit as end:
        return int(end.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except HybridError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
    finally:
        log.removeHandler(notices)
        log.setLevel(logging.NOTSET)
    return 0


def _fail(message: str) -> int:
    print(f"error: {message}", file=sys.stderr)
    return BAD_INPUT


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Idle BLAS threads spin, and would take the cores from the encoder's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.getLogger("hybrid").propagate = False
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError as error:
        # Otherwise Python flushes again on exit, and prints a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            status = status or _fail(f"standard output: {error.strerror}")
    sys.exit(status)

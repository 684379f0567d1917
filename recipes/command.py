"""What the recipes' and benchmarks' command lines share."""

import argparse
import logging
from pathlib import Path

from recipes.corpora import Corpora

ROOT = Path(__file__).parents[1]
RUNS = ROOT / "runs"


def corpus_parser(description: str | None) -> argparse.ArgumentParser:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("hybrid").setLevel(logging.INFO)
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "corpora", type=lambda name: Corpora(Path(name).resolve()), help="the folder described in docs/corpora.md"
    )
    return parser

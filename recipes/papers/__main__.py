"""Runs the papers' tables from the recipe, and writes docs/papers.md."""

import json
import tomllib
from pathlib import Path
from typing import Any

from hybrid.errors import HybridError
from hybrid.progress import log
from hybrid.storage.atomic import write_atomically
from recipes.command import ROOT, RUNS, corpus_parser
from recipes.papers.experiment import Experiment
from recipes.papers.page import row_key, write_page

RECIPE = Path(__file__).with_name("recipe.toml")
RESULTS = Path(__file__).with_name("results.json")
WORDING = {
    "base": "on `{}`",
    "enrich": "no enrichment",
    "epochs": "epochs: {}",
    "flat": "expanded labels",
    "full": "LoRA",
    "partitions": "partitions: {}",
    "rate": "rate {:.0e}",
    "scored": "untranslated sets only",
    "share": "{:.0%} of the data",
}


def overlaid(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    return {**below, **above, "settings": {**below.get("settings", {}), **above.get("settings", {})}}


def describe(reduction: dict[str, Any]) -> str:
    changes = {**reduction, **reduction.get("settings", {})}
    words = [WORDING[name].format(value) for name, value in changes.items() if name != "settings"]
    return f"reduced: {', '.join(words)}" if words else "in full"


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--full", action="store_true", help="run as in the papers, which wants a GPU")
    parser.add_argument("--only", action="append", help="run only the rows whose table or name holds this")
    parser.add_argument("--translator")
    arguments = parser.parse_args()
    tables = tomllib.loads(RECIPE.read_text("utf-8"))["table"]
    results = json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}
    experiment = Experiment(arguments.corpora, arguments.translator, RUNS / "papers")
    for table in tables:
        for own in table["row"]:
            key, row = row_key(table, own), overlaid(table["defaults"], own)
            reduction = {} if arguments.full else row["reduced"]
            is_done = results.get(key, {}).get("run") in ("in full", describe(reduction))
            if not is_done and any(part in key for part in arguments.only or [""]):
                log.info("%s, %s", key, describe(reduction))
                try:
                    results[key] = {"run": describe(reduction), "scores": experiment.run(overlaid(row, reduction))}
                except HybridError as error:
                    reason = str(error).split(", which")[0].split(". ")[0]
                    results.setdefault(key, {"run": f"not reproduced: {reason}"})
                write_atomically(RESULTS, json.dumps(results, indent=1).encode() + b"\n")
    write_atomically(ROOT / "docs" / "papers.md", write_page(tables, results).encode())


main()

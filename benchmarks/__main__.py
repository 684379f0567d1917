"""Times hybrid and its peers side by side, and prints the tables of docs/performance.md."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import prediction
from benchmarks.features import features
from benchmarks.indexes import indexes
from benchmarks.limits import limits
from benchmarks.server import measure_server
from benchmarks.training import training
from benchmarks.workloads import texts_by_length, write_texts
from recipes.command import corpus_parser


def main() -> None:
    parts: dict[str, Callable[[], object]] = {
        "throughput": lambda: prediction.throughput(texts, full=arguments.full),
        "start": lambda: prediction.start_up(texts),
        "memory": lambda: prediction.memory(texts, full=arguments.full),
        "index": lambda: indexes(texts),
        "training": lambda: training(arguments.corpora),
        "features": lambda: features(arguments.corpora),
        "limits": lambda: limits(texts["meme"]),
        "server": lambda: print(
            json.dumps(measure_server(write_texts(Path("texts.jsonl").resolve(), texts["meme"][:2000])))
        ),
        "translators": lambda: subprocess.run([sys.executable, "-m", "benchmarks.translators"], check=True),
    }
    parser = corpus_parser(__doc__)
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--full", action="store_true", help="larger inputs; takes hours on two cores")
    arguments = parser.parse_args()
    texts = texts_by_length(arguments.corpora)
    with TemporaryDirectory() as folder:
        prediction.isolate(Path(folder))
        for name in arguments.only or parts:
            print(f"\n## {name}", flush=True)
            parts[name]()


main()

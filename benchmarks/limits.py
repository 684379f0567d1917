"""What input past a limit costs before it is refused, and how time grows below the limits."""

import html
import json
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.workloads import HYBRID, print_row, timed, write_texts
from hybrid import Detector
from hybrid.cli.main import BAD_INPUT
from hybrid.formats import open_source

MEGABYTE = b"a" * (1 << 20)
CAPS = ("prlimit", "--cpu=20", f"--data={2 << 30}")
USUAL_ROWS = 2000
USUAL_CHARACTERS = 20_000


def limits(texts: list[str]) -> None:
    print_row("refused under caps of 20 CPU seconds and 2 GB", "seconds", "peak MB")
    for name, (path, status) in _oversized().items():
        run = timed(*CAPS, *HYBRID, "predict", path, status=status)
        assert status or "status" in json.loads(run.printed)[0]
        print_row(name, run.seconds, run.peak_mb)
        path.unlink()
    print_row("work", "usual seconds", "at ten times the size", "ratio")
    for suffix in (".json", ".jsonl", ".csv", ".xlsx", ".parquet", ".txt", ".html", ".docx"):
        paths = (_written(texts[: times * USUAL_ROWS], Path(f"x{times}{suffix}")) for times in (1, 10))
        _compare(f"reading {USUAL_ROWS:,} texts from {suffix}", *(partial(_read, path) for path in paths))
    explain, joined = partial(Detector.load(cache=False).predict, explain=True), "\n".join(texts)
    long_texts = ([joined[: times * USUAL_CHARACTERS]] for times in (1, 10))
    _compare(f"explaining a text of {USUAL_CHARACTERS:,} characters", *(partial(explain, own) for own in long_texts))


def _oversized() -> dict[str, tuple[Path, int]]:
    from PIL import Image

    Path("deep.json").write_text('[{"text": "a", "more": ' + "[" * 100_000 + "]" * 100_000 + "}]")
    with Path("line.csv").open("wb") as line:
        line.writelines([b"id,text\n1,", *[MEGABYTE] * 300])
    with zipfile.ZipFile("packed.docx", "w", zipfile.ZIP_DEFLATED) as packed, packed.open("document.xml", "w") as part:
        part.writelines([MEGABYTE] * 300)
    Image.new("1", (20_000, 20_000)).save("huge.png")
    return {
        "a text of 2,000,000 characters": (write_texts(Path("long.jsonl"), ["a " * 1_000_000]), BAD_INPUT),
        "a CSV line of 300 MB": (Path("line.csv"), BAD_INPUT),
        "JSON nested 100,000 deep": (Path("deep.json"), BAD_INPUT),
        "a Word file that unpacks to 300 MB": (Path("packed.docx"), BAD_INPUT),
        "an image of 400,000,000 pixels, which gets a status": (Path("huge.png"), 0),
    }


def _written(texts: list[str], path: Path) -> Path:
    import docx
    import pyarrow.parquet

    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.table({"text": texts}), path)
    elif path.suffix == ".txt":
        path.write_text("\n\n".join(texts), "utf-8")
    elif path.suffix == ".html":
        path.write_text("<meta charset=utf-8>" + "".join(f"<p>{html.escape(text)}</p>" for text in texts), "utf-8")
    elif path.suffix == ".docx":
        document = docx.Document()
        last = document.add_paragraph()
        for text in texts:
            last.insert_paragraph_before("".join(filter(str.isprintable, text)))
        document.save(str(path))
    else:
        write_texts(path, texts)
    return path


def _read(path: Path) -> int:
    return sum(1 for _ in open_source(path).records())


def _compare(name: str, *jobs: Callable[[], object]) -> None:
    seconds = []
    for job in (jobs[0], *jobs):  # The first run pays for the imports.
        started = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - started)
    print_row(name, f"{seconds[1]:.3f}", seconds[2], seconds[2] / seconds[1])

"""Times every other command, on a small and on a large input."""

from pathlib import Path

from benchmarks.workloads import HYBRID, print_row, timed, write_texts
from hybrid.formats import write_records
from recipes.corpora import Corpora

TRANSLATION = ("--from", "en", "--to", "de", "--translator", "google-t5/t5-small")


def features(corpora: Corpora) -> None:
    records = corpora.memes("train")
    print_row("command", "texts", "seconds", "peak MB")

    def measure(size: object, *arguments: object) -> None:
        run = timed(*HYBRID, *arguments)
        print_row(" ".join(map(str, arguments)), size, run.seconds, run.peak_mb)

    for size in (100, 2000):
        write_records(records[:size], Path("gold.json"))
        measure(size, "predict", "gold.json", "--no-cache", "-o", "given.json")
        measure(size, "predict", "gold.json", "--no-cache", "--explain", "-o", "explained.json")
        measure(size, "predict", "gold.json", "--no-cache", "--preset", "best", "-o", "best.json")
        measure(size, "evaluate", "gold.json", "given.json")
        measure(size, "report", "gold.json", "--no-cache", "-o", "report.html")
        measure(size, "build-index", "gold.json", "--no-cache", "--workspace", f"indexed-{size}")
        measure(size, "calibrate", "gold.json", "--no-cache", "--workspace", f"calibrated-{size}")
    for size in (1, 10, 200):  # The first run also converts the model.
        write_texts(Path("texts.jsonl"), (record.text for record in records[:size]))
        measure(size, "translate", "texts.jsonl", *TRANSLATION, "--no-cache", "-o", "translated.json")
    measure("starter", "build-index", "--workspace", "starter")
    measure("starter", "train-lora", "--lang", "bg", "--workspace", "starter")

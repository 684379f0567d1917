"""Kills each command that writes at random moments, and fills the disk under it.

After each fault, what the command writes must be wholly old or wholly new, and running it again must finish the job.
"""

import argparse
import json
import os
import random
import shutil
import signal
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hybrid.cli.main import BAD_INPUT, run
from hybrid.hub import MINILM, fetch_model
from hybrid.storage.artefact import load_artefact
from hybrid.storage.cache import cache_folder
from recipes.command import ROOT

TICKETS = ROOT / "examples" / "tickets"
TASK = ["--task", str(TICKETS / "tickets.toml")]
TRAIN, TEST = str(TICKETS / "train.jsonl"), str(TICKETS / "test.jsonl")
LARGEST_SMALL_DISK = 2 << 30


@dataclass(frozen=True)
class Job:
    """`before` makes the old state and `after` the new one, in `target`: an artefact of `kind`, or a file."""

    before: list[str]
    after: list[str]
    target: str
    kind: str | None = None

    def state(self) -> Any:
        if self.kind is None:
            return Path(self.target).read_bytes()
        stored = load_artefact(Path(self.target), self.kind)
        return stored.settings, stored.checksums


def jobs(base: Path) -> list[Job]:
    train = ["train-lora", TRAIN, *TASK, "--base", str(base), "--rate", "0.01", "--patience", "9", "--validation", TEST]
    starter, memes = str(ROOT / "hybrid/starter/memes.jsonl"), str(ROOT / "examples/memes.json")
    translate = ["translate", "../few.json", "--from", "en", "--translator", "google-t5/t5-small", "-o", "out.json"]
    return [
        Job(["build-index", TEST, *TASK], ["build-index", TRAIN, *TASK], "indexes/tickets", "index"),
        Job([*train, "--epochs", "2"], [*train, "--epochs", "6"], "adapters/tickets/all", "adapter"),
        Job(
            ["calibrate", starter, "--lang", "bg"],
            ["calibrate", "../bg.jsonl", "--lang", "bg"],
            "calibrations/memes/bg",
            "calibration",
        ),
        Job([*translate, "--to", "fr"], [*translate, "--to", "de"], "out.json"),
        Job(["predict", memes, "-o", "out.json"], ["predict", TEST, "-o", "out.json"], "out.json"),
    ]


def forked(action: Any, kill_after: float | None = None) -> tuple[int, str]:
    """Forking spares each run the imports, so the kills land in the work. Gives the status and stderr."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        os.dup2(writer, 2)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        try:
            os._exit(action() or 0)
        except BaseException as error:
            sys.excepthook(type(error), error, error.__traceback__)
            os._exit(1)
    os.close(writer)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    with os.fdopen(reader) as messages:
        printed = messages.read()
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), printed


def succeed(arguments: list[str]) -> None:
    status, printed = forked(lambda: run(arguments))
    assert status == 0, printed


def reset(folder: Path, to: Path | None = None) -> None:
    os.chdir(folder.parent)
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(to, folder) if to else folder.mkdir()
    os.chdir(folder)
    for path in cache_folder().glob("*.sqlite*"):
        path.unlink()


def torment(job: Job, disk: Path, kills: int, fills: int, generator: random.Random) -> Counter[str]:
    work, pristine, filler = disk / "work", disk / f"before-{job.after[0]}", disk / "filler"
    reset(pristine)
    succeed(job.before)
    old = job.state()
    reset(work, pristine)
    started = time.monotonic()
    succeed(job.after)
    seconds, new = time.monotonic() - started, job.state()
    assert new != old
    written = sum(path.stat().st_size for path in [*work.rglob("*"), *cache_folder().glob("*.sqlite*")])
    outcomes: Counter[str] = Counter()
    while outcomes["kills"] < kills or outcomes["full disks"] < fills:
        reset(work, pristine)
        if outcomes["kills"] < kills:
            status, _ = forked(lambda: run(job.after), generator.uniform(0, seconds))
            outcomes["kills"] += status == -signal.SIGKILL
        else:
            with filler.open("wb") as file:
                left = int(written * generator.random() ** 3)
                os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free - left)
            status, printed = forked(lambda: run(job.after))
            filler.unlink()
            assert status in (0, BAD_INPUT) and "Traceback" not in printed, printed
            assert status == BAD_INPUT or job.state() == new
            outcomes["full disks"] += 1
            outcomes["ended in an error line"] += status == BAD_INPUT
        assert job.state() in (old, new)
        outcomes["left old" if job.state() == old else "left new"] += 1
        succeed(job.after)
        assert job.state() == new
    return outcomes


def make_inputs(disk: Path) -> None:
    """A tiny random BERT with MiniLM's tokenizer, and two short files."""
    import transformers

    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.set_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=250_037, **sizes)).save_pretrained(disk / "base")
    shutil.copy(fetch_model(MINILM).folder / "sentencepiece.bpe.model", disk / "base")
    (disk / "few.json").write_text(json.dumps([json.loads(line) for line in Path(TEST).read_bytes().splitlines()[:6]]))
    (disk / "bg.jsonl").write_bytes(b"\n".join((ROOT / "hybrid/starter/memes.jsonl").read_bytes().splitlines()[:200]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("disk", type=Path, help="an empty, small file system of its own, which will be filled")
    parser.add_argument("--kills", type=int, default=20, help="per command")
    parser.add_argument("--fills", type=int, default=6, help="per command")
    parser.add_argument("--only", help="one command's name")
    arguments = parser.parse_args()
    if shutil.disk_usage(arguments.disk).total > LARGEST_SMALL_DISK:
        parser.error("this disk is too large to be meant for filling; use scripts/faults")
    os.environ["HYBRID_CACHE"] = str(arguments.disk / "cache")
    from hybrid.training import trainer

    trainer.CHECKPOINT_SECONDS = 0  # So that kills also land in checkpoints.
    assert forked(lambda: make_inputs(arguments.disk))[0] == 0
    for job in jobs(arguments.disk / "base"):
        if arguments.only in (None, job.after[0]):
            outcomes = torment(job, arguments.disk, arguments.kills, arguments.fills, random.Random(0))
            print(f"{job.after[0]}: {dict(outcomes)}", flush=True)


main()

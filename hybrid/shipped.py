"""What comes with the package: the default model and the starter set."""

import json
from pathlib import Path

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.ensemble import Partner
from hybrid.errors import InputError
from hybrid.records import Record
from hybrid.taxonomy import Task, load_task
from hybrid.taxonomy.loading import BUILT_IN

PRETRAINED = Path(__file__).with_name("pretrained")
STARTER = Path(__file__).with_name("starter")
PRESETS = ("fast", "best")
ENGLISH_ADAPTER = PRETRAINED / "english"


def is_built_in(task: Task) -> bool:
    """True also for a user's copy of a built-in task file that changes only its definitions."""
    return task.name in BUILT_IN and task.fingerprint == load_task(task.name).fingerprint


def adapter_folder(preset: str) -> Path:
    if preset not in PRESETS:
        raise InputError(f"--preset {preset}: the presets are {' and '.join(PRESETS)}")
    return PRETRAINED / preset


def partners(folder: Path, task: Task) -> list[Partner]:
    """The adapters whose scores are averaged with those of the one in `folder`. Only `best` has any."""
    if folder != adapter_folder("best"):
        return []
    fast = Partner(Adapter.load(adapter_folder("fast")))
    return [fast, Partner(Adapter.load(ENGLISH_ADAPTER), english_only=True)] if task.name == "memes" else [fast]


def index_folder(task: Task) -> Path:
    return PRETRAINED / f"{task.name}-index"


def embedder_folder() -> Path:
    return PRETRAINED / "embedder"


def starter_records(task: Task) -> list[Record]:
    rows = map(json.loads, (STARTER / f"{task.name}.jsonl").read_bytes().splitlines())
    return [Record(row["id"], row["text"], tuple(row["labels"]), row["lang"]) for row in rows]

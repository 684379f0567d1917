"""Finds a model's files: a local folder, or a Hugging Face repository at a revision."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from hybrid.errors import ModelError, first_line
from hybrid.progress import log

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
ROBERTA = "FacebookAI/roberta-base"
PINNED_REVISIONS = {
    ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    MINILM: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    XLM_ROBERTA: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}
REPOSITORY_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
SMALL_FILES = ["*.json", "*.txt", "*.model", "*.spm", "*.jinja"]
WEIGHT_SAMPLES = 256
OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*", "runs/*"]


@dataclass(frozen=True)
class BaseModel:
    """`name` is a repository or an absolute folder, and `revision` identifies its weights."""

    name: str
    revision: str
    folder: Path


def fetch_model(name: str, revision: str | None = None) -> BaseModel:
    """Download a model unless it is on disk already; then no request is made."""
    local = Path(name).expanduser()
    if local.is_dir():
        if not (local / "config.json").is_file():
            raise ModelError(f"{name}: not a model folder, as it has no config.json")
        return BaseModel(str(local.resolve()), _folder_revision(local), local.resolve())
    if not REPOSITORY_NAME.fullmatch(name) or (not revision and Path(name.split("/")[0]).is_dir()):
        raise ModelError(f"{name}: no such model folder. Give a folder, or a Hugging Face name such as {XLM_ROBERTA}")
    revision = revision or PINNED_REVISIONS.get(name)
    folder = _downloaded(name, revision) or _download(name, revision)
    return BaseModel(name, folder.name, folder)


def _folder_revision(folder: Path) -> str:
    """Hashes samples from all over the weights: quick for gigabytes, and the same after the folder is copied."""
    digest = hashlib.sha256((folder / "config.json").read_bytes())
    for path in sorted([*folder.glob("*.safetensors"), *folder.glob("*.bin")]):
        with path.open("rb") as weights:
            for number in range(WEIGHT_SAMPLES):
                weights.seek(path.stat().st_size * number // WEIGHT_SAMPLES)
                digest.update(weights.read(4096))
    return digest.hexdigest()[:40]


def _has_weights(folder: Path) -> bool:
    if (folder / "model.safetensors").exists() or (folder / "pytorch_model.bin").exists():
        return True
    shards = [*folder.glob("model-*-of-*.safetensors"), *folder.glob("pytorch_model-*-of-*.bin")]
    return bool(shards) and len(shards) == int(shards[0].stem.rsplit("-", 1)[1])


def _downloaded(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import constants

    repository = Path(constants.HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
    main = repository / "refs" / "main"
    commit = revision or (main.read_text().strip() if main.exists() else None)
    folder = repository / "snapshots" / str(commit)
    return folder if (folder / "config.json").exists() and _has_weights(folder) else None


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import constants, snapshot_download

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    constants.HF_HUB_DISABLE_TELEMETRY = True
    log.info("Downloading %s from Hugging Face; this happens once.", name)
    try:
        # Weights come last, so that their presence means that the download is whole.
        for patterns in (SMALL_FILES, ["model*.safetensors"], ["pytorch_model*.bin"]):
            folder = Path(
                snapshot_download(name, revision=revision, allow_patterns=patterns, ignore_patterns=OTHER_RUNTIMES)
            )
            if _has_weights(folder):
                return folder
    except Exception as error:  # The client raises its own, the system's and its HTTP library's types.
        reason = first_line(error)
        raise ModelError(f"{name}: cannot be downloaded from Hugging Face, which first use needs: {reason}") from error
    raise ModelError(f"{name}: the repository holds no weights that transformers can load")

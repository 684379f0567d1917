import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from hybrid import shipped
from hybrid.encoder import compiled
from hybrid.encoder.adapter import Adapter, Head
from hybrid.encoder.backbone import add_lora, load_backbone
from hybrid.encoder.encoder import Encoder
from hybrid.encoder.scoring import pool_windows
from hybrid.errors import ArtefactError
from hybrid.hardware import available_cpus
from hybrid.hub import fetch_model
from hybrid.storage.cache import cache_folder
from hybrid.taxonomy import load_task
from hybrid.text.tokens import load_tokenizer
from hybrid.training.classifier import Classifier
from hybrid.training.examples import Example, tokenize
from hybrid.training.settings import TrainingSettings

MEMES = load_task("memes")
TEXTS = ["my invoice is wrong", "please help", "the app crashes when i log in " * 12]
MBART_SIZES = {"encoder_ffn_dim": 64, "decoder_ffn_dim": 64, "decoder_layers": 1, "decoder_attention_heads": 2}


def random_adapter(folder):
    """A non-zero adapter, with the scores that the unmerged training model gives."""
    base = fetch_model(str(folder))
    backbone = load_backbone(base, torch.device("cpu"), torch.float32)
    add_lora(backbone, 4)
    model = Classifier(backbone, [MEMES], bf16=False)
    weights = {name: value.data.normal_(std=0.1).numpy() for name, value in model.stored_parameters().items()}
    batch = tokenize([Example(text, {}) for text in TEXTS], load_tokenizer(folder), TrainingSettings(window=32))
    heads = {"memes": Head(list(MEMES.nodes), MEMES.fingerprint)}
    return Adapter(base.name, base.revision, 32, "newline", heads, weights), model.scores(batch)["memes"]


@pytest.mark.parametrize(
    ("model_type", "sizes", "is_compiled"),
    [
        ("bert", {}, True),
        ("roberta", {}, True),
        ("xlm-roberta", {}, True),
        ("camembert", {}, True),
        ("distilbert", {"hidden_dim": 128}, True),
        ("mbart", MBART_SIZES, False),
        ("deberta-v2", {}, False),
        ("llama", {}, False),
        ("gpt2", {}, False),
    ],
)
def test_every_runtime_agrees_with_the_model_that_was_trained(
    make_tiny_base, monkeypatch, model_type, sizes, is_compiled
):
    adapter, trained = random_adapter(make_tiny_base(model_type, **sizes))
    adapter.save(Path("adapter"))
    default = Encoder(Adapter.load(Path("adapter")), MEMES, Path())
    assert default.is_compiled == is_compiled
    assert default.scores(TEXTS) == pytest.approx(trained, abs=0.01)
    monkeypatch.setenv("HYBRID_RUNTIME", "torch")
    assert Encoder(adapter, MEMES, Path()).scores(TEXTS) == pytest.approx(trained, abs=1e-5)


@pytest.mark.parametrize(("limit", "tolerance"), [(127, 0.002), (63, 0.0025)])
def test_the_shipped_model_in_int8_stays_close_to_float(monkeypatch, limit, tolerance):
    texts = [record.text for record in shipped.starter_records(MEMES)[:40]]
    adapter = Adapter.load(shipped.adapter_folder("fast"))
    monkeypatch.setattr(compiled, "weight_limit", lambda real=compiled.weight_limit(): min(limit, real))  # noqa: B008
    quantised = Encoder(adapter, MEMES, Path(), cache=False).scores(texts)
    monkeypatch.setenv("HYBRID_RUNTIME", "torch")
    assert np.abs(quantised - Encoder(adapter, MEMES, Path()).scores(texts)).mean() < tolerance


def test_a_half_precision_checkpoint_loads_as_float(make_tiny_base):
    backbone = load_backbone(fetch_model(str(make_tiny_base(dtype="float16"))), torch.device("cpu"), torch.float32)
    assert {parameter.dtype for parameter in backbone.parameters()} == {torch.float32}


def test_each_setting_that_changes_scores_misses_the_cache(tiny_base):
    adapter, _ = random_adapter(tiny_base)
    weights = {**adapter.weights, "nodes.memes.bias": adapter.weights["nodes.memes.bias"] + 1}
    changes = [{}, {"weights": weights}, {"window": 16}, {"line_breaks": "raw"}]
    texts = ["my invoice\\nis wrong " * 9]
    assert len({Encoder(replace(adapter, **change), MEMES, Path()).scores(texts).tobytes() for change in changes}) == 4


def test_a_base_folder_with_other_weights_is_refused(make_tiny_base, tiny_base):
    shutil.copytree(tiny_base, "base")
    adapter, _ = random_adapter(Path("base"))
    shutil.copy(make_tiny_base(initializer_range=0.5) / "model.safetensors", "base")
    with pytest.raises(ArtefactError, match="no longer the weights"):
        Encoder(adapter, MEMES, Path())


def test_a_damaged_compiled_model_is_rebuilt(tiny_base, tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_CACHE", str(tmp_path))
    adapter, _ = random_adapter(tiny_base)
    before = Encoder(adapter, MEMES, Path(), cache=False).scores(TEXTS)
    (graph,) = cache_folder().glob("compiled/*/*.onnx")
    graph.write_bytes(graph.read_bytes()[:100])
    assert (Encoder(adapter, MEMES, Path(), cache=False).scores(TEXTS) == before).all()
    assert graph.stat().st_size > 100


def test_pooling_ignores_length_but_keeps_one_clear_window():
    assert pool_windows(np.full((50, 1), -2.0)) == pytest.approx([-2])
    assert pool_windows(np.array([[-5.0]] * 9 + [[3.0]]))[0] > 0


def test_telemetry_is_off_before_the_runtime_is_imported():
    program = """
import os, sys
seen = []
sys.addaudithook(lambda event, args: event == "import" and args[0] == "onnxruntime" and seen.append(os.getenv("ORT_DISABLE_TELEMETRY")))
from hybrid import Detector
Detector.load().predict(["text"])
assert seen and set(seen) == {"1"}, seen
"""  # noqa: E501
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.run([sys.executable, "-c", program], env=environment).returncode == 0


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="Linux only")
@pytest.mark.parametrize(
    ("files", "affinity", "cpus"),
    [
        ({"cpu.max": "150000 100000"}, 64, 2),
        ({"cpu.max": "max 100000"}, 3, 3),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 64, 1),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 1, 1),
    ],
)
def test_threads_follow_a_containers_limits(tmp_path, monkeypatch, files, affinity, cpus):
    monkeypatch.delenv("HYBRID_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(affinity))
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert available_cpus(tmp_path) == cpus


@pytest.mark.parametrize("cpus", [1, 2, 7])
def test_packing_keeps_every_window_and_gives_every_core_a_run(monkeypatch, cpus):
    monkeypatch.setenv("HYBRID_THREADS", str(cpus))
    generator = np.random.default_rng(0)
    for count in range(1, 70):
        packs = compiled._packs(generator.integers(1, generator.choice([4, 256]), count).tolist())
        assert sorted(position for pack in packs for position in pack) == list(range(count))
        assert all(1 <= len(pack) <= compiled.SLOTS for pack in packs)
        assert len(packs) >= min(cpus, count)

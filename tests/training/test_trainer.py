import os
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder
from hybrid.errors import ModelError
from hybrid.hub import fetch_model
from hybrid.records import Record, Span
from hybrid.text.tokens import load_tokenizer
from hybrid.training import trainer as training
from hybrid.training.checkpoint import Checkpoint
from hybrid.training.examples import examples_of, tokenize
from hybrid.training.settings import TrainingSettings
from hybrid.training.thresholds import tuned_f1
from hybrid.training.trainer import Trainer

QUICK = TrainingSettings(epochs=4, patience=4, rate=1e-2, rank=8)


@pytest.fixture
def fit(tiny_base, tickets, ticket_records):
    def run(settings=QUICK, validation=ticket_records, base=tiny_base):
        trainer = Trainer([tickets], fetch_model(str(base)), settings)
        examples = examples_of(ticket_records, tickets, flat=settings.flat)
        return trainer.fit(examples, examples_of(validation, tickets), Path("checkpoint"))

    return run


@pytest.mark.parametrize(
    ("model_type", "change"),
    [
        ("bert", {}),
        ("bert", {"full": True, "rate": 3e-3}),
        ("bert", {"flat": True, "epochs": 8, "patience": 8}),
        ("llama", {}),
    ],
)
def test_what_was_learned_survives_saving(fit, make_tiny_base, tickets, ticket_records, model_type, change):
    fit(replace(QUICK, **change), base=make_tiny_base(model_type)).save(Path("adapter"))
    torch.manual_seed(99)
    adapter = Adapter.load(Path("adapter"))
    scores = Encoder(adapter, tickets, Path()).scores([record.text for record in ticket_records])
    f1 = tuned_f1(tickets, tickets.matrix([record.labels for record in ticket_records]), scores)
    assert f1 > 0.55
    assert f1 == pytest.approx(adapter.heads["tickets"].tuning.f1, abs=0.03)


def test_an_interrupted_run_resumes_to_the_same_weights(fit, monkeypatch):
    whole = fit()
    real_save, saved_steps = Checkpoint.save, []

    def save_and_interrupt(checkpoint):
        saved_steps.append(checkpoint.position.step)
        if checkpoint.position.step == 40:
            real_save(checkpoint)
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(Checkpoint, "save", save_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        fit()
    assert fit().identity == whole.identity
    assert saved_steps == sorted(set(saved_steps))
    assert not Path("checkpoint").exists()


def test_another_seed_gives_another_adapter(fit):
    assert fit().identity != fit(replace(QUICK, seed=1)).identity


def test_training_stops_when_patience_runs_out(fit):
    history = fit(replace(QUICK, epochs=60, patience=1)).training["validation_f1"]
    assert len(history) < 60
    assert history[-1] <= history[-2] == max(history)


def test_a_run_no_better_than_a_constant_is_an_error(fit, ticket_records):
    same_text = [replace(record, text="hello") for record in ticket_records]
    with pytest.raises(ModelError, match="no better than one constant answer"):
        fit(replace(QUICK, epochs=1), same_text)


def test_every_layer_gets_a_gradient_after_an_evaluation_and_nan_stops_the_run(tiny_base, tickets, ticket_records):
    trainer = Trainer([tickets], fetch_model(str(tiny_base)), QUICK)
    examples = examples_of(ticket_records[:8], tickets)
    batch = tokenize(examples, trainer.tokenizer, QUICK)
    trainer.model.scores(batch)
    trainer.model(batch).backward()
    assert all(parameter.grad is not None for parameter in trainer.model.stored_parameters().values())
    trainer.model.node_heads[0].weight.data.fill_(np.nan)
    with pytest.raises(ModelError, match="diverged"):
        trainer.fit(examples, examples, Path("checkpoint"))


def test_marked_spans_land_on_their_tokens(tiny_base, tickets):
    text, tokenizer = "PLEASE\\n\\nREFUND MY ORDER", load_tokenizer(tiny_base)
    label = tickets.names(tickets.is_leaf)[0]
    record = Record(1, text, (label,), spans=(Span(text.index("REFUND"), text.index(" ORDER"), label),))
    (example,) = tokenize(examples_of([record], tickets), tokenizer, QUICK)
    first, last, _ = example.token_spans["tickets"][0][0]
    assert example.windows[0][first:last].tolist() == tokenizer.ids(["refund my"])[0].tolist()


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_train_one_adapter(tiny_base, examples):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    data = examples / "tickets/train.jsonl"
    command = [sys.executable, "-m", "hybrid", "train-lora", data, "--task", examples / "tickets/tickets.toml"]
    command += ["--base", tiny_base, "--rate", "0.01", "--epochs", "8", "--patience", "8"]
    shared = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "GLOO_SOCKET_IFNAME": "lo"}
    shared |= {"ACCELERATE_USE_CPU": "true", "HYBRID_THREADS": "1", "OMP_NUM_THREADS": "1"}
    workers = [subprocess.Popen(command, env=os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank}) for rank in "01"]
    assert [worker.wait(240) for worker in workers] == [0, 0]
    assert Adapter.load(Path("adapters/tickets/all")).training["processes"] == 2

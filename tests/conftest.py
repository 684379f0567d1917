import json
import os
import string
from itertools import cycle
from pathlib import Path

import pytest

from hybrid import Detector, shipped
from hybrid.taxonomy import load_task

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["HYBRID_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def empty_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def detector(private_cache, tmp_path_factory):
    return Detector.load(workspace=tmp_path_factory.mktemp("workspace"))


@pytest.fixture
def hybrid(capsys):
    """Runs a command, checks its exit status, and returns what it printed."""
    from hybrid.cli.main import run

    def command(*arguments, status=0):
        capsys.readouterr()
        ended = run([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert ended == status, printed.err
        return printed

    return command


@pytest.fixture(scope="session")
def make_tiny_base(tmp_path_factory):
    """Generates a small random model of any architecture, whose vocabulary is the example tickets' words."""

    def make(model_type="bert", dtype="float32", **sizes):
        import torch
        import transformers
        from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

        lines = (ROOT / "examples/tickets/train.jsonl").read_text("utf-8").splitlines()
        splitter = pre_tokenizers.BertPreTokenizer()
        words = {word for line in lines for word, _ in splitter.pre_tokenize_str(json.loads(line)["text"].lower())}
        pieces = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", *sorted(words | set(string.ascii_lowercase))]
        tokenizer = Tokenizer(models.WordPiece({piece: number for number, piece in enumerate(pieces)}))
        tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), splitter
        tokenizer.add_special_tokens(pieces[:4])
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
        sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 128} | sizes
        config = transformers.AutoConfig.for_model(model_type, vocab_size=len(pieces), pad_token_id=1, **sizes)
        folder = tmp_path_factory.mktemp(model_type)
        torch.manual_seed(0)
        model = transformers.AutoModel.from_config(config)
        # Words must stand out from positions for a few steps to teach it anything.
        model.get_input_embeddings().weight.data.mul_(10)
        model.to(getattr(torch, dtype)).save_pretrained(folder)
        tokenizer.save(str(folder / "tokenizer.json"))
        return folder

    return make


@pytest.fixture(scope="session")
def tiny_base(make_tiny_base):
    return make_tiny_base()


@pytest.fixture
def calibrated_bulgarian(hybrid, tmp_path):
    """The threshold of a community whose labels the model cannot foresee."""
    task, path = load_task("memes"), tmp_path / "hard.jsonl"
    texts = [record.text for record in shipped.starter_records(task) if record.lang == "bg"]
    rows = ({"text": text, "labels": [label]} for text, label in zip(texts, cycle(task.nodes)))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    hybrid("calibrate", str(path), "--lang", "bg")
    return Detector.load().thresholds["bg"]

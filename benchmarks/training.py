"""Training speed against the stock Trainer with peft, on the same base, rank and texts."""

import time
from pathlib import Path
from typing import Any

from benchmarks.workloads import print_row
from hybrid.hub import MINILM, fetch_model
from hybrid.records import Record
from hybrid.text.cleaning import clean
from hybrid.text.tokens import framed, load_tokenizer
from hybrid.training.examples import examples_of
from hybrid.training.settings import TrainingSettings
from recipes.corpora import MEMES, Corpora

TEXTS = 1200
VALIDATION_TEXTS = 100
SETTINGS = TrainingSettings(epochs=1, rate=8e-4)


def training(corpora: Corpora) -> None:
    from hybrid.training.trainer import Trainer

    records, base = corpora.memes("train")[:TEXTS], fetch_model(MINILM)
    tokenizer = load_tokenizer(base.folder)
    ids = [
        framed(tokenizer, row).tolist()[: SETTINGS.window] for row in tokenizer.ids([clean(r.text) for r in records])
    ]
    tokens = sum(map(len, ids))
    trainer = Trainer([MEMES], base, SETTINGS)
    started = time.perf_counter()
    trainer.fit(examples_of(records, MEMES), examples_of(records[:VALIDATION_TEXTS], MEMES), Path("checkpoint"))
    ours = tokens / (time.perf_counter() - started)
    print_row("trainer", "tokens a second", "hybrid's ratio")
    print_row("hybrid, validation included", ours, 1.0)
    tuned = {"bf16": True, "train_sampling_strategy": "group_by_length", "per_device_train_batch_size": 32}
    for name, options in (("stock defaults", {}), ("stock with bf16, length groups, batches of 32", tuned)):
        stock = tokens / _stock_seconds(records, ids, options)
        print_row(name, stock, ours / stock)


def _stock_seconds(records: list[Record], ids: list[list[int]], options: dict[str, Any]) -> float:
    import peft
    import transformers
    from accelerate.state import AcceleratorState

    AcceleratorState._reset_state(reset_partial_state=True)
    folder = fetch_model(MINILM).folder
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        folder, num_labels=len(MEMES.nodes), problem_type="multi_label_classification"
    )
    model = peft.get_peft_model(
        model, peft.LoraConfig(task_type="SEQ_CLS", r=SETTINGS.rank, target_modules="all-linear")
    )
    targets = MEMES.matrix([record.labels for record in records]).astype(float).tolist()
    arguments = transformers.TrainingArguments(
        "stock", num_train_epochs=1, save_strategy="no", report_to=[], use_cpu=True, disable_tqdm=True, **options
    )
    trainer = transformers.Trainer(
        model,
        arguments,
        train_dataset=[{"input_ids": row, "labels": target} for row, target in zip(ids, targets, strict=True)],
        processing_class=transformers.AutoTokenizer.from_pretrained(folder),
    )
    return float(trainer.train().metrics["train_runtime"])

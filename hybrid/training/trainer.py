"""The training loop: length-sorted batches, early stopping, checkpoints and several devices."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator

from hybrid.encoder.adapter import Adapter, Head
from hybrid.encoder.backbone import add_lora, assign, has_fast_bf16, load_backbone, lora_rank
from hybrid.encoder.batching import length_batches
from hybrid.encoder.scoring import lift_ancestors
from hybrid.errors import InputError, ModelError
from hybrid.evaluation.metrics import constant_f1
from hybrid.hardware import available_cpus
from hybrid.hub import BaseModel
from hybrid.progress import log, progress
from hybrid.storage.artefact import fingerprint
from hybrid.taxonomy import Task
from hybrid.text.tokens import load_tokenizer
from hybrid.training.checkpoint import Checkpoint
from hybrid.training.classifier import Classifier
from hybrid.training.examples import Example, TokenizedExample, tokenize
from hybrid.training.settings import TrainingSettings
from hybrid.training.thresholds import fit_tuning, tuned_f1

WARM_UP_SHARE = 0.06
CHECKPOINT_SECONDS = 60
PLATEAU_MARGIN = 0.02
# A small set is cut into at least this many batches, or an epoch would teach it nothing.
FEWEST_STEPS_PER_EPOCH = 24


class Trainer:
    """Trains one adapter for one or several tasks. `start` is an adapter on the same base to go on from."""

    def __init__(
        self, tasks: Sequence[Task], base: BaseModel, settings: TrainingSettings, start: Adapter | None = None
    ) -> None:
        if start:
            settings = replace(settings, rank=lora_rank(start.weights) or settings.rank)
        self.tasks, self.base, self.start = tasks, base, start
        self.accelerator = Accelerator()
        torch.set_num_threads(available_cpus())
        torch.manual_seed(settings.seed)
        device = self.accelerator.device
        bf16 = has_fast_bf16(device)
        frozen_dtype = torch.bfloat16 if bf16 and not settings.full else torch.float32
        backbone = load_backbone(base, device, frozen_dtype, four_bit=not settings.full)
        if not settings.full:
            add_lora(backbone, settings.rank)
        # RoBERTa's positions start at 2.
        positions = getattr(backbone.config, "max_position_embeddings", settings.window + 2) - 2
        self.settings = replace(settings, window=min(settings.window, positions))
        self.model = Classifier(backbone, tasks, bf16=bf16)
        self.tokenizer = load_tokenizer(base.folder)

    def fit(self, examples: Sequence[Example], validation: Sequence[Example], checkpoint_folder: Path) -> Adapter:
        """The adapter at its best validation check, with thresholds for the encoder alone."""
        if not examples or not validation:
            raise InputError("training needs labelled texts both to learn from and to validate on")
        training, held_out = (tokenize(part, self.tokenizer, self.settings) for part in (examples, validation))
        parameters = self.model.stored_parameters()
        self.model.start_at_base_rates(training)
        if self.start:
            assign(
                {name: value for name, value in parameters.items() if name in self.start.weights}, self.start.weights
            )
        optimiser = torch.optim.AdamW(parameters.values(), betas=(0.9, 0.98), fused=self.model.device.type != "mps")
        checkpoint = Checkpoint(checkpoint_folder, self._run_id([*training, *held_out]), parameters, optimiser)
        checkpoint.resume()
        self._train(training, held_out, checkpoint)
        assign(parameters, checkpoint.best)
        self.accelerator.wait_for_everyone()
        if self.accelerator.is_main_process:
            checkpoint.remove()
        return self._adapter(training, held_out, checkpoint)

    def _train(
        self, training: list[TokenizedExample], held_out: list[TokenizedExample], checkpoint: Checkpoint
    ) -> None:
        settings, position, optimiser = self.settings, checkpoint.position, checkpoint.optimiser
        steps = self._steps(training)
        mean_batch = np.mean([len(batch) for batch in steps])
        checks = set(np.linspace(0, len(steps), settings.epochs * settings.checks_per_epoch + 1).astype(int)[1:])
        model = self.accelerator.prepare(self.model)
        saved_at = time.monotonic()
        for batch in progress(steps[position.step :], "Training", total=len(steps), unit="step", initial=position.step):
            if position.checks_without_gain >= settings.patience:
                break
            self.model.train(settings.full)  # Dropout costs LoRA time and gains it nothing.
            done = (position.step + 0.5) / len(steps)
            optimiser.param_groups[0]["lr"] = settings.peak_rate * min(
                done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE)
            )
            # A fixed divisor gives a long text in a small batch the same say as a short one in a large batch.
            loss = model([training[row] for row in batch]) / mean_batch
            if not torch.isfinite(loss):
                raise ModelError(f"training diverged at step {position.step}; try a lower --rate")
            self.accelerator.backward(loss)
            torch.nn.utils.clip_grad_norm_(checkpoint.parameters.values(), 5.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            position.step += 1
            if position.step in checks:
                self._check(held_out, checkpoint, len(steps))
            if self.accelerator.is_main_process and time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                checkpoint.save()
                saved_at = time.monotonic()

    def _steps(self, training: list[TokenizedExample]) -> list[list[int]]:
        """This process's batches for every epoch, fixed by the seed."""
        shapes = [example.shape for example in training]
        tokens = sum(windows * length for windows, length in shapes)
        max_tokens = min(self.settings.batch_tokens, tokens // FEWEST_STEPS_PER_EPOCH)
        generator = np.random.default_rng(self.settings.seed)
        steps = []
        for _ in range(self.settings.epochs):
            batches = length_batches(generator.permutation(len(training)).tolist(), shapes, max_tokens)
            steps += [batches[number] for number in generator.permutation(len(batches))]
        processes = self.accelerator.num_processes
        return steps[self.accelerator.process_index :: processes][: len(steps) // processes]

    def _check(self, held_out: list[TokenizedExample], checkpoint: Checkpoint, total_steps: int) -> None:
        position = checkpoint.position
        scored = {task: self._gold_and_scores(task, held_out) for task in self.tasks}
        by_task = {task.name: tuned_f1(task, gold, scores) for task, (gold, scores) in scored.items()}
        constant = np.mean([constant_f1(task, gold) for task, (gold, _) in scored.items()])
        # Averaged over the processes, so that all of them stop at the same step.
        mean = torch.tensor(np.mean(list(by_task.values()), dtype=np.float32), device=self.model.device)
        f1 = round(float(self.accelerator.reduce(mean, "mean")), 4)
        position.history.append(f1)
        # A small set can sit at the constant answer for several epochs before it learns; that is no time to stop.
        position.checks_without_gain += bool(position.best_f1 > constant + PLATEAU_MARGIN)
        if f1 > position.best_f1:
            position.best_f1, position.best_step, position.checks_without_gain = f1, position.step, 0
            checkpoint.keep_as_best()
        summary = ", ".join(f"{name} {value:.3f}" for name, value in by_task.items())
        log.info("Step %d of %d, validation F1: %s", position.step, total_steps, summary)

    def _gold_and_scores(self, task: Task, held_out: list[TokenizedExample]) -> tuple[np.ndarray, np.ndarray]:
        self.model.eval()
        own = [example for example in held_out if task.name in example.targets]
        scores = np.zeros((len(own), len(task.nodes)), np.float32)
        for batch in length_batches(range(len(own)), [example.shape for example in own], self.settings.batch_tokens):
            scores[batch] = self.model.scores([own[row] for row in batch])[task.name]
        gold = np.array([example.targets[task.name].scores > 0.5 for example in own])
        return gold, lift_ancestors(task, scores) if self.settings.flat else scores

    def _adapter(
        self, training: list[TokenizedExample], held_out: list[TokenizedExample], checkpoint: Checkpoint
    ) -> Adapter:
        heads = {}
        for task in self.tasks:
            gold, scores = self._gold_and_scores(task, held_out)
            tuning = fit_tuning(task, gold, scores)
            constant = constant_f1(task, gold)
            if (tuning.f1 or 0) <= round(constant, 4):
                raise ModelError(
                    f"training ended at a validation F1 of {tuning.f1:.3f}, no better than one constant answer "
                    f"({constant:.3f}), so no adapter was saved. Try more texts, more --epochs or another --rate"
                )
            marked = {
                task.nodes[column]
                for example in training
                for spans in example.token_spans.get(task.name, ())
                for _, _, column in spans
            }
            if self.start and task.name in self.start.heads:
                marked |= set(self.start.heads[task.name].span_nodes)
            heads[task.name] = Head(list(task.nodes), task.fingerprint, tuning, sorted(marked), self.settings.flat)
        return Adapter(
            self.base.name,
            self.base.revision,
            self.settings.window,
            self.settings.line_breaks,
            heads,
            {name: value.numpy() for name, value in checkpoint.best.items()},
            research_only=bool(self.start and self.start.research_only),
            training={
                **asdict(self.settings),
                "examples": len(training),
                "processes": self.accelerator.num_processes,
                "tokens_per_epoch": sum(len(window) for example in training for window in example.windows),
                "best_step": checkpoint.position.best_step,
                "validation_f1": checkpoint.position.history,
            },
        )

    def _run_id(self, examples: list[TokenizedExample]) -> str:
        data = hashlib.sha256()
        for example in examples:
            for array in (*example.windows, *(target.scores for target in example.targets.values())):
                data.update(array.tobytes())
        return fingerprint(
            asdict(self.settings),
            self.base.revision,
            self.start and self.start.identity,
            [task.fingerprint for task in self.tasks],
            self.accelerator.num_processes,
            data.hexdigest(),
        )

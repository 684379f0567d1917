"""A backbone with a sigmoid per node and per token, for one or several tasks."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from hybrid.encoder.backbone import adapted_parameters, hidden_states
from hybrid.taxonomy import Task
from hybrid.training.examples import TokenizedExample

SPAN_LOSS_WEIGHT = 1.0
# Highlighting asks where a label is, given that it is there, so absent labels count for less.
ABSENT_SPAN_WEIGHT = 0.2


class Classifier(torch.nn.Module):
    def __init__(self, backbone: Any, tasks: Sequence[Task], *, bf16: bool) -> None:
        super().__init__()
        self.backbone = backbone
        self.task_names = [task.name for task in tasks]
        self.bf16 = bf16
        self.device = next(backbone.parameters()).device
        # The heads sit outside the backbone, so they are never quantised and always saved.
        self.node_heads, self.span_heads = (
            torch.nn.ModuleList(
                torch.nn.Linear(backbone.config.hidden_size, len(task.nodes), device=self.device) for task in tasks
            )
            for _ in range(2)
        )

    def stored_parameters(self) -> dict[str, torch.Tensor]:
        parameters = adapted_parameters(self.backbone)
        for kind, heads in (("nodes", self.node_heads), ("spans", self.span_heads)):
            for name, head in zip(self.task_names, heads, strict=True):
                parameters |= {f"{kind}.{name}.weight": head.weight, f"{kind}.{name}.bias": head.bias}
        return parameters

    def start_at_base_rates(self, examples: Sequence[TokenizedExample]) -> None:
        """Spares the first steps from learning how rare each label is, which can collapse the encoder."""
        for name, node_head, span_head in zip(self.task_names, self.node_heads, self.span_heads, strict=True):
            rates = np.mean([example.targets[name].scores for example in examples if name in example.targets], axis=0)
            bias = torch.logit(torch.from_numpy(rates), eps=2e-3)
            for head, shift in ((node_head, 0), (span_head, -1)):
                head.weight.data.mul_(0.3)
                head.bias.data.copy_(bias + shift)

    def forward(self, batch: Sequence[TokenizedExample]) -> torch.Tensor:
        """The loss, summed over the batch."""
        tokens, mask = self._tokens(batch)
        loss = tokens.new_zeros(())
        for name, logits, span_head in zip(
            self.task_names, self._node_logits(batch, tokens, mask), self.span_heads, strict=True
        ):
            scores, weights = np.zeros((2, *logits.shape), np.float32)
            for row, example in enumerate(batch):
                if target := example.targets.get(name):
                    scores[row], weights[row] = target.scores, target.weights
            loss = loss + self._cross_entropy(logits, scores, weights)
            loss = loss + SPAN_LOSS_WEIGHT * self._span_loss(batch, name, span_head(tokens))
        return loss

    @torch.no_grad()
    def scores(self, batch: Sequence[TokenizedExample]) -> dict[str, np.ndarray]:
        logits = self._node_logits(batch, *self._tokens(batch))
        return {name: values.sigmoid().cpu().numpy() for name, values in zip(self.task_names, logits, strict=True)}

    def _tokens(self, batch: Sequence[TokenizedExample]) -> tuple[torch.Tensor, torch.Tensor]:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
            tokens, mask = hidden_states(self.backbone, [window for example in batch for window in example.windows])
        return tokens.float(), mask

    def _node_logits(
        self, batch: Sequence[TokenizedExample], tokens: torch.Tensor, mask: torch.Tensor
    ) -> list[torch.Tensor]:
        means = (tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        counts = [len(example.windows) for example in batch]
        if max(counts) == 1:
            return [head(means) for head in self.node_heads]
        # The differentiable twin of `hybrid.encoder.scoring.pool_windows`.
        return [
            torch.stack([part.logsumexp(0) - math.log(len(part)) for part in head(means).split(counts)])
            for head in self.node_heads
        ]

    def _span_loss(self, batch: Sequence[TokenizedExample], name: str, logits: torch.Tensor) -> torch.Tensor:
        marked, weights = np.zeros((2, *logits.shape), np.float32)
        row = 0
        for example in batch:
            for offset, spans in enumerate(example.token_spans.get(name, ())):
                length = len(example.windows[offset])
                importance = np.full(logits.shape[-1], ABSENT_SPAN_WEIGHT)
                for first, last, column in spans:
                    marked[row + offset, first:last, column] = 1
                    importance[column] = 1
                weights[row + offset, :length] = importance * (example.targets[name].weights > 0) / length
            row += len(example.windows)
        return self._cross_entropy(logits, marked, weights)

    def _cross_entropy(self, logits: torch.Tensor, targets: np.ndarray, weights: np.ndarray) -> torch.Tensor:
        wanted, weight = (torch.from_numpy(array).to(self.device) for array in (targets, weights))
        return binary_cross_entropy_with_logits(logits, wanted, weight, reduction="sum")

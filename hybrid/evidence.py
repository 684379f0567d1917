"""Adds the evidence to a result: scores, paths, neighbours, and spans of the text as given."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from hybrid.encoder.encoder import TokenEvidence
from hybrid.records import Neighbour, Result, Span
from hybrid.taxonomy import Task
from hybrid.text.cleaning import blank_escaped_breaks
from hybrid.text.sentences import sentence_spans

# A word or sentence is marked when it reaches this share of the strongest one's evidence.
WORD_SHARE = 0.5
PASSAGE_SHARE = 0.7
# Scripts written without spaces are marked character by character.
WORD = regex.compile(
    r"(?V1)[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+(?:['’-]\w+)*|\p{So}"
)


def explained(
    task: Task, result: Result, scores: np.ndarray, neighbours: list[Neighbour] | None, tokens: TokenEvidence | None
) -> Result:
    by_node = dict(zip(task.nodes, scores.astype(np.float64).round(4).tolist(), strict=True))
    paths = {label: [[(node, by_node[node]) for node in path] for path in task.paths(label)] for label in result.labels}
    spans = find_spans(task, result.record.text, result.labels, tokens) if tokens and result.labels else []
    return replace(result, scores=by_node, paths=paths, neighbours=neighbours or [], spans=spans)


def find_spans(
    task: Task,
    text: str,
    labels: Sequence[str],
    evidence: TokenEvidence,
    word_share: float = WORD_SHARE,
    passage_share: float = PASSAGE_SHARE,
) -> list[Span]:
    text = blank_escaped_breaks(text)
    words = np.array([word.span() for word in WORD.finditer(text)]).reshape(-1, 2)
    if not len(words) or not len(evidence.offsets):
        return []
    sentences = np.array(sentence_spans(text)).reshape(-1, 2)
    spans = []
    for label in labels:
        units, share = (words, word_share) if task.labels[label].word_level else (sentences, passage_share)
        strengths = _mean_within(units, evidence.offsets, evidence.strengths[:, task.column[label]])
        spans += [Span(start, end, label) for start, end in _joined(text, units[strengths >= share * strengths.max()])]
    return sorted(spans, key=lambda span: (span.start, span.end))


def _mean_within(units: np.ndarray, tokens: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    first = np.searchsorted(tokens[:, 1], units[:, 0], "right")
    last = np.maximum(np.searchsorted(tokens[:, 0], units[:, 1]), first)
    totals = np.concatenate([[0], np.cumsum(strengths, dtype=np.float64)])
    return np.asarray((totals[last] - totals[first]) / np.maximum(last - first, 1))


def _joined(text: str, units: np.ndarray) -> list[list[int]]:
    """Units with nothing but white space between them become one."""
    joined: list[list[int]] = []
    for start, end in units.tolist():
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1][1] = end
        else:
            joined.append([start, end])
    return joined

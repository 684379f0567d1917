"""Scores the highlights against marked spans, beside marking whole sentences."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from hybrid import Record, Span, shipped
from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder, TokenEvidence
from hybrid.evidence import find_spans
from hybrid.taxonomy import Task
from hybrid.text.sentences import sentence_spans
from recipes.command import corpus_parser
from recipes.corpora import MEMES, NEWS

Marker = Callable[[Task, str, str, TokenEvidence], list[Span]]


def strongest_sentence(task: Task, text: str, label: str, evidence: TokenEvidence) -> list[Span]:
    strongest = evidence.offsets[evidence.strengths[:, task.column[label]].argmax(), 1] - 1
    return [Span(start, end, label) for start, end in sentence_spans(text) if start <= strongest < end]


MARKERS: dict[str, Marker] = {
    "hybrid": lambda task, text, label, evidence: find_spans(task, text, [label], evidence),
    "every sentence": lambda _, text, label, __: [Span(start, end, label) for start, end in sentence_spans(text)],
    "the sentence with the strongest word": strongest_sentence,
}


def overlaps(task: Task, records: Sequence[Record], evidence: list[TokenEvidence], mark: Marker) -> np.ndarray:
    """Per gold label of each text: the F1 of the marked characters, and whether the technique is word-level."""
    rows = []
    for record, own in zip(records, evidence, strict=True):
        for label in sorted({span.label for span in record.spans or ()}):
            wanted, given = (
                {at for span in spans if span.label == label for at in range(span.start, span.end)}
                for spans in (record.spans or (), mark(task, record.text, label, own))
            )
            rows.append((2 * len(wanted & given) / max(len(wanted) + len(given), 1), task.labels[label].word_level))
    return np.array(rows)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--preset", default="fast")
    arguments = parser.parse_args()
    adapter = Adapter.load(shipped.adapter_folder(arguments.preset))
    for task, records in ((MEMES, arguments.corpora.memes_2021("test")), (NEWS, arguments.corpora.news("dev"))):
        marked = [record for record in records if record.spans]
        evidence = Encoder(adapter, task, Path()).scores_with_evidence([record.text for record in marked])[1]
        for name, mark in MARKERS.items():
            f1, is_word = overlaps(task, marked, evidence, mark).T
            words, passages = 100 * f1[is_word > 0].mean(), 100 * f1[is_word == 0].mean()
            error = 196 * f1.std() / len(f1) ** 0.5
            print(
                f"{task.name}, {name}: {100 * f1.mean():.1f} ± {error:.1f}; words {words:.1f}, passages {passages:.1f}"
            )


if __name__ == "__main__":
    main()

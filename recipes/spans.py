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

SHARES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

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


def marker_at(share: float) -> Marker:
    return lambda task, text, label, evidence: find_spans(task, text, [label], evidence, share, share)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--choose", action="store_true", help="try the shares of hybrid/evidence.py on validation")
    arguments = parser.parse_args()
    adapter, corpora = Adapter.load(shipped.adapter_folder(arguments.preset)), arguments.corpora
    markers, memes_split, news_split = MARKERS, "test", "dev"
    if arguments.choose:
        markers = MARKERS | {f"share {share}": marker_at(share) for share in SHARES}
        memes_split, news_split = "dev", "validation"
    for task, records in ((MEMES, corpora.memes_2021(memes_split)), (NEWS, corpora.news(news_split))):
        marked = [record for record in records if record.spans]
        evidence = Encoder(adapter, task, Path()).scores_with_evidence([record.text for record in marked])[1]
        for name, mark in markers.items():
            f1, is_word = overlaps(task, marked, evidence, mark).T
            words, passages = 100 * f1[is_word > 0].mean(), 100 * f1[is_word == 0].mean()
            error = 196 * f1.std() / len(f1) ** 0.5
            print(
                f"{task.name}, {name}: {100 * f1.mean():.1f} ± {error:.1f}; words {words:.1f}, passages {passages:.1f}"
            )


if __name__ == "__main__":
    main()

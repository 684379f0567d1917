"""Measures the shipped model for docs/accuracy.md. Nothing is chosen here."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from hybrid import Detector, Record
from hybrid.assembly import Assembly
from hybrid.calibration import fit_calibration
from hybrid.decoder import decode
from hybrid.evaluation.metrics import bootstrap_f1, calibration_error, constant_f1, score
from hybrid.fusion import Voter
from hybrid.storage.workspace import ALL_LANGUAGES
from hybrid.taxonomy import Task
from hybrid.training.thresholds import fit_threshold
from recipes.command import corpus_parser
from recipes.corpora import MEMES, NEWS, NEWS_FOLDERS, Corpora, joined, model_written
from recipes.shuffling import shuffled_f1

CALIBRATION_TEXTS = 50
DRAWS = 30


def gold_of(task: Task, records: Sequence[Record]) -> np.ndarray:
    return task.matrix([record.labels for record in records])


def report(name: str, detector: Detector, records: Sequence[Record]) -> float:
    task, scores = detector.task, detector.scores(records)
    gold, predicted = gold_of(task, records), decode(task, scores, detector.threshold)
    reached, (low, high) = score(task, gold, predicted), np.percentile(bootstrap_f1(task, gold, predicted), [2.5, 97.5])
    generator = np.random.default_rng(0)
    shuffled = shuffled_f1(task, gold, predicted, generator)
    gains = []
    for _ in range(DRAWS):
        local, rest = np.split(generator.permutation(len(gold)), [CALIBRATION_TEXTS])
        calibration = fit_calibration(task, gold[local], scores[local], detector.threshold)
        after = score(task, gold[rest], decode(task, calibration.shift(scores[rest]), calibration.threshold))
        gains.append(after.f1 - score(task, gold[rest], predicted[rest]).f1)
    print(
        f"{name} ({len(gold)}): F1 {100 * reached.f1:.1f} [{100 * low:.1f}, {100 * high:.1f}], "
        f"precision {100 * reached.precision:.1f}, recall {100 * reached.recall:.1f}, "
        f"constant {100 * constant_f1(task, gold):.1f}, shuffled {100 * shuffled:.1f}, "
        f"calibration error {calibration_error(task, gold, scores):.3f}, calibrate {100 * np.mean(gains):+.1f}",
        flush=True,
    )
    return reached.f1


def ablations(corpora: Corpora, detector: Detector, preset: str) -> None:
    """Each part alone, with its threshold fitted on validation."""
    assembly = Assembly(MEMES, detector.workspace, preset)
    scorer, stored = assembly.scorer(ALL_LANGUAGES), assembly.default_index
    assert scorer and scorer.encoder and stored and stored.alone.prior
    validation, dev = corpora.memes("validation"), corpora.memes("dev")
    held_out, texts = ([record.text for record in records] for records in (validation, dev))
    threshold = fit_threshold(MEMES, gold_of(MEMES, validation), scorer.encoder.scores(held_out))
    hits = stored.index.nearest(assembly.embedder.embed(texts))
    prior = Voter(stored.index, stored.alone.prior).fuse(np.tile(stored.index.base_rates, (len(dev), 1)), hits)
    fused, gold = detector.scores(dev), gold_of(MEMES, dev)
    whole = bootstrap_f1(MEMES, gold, decode(MEMES, fused, detector.threshold))
    flat_threshold = max(
        np.arange(0.1, 0.6, 0.02),
        key=lambda value: (
            score(MEMES, gold_of(MEMES, validation), (detector.scores(validation) >= value) & MEMES.is_leaf).f1
        ),
    )
    for name, predicted in {
        "encoder alone": decode(MEMES, scorer.encoder.scores(texts), threshold),
        "prior alone": decode(MEMES, prior, stored.alone.threshold),
        "flat threshold on every node": fused >= detector.threshold,
        "flat threshold on the leaves": (fused >= flat_threshold) & MEMES.is_leaf,
    }.items():
        change = 100 * np.percentile(bootstrap_f1(MEMES, gold, predicted) - whole, [2.5, 97.5])
        print(f"  {name}: {100 * score(MEMES, gold, predicted).f1:.1f}, change {change.round(1)}")


def precision_and_plain_text(preset: str, workspace: Path, task: Task, dev: Sequence[Record]) -> None:
    detector, plain = Detector.load(task, preset=preset, workspace=workspace), model_written("plain_check")
    whole = ["\n".join(record.text for record in plain if record.lang == lang) for lang in ("en", "bg", "mk", "ar")]
    for name, texts in {
        "plain texts": [record.text for record in plain],
        "the same, joined by 2 to 12": [text for seed in range(3) for text in joined(plain, seed)],
        "the same, all of a language joined": whole,
    }.items():
        unlabelled = np.mean([not result.labels for result in detector.predict(texts)])
        print(f"  {name}: {100 * unlabelled:.1f}% of {len(texts)} unlabelled")
    for wanted in (0.7, 0.8):
        if any(precision >= wanted for _, precision, _ in detector.tuning.curve):
            threshold = Detector.load(task, preset=preset, workspace=workspace, precision=wanted).threshold
            reached = score(task, gold_of(task, dev), decode(task, detector.scores(dev), threshold))
            print(f"  --precision {wanted}: precision {100 * reached.precision:.1f}, recall {100 * reached.recall:.1f}")


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--preset", default="fast")
    arguments = parser.parse_args()
    corpora, preset = arguments.corpora, arguments.preset
    with TemporaryDirectory() as empty:
        memes, news = (Detector.load(task, preset=preset, workspace=empty) for task in (MEMES, NEWS))
        report("memes, English dev", memes, corpora.memes("dev"))
        ablations(corpora, memes, preset)
        precision_and_plain_text(preset, Path(empty), MEMES, corpora.memes("dev"))
        for name, records in corpora.meme_stand_ins().items():
            report(f"memes, {name}", memes, records)
        mean = np.mean([report(f"news, {lang} dev", news, corpora.news("dev", [lang])) for lang in NEWS_FOLDERS])
        print(f"news, mean of six: {100 * mean:.1f}")
        precision_and_plain_text(preset, Path(empty), NEWS, corpora.news("dev"))
        report("news, ArAIEval", news, corpora.arabic("dev") + corpora.arabic("test"))
        report("news, Slavic", news, corpora.slavic(held_out=True))


main()

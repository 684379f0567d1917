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
from recipes.held_out import HeldOut, with_interval
from recipes.shuffling import shuffled_f1

CALIBRATION_TEXTS = 50
DRAWS = 30


def report(name: str, detector: Detector, records: Sequence[Record]) -> tuple[float, np.ndarray]:
    """Prints one line, and returns the F1 with its bootstrap draws."""
    task, scores = detector.task, detector.scores(records)
    gold, predicted = HeldOut(task, records).gold, decode(task, scores, detector.threshold)
    reached, draws = score(task, gold, predicted), bootstrap_f1(task, gold, predicted)
    generator = np.random.default_rng(0)
    shuffled = shuffled_f1(task, gold, predicted, generator)
    gains = []
    for _ in range(DRAWS):
        local, rest = np.split(generator.permutation(len(gold)), [CALIBRATION_TEXTS])
        calibration = fit_calibration(task, gold[local], scores[local], detector.threshold)
        after = score(task, gold[rest], calibration.decode(task, scores[rest]))
        gains.append(after.f1 - score(task, gold[rest], predicted[rest]).f1)
    print(
        f"{name} ({len(gold)}): F1 {with_interval(reached.f1, draws)}, "
        f"precision {100 * reached.precision:.1f}, recall {100 * reached.recall:.1f}, "
        f"constant {100 * constant_f1(task, gold):.1f}, shuffled {100 * shuffled:.1f}, "
        f"calibration error {calibration_error(task, gold, scores):.3f}, calibrate {100 * np.mean(gains):+.1f}",
        flush=True,
    )
    return reached.f1, draws


def ablations(corpora: Corpora, detector: Detector, preset: str) -> None:
    """Each part alone, with its threshold fitted on validation."""
    assembly = Assembly(MEMES, detector.workspace, preset)
    scorer, stored = assembly.scorer(ALL_LANGUAGES), assembly.default_index
    assert scorer and scorer.encoder and stored and stored.alone.prior
    validation, dev = (HeldOut(MEMES, corpora.memes(split)) for split in ("validation", "dev"))
    threshold = fit_threshold(MEMES, validation.gold, scorer.encoder.scores(validation.texts))
    hits = stored.index.nearest(assembly.embedder.embed(dev.texts))
    prior = Voter(stored.index, stored.alone.prior).fuse(np.tile(stored.index.base_rates, (len(dev.texts), 1)), hits)
    fused, fused_validation = detector.scores(dev.records), detector.scores(validation.records)
    whole = decode(MEMES, fused, detector.threshold)
    flat_threshold = max(
        np.arange(0.1, 0.6, 0.02),
        key=lambda value: score(MEMES, validation.gold, (fused_validation >= value) & MEMES.is_leaf).f1,
    )
    for name, predicted in {
        "encoder alone": decode(MEMES, scorer.encoder.scores(dev.texts), threshold),
        "prior alone": decode(MEMES, prior, stored.alone.threshold),
        "flat threshold on every node": fused >= detector.threshold,
        "flat threshold on the leaves": (fused >= flat_threshold) & MEMES.is_leaf,
    }.items():
        print(f"  {name}: {100 * score(MEMES, dev.gold, predicted).f1:.1f}, change {dev.change(whole, predicted)}")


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
            reached = score(task, HeldOut(task, dev).gold, decode(task, detector.scores(dev), threshold))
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
        by_language = [report(f"news, {lang} dev", news, corpora.news("dev", [lang])) for lang in NEWS_FOLDERS]
        mean, draws = (np.mean(part, axis=0) for part in zip(*by_language, strict=True))
        print(f"news, mean of six: {with_interval(mean, draws)}")
        precision_and_plain_text(preset, Path(empty), NEWS, corpora.news("dev"))
        report("news, ArAIEval", news, corpora.arabic("dev") + corpora.arabic("test"))
        report("news, Slavic", news, corpora.slavic(held_out=True))


main()

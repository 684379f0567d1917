"""What each stage of the rebuild is worth on validation data, from the encoders that it keeps in runs/."""

from collections.abc import Sequence

import numpy as np

from hybrid.decoder import decode
from hybrid.encoder.adapter import Adapter
from hybrid.encoder.ensemble import Ensemble, Partner
from hybrid.evaluation.metrics import bootstrap_f1, score
from hybrid.records import Record
from hybrid.taxonomy import Task
from hybrid.training.thresholds import fit_threshold
from recipes.command import RUNS, corpus_parser
from recipes.corpora import MEME_TRANSLATIONS, MEMES, NEWS

# The encoders that are averaged, without the lever and with it.
LEVERS = {
    "`fast` learns from the ensemble": (["fast-finished"], ["distilled"]),
    "`best` averages XLM-R and MiniLM": (["best-finished"], ["best-finished", "distilled"]),
    "`best` adds RoBERTa on English memes": (["best-finished", "distilled"], ["best-finished", "distilled", "english"]),
}


def measure(names: Sequence[str], task: Task, records: Sequence[Record]) -> tuple[float, np.ndarray]:
    """The F1, and its bootstrap draws, which resample the same texts in every call."""
    partners = [Partner(Adapter.load(RUNS / name), english_only=name == "english") for name in names[1:]]
    scores = Ensemble(Adapter.load(RUNS / names[0]), task, RUNS, partners).scores([record.text for record in records])
    gold = task.matrix([record.labels for record in records])
    predicted = decode(task, scores, fit_threshold(task, gold, scores))
    return score(task, gold, predicted).f1, bootstrap_f1(task, gold, predicted)


def main() -> None:
    corpora = corpus_parser(__doc__).parse_args().corpora
    sets = {
        "English memes": (MEMES, corpora.memes("validation")),
        "Their translations": (MEMES, [row for lang in MEME_TRANSLATIONS for row in corpora.memes("validation", lang)]),
        "2021 memes": (MEMES, corpora.memes_2021("dev") + corpora.memes_2021("test")),
        "News": (NEWS, corpora.news("validation")),
    }
    print(f"| Lever | {' | '.join(sets)} |")
    for lever, sides in LEVERS.items():
        cells = []
        for task, records in sets.values():
            (before, draws_before), (after, draws_after) = (measure(names, task, records) for names in sides)
            low, high = 100 * np.percentile(draws_after - draws_before, [2.5, 97.5])
            cells.append(f"{100 * (after - before):+.1f} [{low:.1f}, {high:.1f}]")
        print(f"| {lever} | {' | '.join(cells)} |", flush=True)


main()

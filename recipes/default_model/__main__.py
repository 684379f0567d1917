"""Rebuilds hybrid/pretrained/. A finished encoder is kept in runs/, and an unfinished one resumes."""

from collections.abc import Callable

from hybrid import shipped
from hybrid.encoder.adapter import Adapter
from hybrid.encoder.ensemble import Ensemble, Partner
from hybrid.storage.artefact import is_artefact
from hybrid.training.data import translations
from hybrid.training.examples import Example
from recipes.command import RUNS, corpus_parser
from recipes.corpora import MEMES, Corpora
from recipes.default_model.encoders import distil, finish, train_best, train_english, train_fast
from recipes.default_model.mixture import sources
from recipes.default_model.package import build_retriever, ship

STEPS = ("retriever", "encoders")


def kept(name: str, train: Callable[[], Adapter]) -> Adapter:
    if not is_artefact(RUNS / name):
        train().save(RUNS / name)
    return Adapter.load(RUNS / name)


def build_encoders(corpora: Corpora, by_source: dict[str, list[Example]]) -> None:
    first_best = kept("best", lambda: train_best(corpora, by_source, RUNS))
    first_fast = kept("fast", lambda: train_fast(corpora, by_source, first_best, RUNS))
    best = kept("best-finished", lambda: finish(corpora, by_source, first_best, RUNS / "best-checkpoint"))
    fast = kept("fast-finished", lambda: finish(corpora, by_source, first_fast, RUNS / "fast-checkpoint"))
    english = kept("english", lambda: train_english(corpora, by_source, RUNS))
    teacher = Ensemble(best, MEMES, RUNS, [Partner(fast), Partner(english, english_only=True)])
    distilled = kept("distilled", lambda: distil(corpora, by_source, fast, teacher, RUNS))
    ship(corpora, english, shipped.ENGLISH_ADAPTER)
    ship(corpora, distilled, shipped.adapter_folder("fast"))
    ship(corpora, best, shipped.adapter_folder("best"))


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--step", action="append", choices=STEPS, help="default: all")
    parser.add_argument("--translate-to", action="append", help="also train on the memes translated into this language")
    parser.add_argument("--translator")
    arguments = parser.parse_args()
    corpora, steps, translated = arguments.corpora, arguments.step or STEPS, []
    if arguments.translate_to:
        from hybrid.translation import load_translator

        translated = translations(corpora.memes("train"), arguments.translate_to, load_translator(arguments.translator))
    if "retriever" in steps:
        build_retriever(corpora)
    if "encoders" in steps:
        build_encoders(corpora, sources(corpora, translated))


main()

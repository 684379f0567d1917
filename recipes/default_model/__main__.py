"""Rebuilds hybrid/pretrained/. A finished encoder is kept in runs/, and an unfinished one resumes."""

from hybrid.encoder.adapter import Adapter
from hybrid.storage.artefact import is_artefact
from hybrid.training.data import translations
from recipes.command import RUNS, corpus_parser
from recipes.default_model.encoders import finish, train_best, train_fast
from recipes.default_model.mixture import sources
from recipes.default_model.package import build_retriever, ship

STEPS = ("retriever", "best", "fast")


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
    by_source = sources(corpora, translated)
    if "retriever" in steps:
        build_retriever(corpora)
    if not is_artefact(RUNS / "best") and {"best", "fast"} & set(steps):
        train_best(corpora, by_source, RUNS).save(RUNS / "best")
    if not is_artefact(RUNS / "fast") and "fast" in steps:
        train_fast(corpora, by_source, Adapter.load(RUNS / "best"), RUNS).save(RUNS / "fast")
    for preset in ("fast", "best"):
        if preset in steps:
            finished = RUNS / f"{preset}-finished"
            if not is_artefact(finished):
                finish(corpora, by_source, Adapter.load(RUNS / preset), RUNS / f"{preset}-checkpoint").save(finished)
            ship(corpora, Adapter.load(finished), preset)


main()

"""Rebuilds hybrid/pretrained/. A finished encoder is kept in runs/, and an unfinished one resumes."""

from hybrid import shipped
from hybrid.training.data import translations
from recipes.command import corpus_parser
from recipes.default_model.encoders import train_encoders
from recipes.default_model.mixture import sources, validation
from recipes.default_model.package import build_retriever, ship
from recipes.runs import Runs

STEPS = ("retriever", "encoders")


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
        encoders = train_encoders(Runs(sources(corpora, translated), validation(corpora)))
        ship(corpora, encoders.english, shipped.ENGLISH_ADAPTER)
        ship(corpora, encoders.fast, shipped.adapter_folder("fast"))
        ship(corpora, encoders.best, shipped.adapter_folder("best"))


main()

"""Prints what each lever is worth, for docs/accuracy.md. The small runs that it trains are kept in runs/levers/."""

from hybrid import shipped
from hybrid.encoder.adapter import Adapter
from recipes.command import corpus_parser
from recipes.default_model.mixture import sources, validation
from recipes.levers.comparison import held_out_sets, print_table
from recipes.levers.fusion import fusion_levers
from recipes.levers.languages import print_languages
from recipes.levers.merging import merging_levers
from recipes.levers.mixture import mixture_levers
from recipes.levers.stages import stage_levers
from recipes.levers.teachers import teacher_levers
from recipes.runs import Runs

PARTS = ("stages", "teachers", "mixture", "merging", "fusion", "languages")


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="default: all")
    arguments = parser.parse_args()
    corpora = arguments.corpora
    runs, sets = Runs(sources(corpora), validation(corpora)), held_out_sets(corpora)
    english_sets = {name: sets[name] for name in ("English memes", "2021 memes")}
    presets = [Adapter.load(shipped.adapter_folder(preset)) for preset in shipped.PRESETS]
    parts = {
        "stages": lambda: print_table(stage_levers(runs), sets),
        "teachers": lambda: print_table(teacher_levers(runs), english_sets),
        "mixture": lambda: print_table(mixture_levers(runs), sets),
        "merging": lambda: print_table(merging_levers(runs), sets),
        "fusion": lambda: print_table(fusion_levers(corpora, sets["English memes"], presets), sets),
        "languages": lambda: print_languages(corpora, runs),
    }
    for name in arguments.only or PARTS:
        parts[name]()


main()

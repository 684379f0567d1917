"""Two more English teachers, each trained like the RoBERTa of its size."""

from hybrid.encoder.adapter import Adapter
from recipes.command import RUNS
from recipes.default_model import stages
from recipes.default_model.encoders import train_encoders
from recipes.levers.comparison import Lever, mean_of
from recipes.runs import Runs

MPNET = "sentence-transformers/all-mpnet-base-v2"
NLI = "facebook/bart-large-mnli"


def teacher_levers(runs: Runs) -> list[Lever]:
    train_encoders(runs)
    in_use = [Adapter.load(RUNS / name) for name in ("teacher", "english", "best-finished", "distilled")]
    large, base = in_use[:2]
    mpnet, nli = runs.train("levers/mpnet", stages.ENGLISH, MPNET), runs.train("levers/nli", stages.TEACHER, NLI)
    return [
        Lever("MPNet against RoBERTa-base", mean_of(base), mean_of(mpnet)),
        Lever("The NLI encoder against RoBERTa-large", mean_of(large), mean_of(nli)),
        Lever("Both join the four teachers in use", mean_of(*in_use), mean_of(*in_use, mpnet, nli)),
    ]

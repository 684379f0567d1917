"""How much of each source every training stage reads, and with what settings."""

from hybrid.training.settings import TrainingSettings
from recipes.corpora import MEMES, NEWS
from recipes.runs import Stage

BEST = Stage(
    {
        "memes": 3,
        "translated memes": 0.9,
        "2021 memes": 2,
        "local memes": 2,
        "English news": 1,
        "other news": 2,
        "Slavic": 1,
        "Arabic": 1,
        "plain": 2,
    },
    TrainingSettings(epochs=1, checks_per_epoch=4, patience=4, rate=5e-4),
)
FAST = Stage(
    BEST.passes | {"memes": 4, "translated memes": 1.5, "local memes": 3, "plain": 4},
    TrainingSettings(epochs=1, checks_per_epoch=3, patience=3, rate=6e-4, rank=64),
)
# Long memes are nearly always labelled, so without long plain texts an encoder takes length itself for a technique.
FINISHING = Stage(
    {
        "long plain": 1,
        "plain": 0.5,
        "memes": 0.5,
        "translated memes": 0.06,
        "2021 memes": 0.3,
        "local memes": 0.3,
        "English news": 0.04,
        "other news": 0.1,
        "Slavic": 0.04,
        "Arabic": 0.04,
    },
    TrainingSettings(epochs=1, rate=8e-5),
)
ENGLISH = Stage(
    {"memes": 3, "2021 memes": 2, "English plain": 2},
    TrainingSettings(epochs=1, checks_per_epoch=4, patience=4, rate=6e-4),
    (MEMES,),
)
DISTILLING = Stage(
    {
        "memes": 2,
        "teacher-labelled": 2,
        "translated memes": 0.4,
        "2021 memes": 1,
        "local memes": 1,
        "English news": 0.15,
        "other news": 0.4,
        "Slavic": 0.15,
        "Arabic": 0.15,
        "plain": 2,
        "long plain": 1,
    },
    TrainingSettings(epochs=1, rate=4e-4),
)
TEACHER = Stage({"memes": 2.3, "2021 memes": 1, "English plain": 1}, TrainingSettings(epochs=1, rate=4e-4), (MEMES,))
FAST_TAUGHT = Stage(
    DISTILLING.passes | {"translated memes": 0.8, "community memes": 2},
    TrainingSettings(epochs=1, rate=5e-4),
)
BEST_TAUGHT = Stage(
    FAST_TAUGHT.passes
    | {
        "memes": 1,
        "teacher-labelled": 0.3,
        "English news": 0.2,
        "other news": 0.5,
        "Slavic": 0.3,
        "Arabic": 0.4,
    },
    TrainingSettings(epochs=1, rate=3e-4),
)
NEWS_TEACHER = Stage(
    {"English news": 0.6, "other news": 1.3, "Slavic": 0.8, "Arabic": 1, "plain": 0.5},
    TrainingSettings(epochs=1, checks_per_epoch=2, rate=4e-4),
    (NEWS,),
    frozen_layers=6,
)
NEWS_TAUGHT = Stage(
    {
        "English news": 0.6,
        "other news": 1,
        "Slavic": 0.6,
        "Arabic": 0.7,
        "memes": 1,
        "teacher-labelled": 0.1,
        "translated memes": 0.3,
        "2021 memes": 1,
        "local memes": 0.5,
        "community memes": 0.5,
        "plain": 1,
        "long plain": 0.6,
    },
    TrainingSettings(epochs=1, rate=4e-4),
)
# Both tasks at full strength: after a round of mostly news, MiniLM is worse on memes.
FAST_BOTH = Stage(
    {
        "memes": 4,
        "teacher-labelled": 2,
        "translated memes": 1.2,
        "2021 memes": 2,
        "local memes": 2,
        "community memes": 3,
        "English news": 1,
        "other news": 2,
        "spliced news": 1,
        "Slavic": 1,
        "Arabic": 1.5,
        "plain": 4,
        "long plain": 2,
    },
    TrainingSettings(epochs=1, rate=6e-4),
)

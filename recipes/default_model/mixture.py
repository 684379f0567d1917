"""What the shipped encoders are trained and validated on."""

from collections.abc import Sequence

from hybrid.records import Record
from hybrid.training.examples import Example, Target, examples_of, target_of
from recipes.corpora import MEME_TRANSLATIONS, MEMES, NEWS, Corpora, as_memes, joined, model_written
from recipes.runs import Sources

# News rows also teach the memes head, as its only native text outside English, but their labels fit it loosely.
NEWS_ON_MEMES_WEIGHT = 0.25
# The English news corpus was labelled without these, so its silence about them means nothing.
UNLABELLED_IN_ENGLISH_NEWS = ("Smears", "Glittering generalities (Virtue)", "Ad Hominem", "Ethos")
JOININGS = 5


def sources(corpora: Corpora, extra_translations: Sequence[Record] = ()) -> Sources:
    translated = [record for lang in MEME_TRANSLATIONS for record in corpora.memes("train", lang)]
    news, plain = corpora.news("train"), model_written("plain_train")
    community = [record for lang in MEME_TRANSLATIONS for record in model_written(f"community_memes_{lang}")]
    english = [record for record in plain if record.lang == "en"]
    english_plain = [*(record.text for record in english), *joined(english, 0), *joined(english, 1)]
    return {
        "memes": examples_of(corpora.memes("train"), MEMES),
        "translated memes": examples_of([*translated, *extra_translations], MEMES),
        "2021 memes": examples_of(corpora.memes_2021("training"), MEMES),
        "local memes": examples_of(model_written("local_memes"), MEMES),
        "community memes": examples_of(community, MEMES),
        "English news": [_for_both(record) for record in news if record.lang == "en"],
        "other news": [_for_both(record) for record in news if record.lang != "en"],
        "Slavic": [_for_both(record) for record in corpora.slavic(held_out=False)],
        "Arabic": [_for_both(record) for record in corpora.arabic("train")],
        "plain": [_plain(record.text) for record in plain],
        "English plain": [_plain(text) for text in english_plain],
        "long plain": [_plain(text) for seed in range(JOININGS) for text in joined(plain, seed)],
    }


def validation(corpora: Corpora) -> list[Example]:
    return examples_of(corpora.memes("validation"), MEMES) + examples_of(corpora.news("validation"), NEWS)


def _plain(text: str) -> Example:
    return Example(text, {task.name: target_of(Record("", text, ()), task) for task in (MEMES, NEWS)})


def _for_both(record: Record) -> Example:
    loose = target_of(as_memes(record), MEMES)
    weights = loose.weights * NEWS_ON_MEMES_WEIGHT
    if record.lang == "en" and record.labels:
        weights[[MEMES.column[node] for node in UNLABELLED_IN_ENGLISH_NEWS]] = 0
    return Example(record.text, {"news": target_of(record, NEWS), "memes": Target(loose.scores, weights, loose.spans)})

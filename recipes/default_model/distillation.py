"""Examples whose targets come, in part or in whole, from a teacher's scores."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder
from hybrid.taxonomy import Task
from hybrid.text.cleaning import clean
from hybrid.training.examples import Example, Target
from recipes.command import RUNS
from recipes.corpora import MEMES, NEWS
from recipes.runs import Sources

LONGEST_PARAGRAPH_WORDS = 40
NATIVE_NEWS = ("other news", "Slavic", "Arabic")
# A share under one half keeps each target on its gold label's side.
GUIDE_SHARE = 0.45
TEACHER_SHARE = 0.8


def guided_by(guide: Adapter, sources: Sources) -> Sources:
    guided = _with_softened_memes(sources, Encoder(guide, MEMES, RUNS), GUIDE_SHARE)
    return _with_softened_news(guided, ["other news"], Encoder(guide, NEWS, RUNS), GUIDE_SHARE)


def taught_news_by(teacher: Encoder, sources: Sources) -> Sources:
    return _with_softened_news(sources, ["English news", *NATIVE_NEWS], teacher, TEACHER_SHARE)


def taught_by(teacher: Encoder, sources: Sources, *, splicings: int) -> Sources:
    """On its own training memes a teacher mostly repeats the gold labels, so it is also asked about other texts."""
    memes, paragraphs = ([example.text for example in sources[name]] for name in ("memes", "English news"))
    texts = [text for seed in range(splicings) for text in _spliced(memes, seed)]
    texts += [text for text in paragraphs if len(text.split()) <= LONGEST_PARAGRAPH_WORDS]
    return _with_softened_memes(sources, teacher, TEACHER_SHARE) | {"teacher-labelled": _labelled_by(teacher, texts)}


def with_spliced_news(teacher: Encoder, sources: Sources) -> Sources:
    """The halves of a splice are mostly in different languages."""
    paragraphs = [example.text for name in NATIVE_NEWS for example in sources[name]]
    return sources | {"spliced news": _labelled_by(teacher, list(_spliced(paragraphs, seed=0)))}


def _labelled_by(teacher: Encoder, texts: list[str]) -> list[Example]:
    return [
        Example(text, {teacher.task.name: Target(scores, np.ones_like(scores))})
        for text, scores in zip(texts, teacher.scores(texts), strict=True)
    ]


def _with_softened_memes(sources: Sources, teacher: Encoder, share: float) -> Sources:
    """A translation takes the teacher's view of its English original."""
    memes, translated = sources["memes"], sources["translated memes"]
    english = teacher.scores([example.text for example in memes])
    by_id = {example.id: scores for example, scores in zip(memes, english, strict=True)}
    return sources | {
        "memes": _softened(memes, MEMES, english, share),
        "translated memes": _softened(translated, MEMES, [by_id[example.id] for example in translated], share),
    }


def _with_softened_news(sources: Sources, names: list[str], teacher: Encoder, share: float) -> Sources:
    return sources | {
        name: _softened(sources[name], NEWS, teacher.scores([example.text for example in sources[name]]), share)
        for name in names
    }


def _softened(examples: list[Example], task: Task, teacher_scores: Iterable[np.ndarray], share: float) -> list[Example]:
    """The examples with `share` of each target taken from the teacher."""
    mixed = []
    for example, scores in zip(examples, teacher_scores, strict=True):
        gold = example.targets[task.name]
        target = replace(gold, scores=(1 - share) * gold.scores + share * scores)
        mixed.append(replace(example, targets={**example.targets, task.name: target}))
    return mixed


def _spliced(texts: list[str], seed: int) -> Iterator[str]:
    """The start of each text, with the end of another."""
    generator = random.Random(seed)
    words = [clean(text).split(" ") for text in texts]
    for first, second in zip(words, generator.sample(words, len(words)), strict=True):
        end, start = (round(len(part) * generator.uniform(0.25, 0.75)) for part in (first, second))
        yield " ".join(first[:end] + second[start:])

"""Examples whose targets come, in part or in whole, from a teacher's scores."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from hybrid.encoder.encoder import Encoder
from hybrid.taxonomy import Task
from hybrid.text.cleaning import clean
from hybrid.training.examples import Example, Target
from recipes.corpora import MEMES

LONGEST_PARAGRAPH_WORDS = 40


def softened(examples: list[Example], task: Task, teacher_scores: Iterable[np.ndarray], share: float) -> list[Example]:
    """The examples with `share` of each target taken from the teacher."""
    mixed = []
    for example, scores in zip(examples, teacher_scores, strict=True):
        gold = example.targets[task.name]
        target = replace(gold, scores=(1 - share) * gold.scores + share * scores)
        mixed.append(replace(example, targets={**example.targets, task.name: target}))
    return mixed


def with_taught_memes(by_source: dict[str, list[Example]], teacher: Encoder, share: float) -> dict[str, list[Example]]:
    """A translation takes the teacher's view of its English original."""
    memes, translated = by_source["memes"], by_source["translated memes"]
    english = teacher.scores([example.text for example in memes])
    by_id = {example.id: scores for example, scores in zip(memes, english, strict=True)}
    return by_source | {
        "memes": softened(memes, MEMES, english, share),
        "translated memes": softened(translated, MEMES, [by_id[example.id] for example in translated], share),
    }


def teacher_labelled(by_source: dict[str, list[Example]], teacher: Encoder) -> list[Example]:
    """On its own training memes a teacher mostly repeats the gold labels, so it is asked about other texts."""
    paragraphs = [example.text for example in by_source["English news"]]
    short = [text for text in paragraphs if len(text.split()) <= LONGEST_PARAGRAPH_WORDS]
    texts = [*_spliced([example.text for example in by_source["memes"]]), *short]
    return [
        Example(text, {MEMES.name: Target(scores, np.ones_like(scores))})
        for text, scores in zip(texts, teacher.scores(texts), strict=True)
    ]


def _spliced(texts: list[str]) -> Iterator[str]:
    """The start of each meme, with the end of another."""
    generator = random.Random(0)
    words = [clean(text).split(" ") for text in texts]
    for first, second in zip(words, generator.sample(words, len(words)), strict=True):
        end, start = (round(len(part) * generator.uniform(0.25, 0.75)) for part in (first, second))
        yield " ".join(first[:end] + second[start:])

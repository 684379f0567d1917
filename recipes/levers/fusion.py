"""Two other ways to combine scores: a retriever that sees spelling in place of meaning, and stacking per node."""

import zlib
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from hybrid.encoder.adapter import Adapter
from hybrid.text.cleaning import clean
from recipes.corpora import MEME_TRANSLATIONS, MEMES, Corpora
from recipes.held_out import HeldOut
from recipes.levers.comparison import Lever, Scoring, mean_of

NEIGHBOURS = 20
# A neighbour's vote is its similarity to this power, against one vote for the encoders.
SHARPNESS = 3
FOLDS = 5
STACKING_PENALTY = 10


def fusion_levers(corpora: Corpora, validation: HeldOut, members: Sequence[Adapter]) -> list[Lever]:
    training = HeldOut(MEMES, [row for lang in ("en", *MEME_TRANSLATIONS) for row in corpora.memes("train", lang)])
    mean = mean_of(*members)
    return [
        Lever("A retriever on character n-grams", mean, _with_spelling_neighbours(mean, training), (MEMES,)),
        Lever("Stacking per node", mean, _stacked([mean_of(member) for member in members], validation), (MEMES,)),
    ]


def _with_spelling_neighbours(scoring: Scoring, training: HeldOut) -> Scoring:
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True, min_df=2)
    indexed = vectoriser.fit_transform(map(clean, training.texts))

    def fused(held_out: HeldOut) -> np.ndarray:
        similarities = (vectoriser.transform(map(clean, held_out.texts)) @ indexed.T).toarray()
        rows = np.argpartition(-similarities, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
        votes = np.take_along_axis(similarities, rows, axis=1)[..., None] ** SHARPNESS
        return np.asarray((scoring(held_out) + (votes * training.gold[rows]).sum(axis=1)) / (1 + votes.sum(axis=1)))

    return fused


def _stacked(members: Sequence[Scoring], validation: HeldOut) -> Scoring:
    """Each node's weights are fitted without the fold of the text being scored, which its translations share."""
    known = np.stack([member(validation) for member in members], axis=2)
    errors = validation.gold - known.mean(axis=2)

    def stacked(held_out: HeldOut) -> np.ndarray:
        given = np.stack([member(held_out) for member in members], axis=2)
        scores = given.mean(axis=2)
        for fold in range(FOLDS):
            fitting, scored = ~_in_fold(validation, fold), _in_fold(held_out, fold)
            for node in range(scores.shape[1]):
                correction = Ridge(STACKING_PENALTY).fit(known[fitting, node], errors[fitting, node])
                scores[scored, node] += correction.predict(given[scored, node])
        return np.asarray(scores.clip(0, 1))

    return stacked


def _in_fold(held_out: HeldOut, fold: int) -> np.ndarray:
    return np.array([zlib.crc32(str(record.id).encode()) % FOLDS == fold for record in held_out.records])

import subprocess
import sys

import numpy as np
import pytest

from hybrid.errors import ModelError
from hybrid.fusion import Voter
from hybrid.records import Record
from hybrid.retriever import search
from hybrid.retriever.embedder import unit
from hybrid.retriever.index import Index
from hybrid.retriever.search import VectorSearch
from hybrid.taxonomy import load_task
from hybrid.tuning import PriorFit

MEMES = load_task("memes")


def vectors(count):
    return unit(np.random.default_rng(0).normal(size=(count, 16))).astype(np.float32)


@pytest.fixture(params=[True, False], ids=["faiss", "numpy"])
def either_engine(request, monkeypatch):
    monkeypatch.setattr(search, "USE_FAISS", request.param and search.USE_FAISS)


@pytest.mark.usefixtures("either_engine")
@pytest.mark.parametrize(("size", "k"), [(0, 10), (3, 10), (3000, 2500)])
def test_k_is_clamped_and_the_best_come_first(size, k):
    similarities, rows = VectorSearch.build(vectors(size)).search(vectors(2), k)
    assert rows.shape == (2, min(size, k))
    assert (np.diff(similarities) <= 0).all()
    assert rows[:, :1].ravel().tolist() == [0, 1][:size]


def test_a_query_that_is_not_finite_is_refused():
    with pytest.raises(ModelError):
        VectorSearch.build(vectors(3)).search(np.full((1, 16), np.nan), 1)


@pytest.mark.skipif(not search.USE_FAISS, reason="FAISS is not used on macOS")
def test_a_large_index_is_compressed_survives_storage_and_marks_unfilled_places():
    files = VectorSearch.build(vectors(4000), largest_exact=1000).to_files()
    assert list(files) == [search.COMPRESSED]
    similarities, rows = VectorSearch.from_files(files).search(vectors(50), 4000)
    assert rows[:, 0].tolist() == list(range(50))
    assert rows.min() == 0
    assert np.isneginf(similarities[:, -1]).all()


def test_an_example_and_its_translations_vote_once():
    records = [Record("a", "", ("Smears",), lang) for lang in ("en", "bg", "mk")] + [Record("b", "", ("Slogans",))]
    index = Index.build(records, MEMES, None, "workspace", np.tile(vectors(1), (4, 1)))
    prior, _ = index.prior(index.nearest(vectors(1)), PriorFit())
    assert prior[0, MEMES.column["Smears"]] == pytest.approx(0.5)


def test_near_neighbours_move_the_scores_and_far_ones_do_not():
    index = Index.build([Record("a", "", ("Smears",))], MEMES, None, "workspace", vectors(1))
    fused = Voter(index, PriorFit(weights=[1.0])).fuse(np.full((2, 28), 0.02), index.nearest(vectors(2)))
    assert fused[0, MEMES.column["Smears"]] > 0.9
    assert fused[1] == pytest.approx(0.02, abs=0.005)


@pytest.mark.parametrize("order", ["search(); multiply()", "multiply(); search()"])
def test_faiss_and_torch_share_a_process_in_either_order(order):
    program = f"""
import numpy as np
def search():
    from hybrid.retriever.search import VectorSearch
    VectorSearch.build(np.eye(64)).search(np.eye(64), 3)
def multiply():
    import torch
    torch.ones(256, 256) @ torch.ones(256, 256)
{order}
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0

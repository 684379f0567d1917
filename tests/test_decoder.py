import numpy as np
import pytest

from hybrid.decoder import cap_by_parents, decode
from hybrid.taxonomy import Task, load_task
from hybrid.taxonomy.task import Label


def random_case(seed, **options):
    generator = np.random.default_rng(seed)
    names = [f"n{number}" for number in generator.permutation(generator.integers(1, 16))]
    labels = {
        name: Label(tuple(parent for parent in names[:place] if generator.random() < 0.25))
        for place, name in enumerate(names)
    }
    task = Task("random", labels, **options)
    return task, generator.random((30, len(names))) ** 0.4, generator.random(len(names))


def ancestors(task, node):
    return {above for parent in task.labels[node].parents for above in {parent} | ancestors(task, parent)}


@pytest.mark.parametrize("seed", range(40))
def test_the_output_is_the_deepest_nodes_whose_whole_lineage_passes(seed):
    task, scores, thresholds = random_case(seed)
    for row, chosen in zip(scores, decode(task, scores, thresholds), strict=True):
        lineage = {node: {node} | ancestors(task, node) for node in task.nodes}
        capped = {node: min(row[task.column[above]] for above in lineage[node]) for node in task.nodes}
        passes = {node for node in task.nodes if capped[node] >= thresholds[task.column[node]]}
        accepted = {node for node in task.nodes if lineage[node] <= passes}
        assert set(task.names(chosen)) == accepted - {above for node in accepted for above in ancestors(task, node)}


@pytest.mark.parametrize("seed", range(20))
def test_a_higher_threshold_only_takes_labels_away(seed):
    task, scores, _ = random_case(seed)
    loose, strict = (task.with_ancestors(decode(task, scores, threshold)) for threshold in (0.4, 0.7))
    assert not (strict & ~loose).any()


@pytest.mark.parametrize("seed", range(20))
def test_a_task_without_ancestors_gets_only_leaves(seed):
    task, scores, thresholds = random_case(seed, output_ancestors=False)
    assert not decode(task, scores, thresholds)[:, ~task.is_leaf].any()


def test_a_label_with_two_parents_needs_both_and_an_unsure_one_gives_its_family():
    task = load_task("memes")
    scores = task.matrix([["Whataboutism"]] * 3) * 0.9
    scores[1, task.column["Distraction"]] = 0.1
    scores[2] = 0.01
    assert [task.names(row) for row in decode(task, scores, 0.3)] == [["Whataboutism"], ["Ad Hominem", "Reasoning"], []]
    assert cap_by_parents(task, scores)[1, task.column["Whataboutism"]] == 0.1

from pathlib import Path

import pytest

from hybrid.errors import InputError
from hybrid.taxonomy import load_task


def test_the_built_in_tasks_have_their_official_shape():
    memes, news = load_task("memes"), load_task("news")
    assert (len(memes.nodes), memes.is_leaf.sum()) == (28, 20)
    assert sum(len(label.parents) == 2 for label in memes.labels.values()) == 5
    assert (len(news.nodes), news.is_leaf.sum(), news.output_ancestors) == (29, 23, False)
    assert all(label.definition for task in (memes, news) for label in task.labels.values())


def test_ancestors_come_through_every_parent():
    memes = load_task("memes")
    assert set(memes.names(memes.matrix([["Bandwagon"]])[0])) == {"Bandwagon", "Ethos", "Justification", "Logos"}


@pytest.mark.parametrize(
    ("task", "typed", "node"),
    [
        ("memes", " loaded_LANGUAGE ", "Loaded Language"),
        ("memes", "Thought terminating cliche", "Thought-terminating cliché"),
        ("memes", "Name_Calling-Labeling", "Name calling/Labeling"),
        ("news", "Black-and-white Fallacy/Dictatorship", "False_Dilemma-No_Choice"),
    ],
)
def test_other_spellings_resolve(task, typed, node):
    assert load_task(task).resolve(typed, "here") == node


def test_an_unknown_label_is_named_with_the_nearest():
    with pytest.raises(InputError, match=r"row 3: .*'Smeers'.*'Smears'"):
        load_task("memes").resolve("Smeers", "row 3")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[labels.A]\nparents=["B"]\n[labels.B]\nparents=["A"]', "cycle: (A -> B -> A|B -> A -> B)"),
        ('[labels.A]\nparents=["A"]', "cycle: A -> A"),
        ('[labels.A]\nparents=["Nobody"]', "'A' has the unknown parent 'Nobody'"),
        ('[labels.A]\nparent=["B"]', "unknown key 'parent'"),
        ('[labels.A]\nparents="B"', "must be a list of names"),
        ("[labels.A]\n[labels.a]", "differ only in case"),
        ('name="../up"\n[labels.A]', "becomes a folder"),
        ('name="empty"', "needs between 1 and"),
        ("[labels.A", "line 1|end of document"),
        ("x = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_task_file_names_the_fault(content, message):
    Path("my.toml").write_text(content)
    with pytest.raises(InputError, match=f"my.toml: .*({message})"):
        load_task("my.toml")


def test_order_definitions_and_a_byte_order_mark_do_not_change_a_task():
    Path("a.toml").write_text('[labels.A]\n[labels.B]\nparents=["A"]\n[labels.C]')
    Path("b.toml").write_text('[labels.C]\ndefinition="new"\n[labels.B]\nparents=["A"]\n[labels.A]', "utf-8-sig")
    assert load_task("a.toml").fingerprint == load_task("b.toml").fingerprint

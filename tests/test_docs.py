import re
import shlex
import shutil
from pathlib import Path

import pytest

from recipes.command_reference import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "hybrid/pretrained/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith(("hybrid ", "scripts/run "))]


@pytest.mark.parametrize("name", ["README.md", "docs/first-steps.md", "docs/training.md"])
def test_the_commands_shown_run(hybrid, name):
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(ROOT / "hybrid/starter", "hybrid/starter")
    shown = [command for command in commands(ROOT / name) if command[0] != "serve"]
    assert shown
    for command in shown:
        hybrid(*command)


def test_commands_that_need_a_users_files_or_servers_have_real_options(hybrid):
    for command in (command for page in PAGES for command in commands(page)):
        usage = hybrid(command[0], "--help").out
        assert all(word in usage for word in command if word.startswith("--")), command


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_python_shown_runs(name, capsys):
    for block in blocks(ROOT / name, "python"):
        exec(block, {})
    assert "Name calling/Labeling" in capsys.readouterr().out


def test_the_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text("utf-8") == reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target

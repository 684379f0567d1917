"""Writes docs/commands.md from the commands' own help: python -m recipes.command_reference"""

from typing import Any

import typer

from hybrid.cli.main import app
from recipes.command import ROOT

INTRODUCTION = """# Commands

Results go to stdout, and progress and notices to stderr. Bad input ends with status 2 and one message that names the
file, the place and the cause; Ctrl-C with status 130. `hybrid --version` prints the version, and
`hybrid --install-completion` sets up your shell.

| Variable | Meaning |
|---|---|
| `HYBRID_CACHE` | the cache folder |
| `HYBRID_THREADS` | how many CPUs to use; by default all that affinity and container limits allow |
| `HYBRID_RUNTIME=torch` | predict in float with torch, in place of the compiled path |
| `HYBRID_TOKEN` | the [server](web.md)'s token |
| `HYBRID_LLM_...` | see [llm.md](llm.md) |
"""


def _row(option: Any) -> str:
    default = "" if option.default in (None, False, ()) else f" Default: {option.default}."
    return f"| `{', '.join(option.opts)}` | {option.help or ''}{default} |"


def reference() -> str:
    commands: dict[str, Any] = typer.main.get_command(app).commands  # type: ignore[attr-defined]
    rows = {name: [_row(own) for own in command.params if own.opts[0][0] == "-"] for name, command in commands.items()}
    every = [row for own in rows.values() for row in own]
    shared = [row for row in dict.fromkeys(every) if every.count(row) > 2]
    lines = [INTRODUCTION, "## Options of several commands", "", "| Option | Meaning |", "|---|---|", *shared]
    for name, command in commands.items():
        arguments = [own.metavar for own in command.params if own.opts[0][0] != "-"]
        common = ", ".join(row.split("|")[1].strip() for row in rows[name] if row in shared)
        lines += ["", f"## `{' '.join(['hybrid', name, *arguments])}`", "", command.help, "", f"Takes {common}."]
        if own := [row for row in rows[name] if row not in shared]:
            lines += ["", "| Option | Meaning |", "|---|---|", *own]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    (ROOT / "docs" / "commands.md").write_text(reference(), "utf-8")

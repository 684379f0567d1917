"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from hybrid.errors import InputError

Input = Annotated[str, typer.Argument(metavar="INPUT", help="A file, a folder, or - for standard input.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Where to write; the suffix picks the format. Default: stdout.")
]
TaskName = Annotated[
    str | None,
    typer.Option("--task", help="memes, news or a TOML file. Default: memes for record files, news for prose."),
]
Lang = Annotated[str | None, typer.Option("--lang", help="The texts' language, such as bg.")]
WorkspaceFolder = Annotated[
    Path | None, typer.Option("--workspace", help="The folder of your indexes and adapters. Default: this one.")
]
Preset = Annotated[str, typer.Option("--preset", help="fast, or best: more accurate and four to eight times slower.")]
AdapterFolder = Annotated[Path | None, typer.Option("--adapter", help="Use this adapter for every text.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor keep results per text.")]
Precision = Annotated[
    float | None,
    typer.Option("--precision", min=0, max=1, help="Give only labels sure enough to reach this precision, as 0.8."),
]
Llm = Annotated[str | None, typer.Option("--llm", metavar="MODEL", help="An LLM, local or at --llm-url.")]
LlmUrl = Annotated[
    str | None, typer.Option("--llm-url", metavar="URL", help="An OpenAI-compatible base URL. Texts are sent there.")
]
LlmBudget = Annotated[
    float, typer.Option("--llm-budget", min=0, max=1, help="The share of the texts to ask the LLM about.")
]
TranslatorName = Annotated[
    str | None, typer.Option("--translator", help="A translation model's name or folder, or llm for the --llm.")
]
TextColumn = Annotated[str | None, typer.Option("--text-column", help="The column that holds the texts.")]
IdColumn = Annotated[str | None, typer.Option("--id-column", help="The column that holds the ids.")]
Encoding = Annotated[str | None, typer.Option("--encoding", help="A legacy code page, such as cp1251.")]
Data = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[DATA]...", help="Labelled files. Default: the workspace's data/, else the starter set."),
]
TranslateFirst = Annotated[
    str | None,
    typer.Option("--translator", help="Translate into English first, with this model, default, or llm for the --llm."),
]
Ray = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Run on Ray: local, auto, or a cluster's host:port.")
]


def refuse_overwriting(source: str, output: Path | None) -> None:
    if output and output.exists() and Path(source).exists() and output.samefile(source):
        raise InputError(f"{output}: this is the input, whose texts would be lost. Name another output")

"""`hybrid train-lora`."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.cli.groups import Columns
from hybrid.errors import InputError
from hybrid.text.cleaning import LineBreaks
from hybrid.training.settings import TrainingSettings

DEFAULTS = TrainingSettings()


def train_lora(
    data: options.Data = None,
    lang: Annotated[str | None, typer.Option(help="Train an adapter for this language alone, such as bg.")] = None,
    base: Annotated[str | None, typer.Option(help="A Hugging Face name or a folder. Default: the preset's.")] = None,
    validation: Annotated[Path | None, typer.Option(help="Default: a fifth of the data.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save here, for --adapter only.")] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Do not start from the shipped adapter.")
    ] = False,
    epochs: Annotated[int, typer.Option(help="At most this many passes.")] = DEFAULTS.epochs,
    patience: Annotated[int, typer.Option(help="Stop after this many passes with no gain.")] = DEFAULTS.patience,
    rate: Annotated[float | None, typer.Option(help="Default: 4e-4, or 5e-5 with --full.")] = None,
    rank: Annotated[int, typer.Option(help="The LoRA rank of a new adapter.")] = DEFAULTS.rank,
    window: Annotated[int, typer.Option(help="Tokens read at once.")] = DEFAULTS.window,
    batch_tokens: Annotated[int, typer.Option(help="Tokens per step and device.")] = DEFAULTS.batch_tokens,
    seed: Annotated[int, typer.Option(min=0, help="Also picks the validation split.")] = DEFAULTS.seed,
    full: Annotated[bool, typer.Option("--full", help="Train every weight instead of LoRA.")] = False,
    flat: Annotated[bool, typer.Option("--flat", help="Do not add ancestors to the gold labels.")] = False,
    line_breaks: Annotated[LineBreaks, typer.Option(help="raw also turns off all cleaning.")] = DEFAULTS.line_breaks,
    translate_to: Annotated[list[str] | None, typer.Option(help="Add translations into this language.")] = None,
    translator: options.TranslatorName = None,
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    enrich_from: Annotated[list[Path] | None, typer.Option(help="Add this file's techniques under 5%.")] = None,
    drop_frequent: Annotated[bool, typer.Option("--drop-frequent", help="Thin out techniques over 20%.")] = False,
    drop_unlabelled: Annotated[bool, typer.Option("--drop-unlabelled", help="Leave out plain texts.")] = False,
    refit_with: Annotated[list[Path] | None, typer.Option(help="Add this dev file; for submissions only.")] = None,
    task: options.TaskName = None,
    preset: options.Preset = "fast",
    workspace: options.WorkspaceFolder = None,
    no_cache: options.NoCache = False,
    *,
    columns: Columns,
) -> None:
    """Train an adapter. It takes over only if it does better on validation than the one in use."""
    from hybrid.assembly import Assembly
    from hybrid.storage.workspace import Workspace
    from hybrid.text.language import normalise_language
    from hybrid.training import balancing
    from hybrid.training import data as labelled

    settings = TrainingSettings(epochs, patience, 1, rate, rank, window, batch_tokens, seed, full, flat, line_breaks)
    if output and output.exists() and not output.is_dir():
        raise InputError(f"{output}: an adapter is a folder, and this is a file")
    _hand_over_to_one_process_per_gpu()
    lang = normalise_language(lang) if lang else None
    folder, reading = Workspace.open(workspace, create=True), columns.reading()
    paths = [path for path in labelled.data_paths(data, folder) if not (validation and path.samefile(validation))]
    loaded = labelled.task_for(task, paths, reading)
    records = labelled.read_data(paths, loaded, reading) if paths else labelled.starter_data(loaded, folder)
    records += labelled.read_data(refit_with or [], loaded, reading)
    if translate_to:
        from hybrid.translation import load_translator

        engine = load_translator(translator, cache=not no_cache, llm=llm, llm_url=llm_url, workspace=folder)
        records += labelled.translations(
            records, [normalise_language(to, "--translate-to") for to in translate_to], engine
        )
    if validation:
        held_out = labelled.read_data([validation], loaded, reading)
    else:
        records, held_out = labelled.split(records, lang, seed)
    records = balancing.enrich(records, labelled.read_data(enrich_from or [], loaded, reading))
    records = labelled.without_texts(records, held_out)
    records = balancing.drop_frequent(records, seed) if drop_frequent else records
    records = balancing.drop_unlabelled(records) if drop_unlabelled else records

    from hybrid.training import adapting

    assembly = Assembly(loaded, folder, preset, cache=not no_cache)
    checkpoint = output / "checkpoint" if output else folder.checkpoint(loaded.name, lang)
    adapter = adapting.train_adapter(
        assembly, records, held_out, settings, checkpoint, base=base, from_scratch=from_scratch
    )
    if adapter is None:
        return
    if refit_with:
        adapter = adapting.for_submissions_only(adapter)
    trial_reason = (
        ("It saw the dev texts, so it is for submissions only." if refit_with else None)
        or ("It saw only the starter set, so it is a trial." if not paths else None)
        or ("It was asked for with --output." if output else None)
    )
    print(adapting.put_away(adapter, assembly, lang, held_out, output, trial_reason))


def _hand_over_to_one_process_per_gpu() -> None:
    from hybrid.hardware import has_cuda

    if has_cuda() and "LOCAL_RANK" not in os.environ:
        import torch

        if (gpus := torch.cuda.device_count()) > 1:
            launcher = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", f"--num_processes={gpus}"]
            raise typer.Exit(subprocess.call([*launcher, "--module", "hybrid", *sys.argv[1:]]))

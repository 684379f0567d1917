"""`hybrid translate`."""

from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.cli.groups import Columns
from hybrid.errors import InputError
from hybrid.progress import log


def translate(
    input_path: options.Input,
    target: Annotated[str, typer.Option("--to", metavar="LANG", help="The language to translate into, such as en.")],
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="LANG", help="The texts' language. Default: each record's, else detected."),
    ] = None,
    translator: options.TranslatorName = None,
    output: options.Output = None,
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    no_cache: options.NoCache = False,
    *,
    columns: Columns,
) -> None:
    """Translate texts sentence by sentence, keeping ids, labels and line breaks."""
    from hybrid.formats import check_output, open_source, write_records
    from hybrid.text.language import normalise_language
    from hybrid.translation.catalogue import LLM, load_translator

    target = normalise_language(target, "--to")
    source = normalise_language(source, "--from") if source else None
    if llm or llm_url:
        translator = translator or LLM
        if translator != LLM:
            raise InputError(f"--translator {translator} uses no LLM. Leave it out, or leave out --llm and --llm-url")
    check_output(output)
    options.refuse_overwriting(input_path, output)
    # Read in full first, so that a bad last row is found now and not after hours of translating.
    records = list(open_source(input_path, columns.reading(source)).records())
    chosen = load_translator(translator, cache=not no_cache, llm=llm, llm_url=llm_url)
    write_records(chosen.translate_records(records, target, source), output)
    if output:
        log.info("Wrote %s texts to %s.", f"{len(records):,}", output)

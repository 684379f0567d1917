"""Turns unlabelled texts into model-labelled training data."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from hybrid.decoder import decode
from hybrid.errors import ModelError
from hybrid.llm.labeller import FindNeighbours, Labeller
from hybrid.progress import log
from hybrid.records import Record, batched

BATCH_RECORDS = 20_000
NAMED_OMISSIONS = 20


def model_labelled(
    records: Iterable[Record], labeller: Labeller, neighbours: FindNeighbours | None = None
) -> Iterator[Record]:
    """The records that got an answer. The others are left out, since in a table an empty cell means a plain text."""
    task, mark = labeller.task, f"model-labelled ({labeller.asker.backend.name})"
    labelled, omitted = 0, []
    for batch in batched(records, BATCH_RECORDS):
        worded = [record for record in batch if record.text.strip()]
        omitted += [f"{record.id!r} ({record.status or 'no text'})" for record in batch if not record.text.strip()]
        opinions, failures = labeller.label(
            [record.text for record in worded], neighbours(worded) if neighbours else None
        )
        for record, chosen, failure in zip(worded, decode(task, opinions, 0.5), failures, strict=True):
            if failure:
                omitted.append(f"{record.id!r} ({failure})")
            else:
                labelled += 1
                columns = {**record.columns, "labelled_by": mark}
                yield replace(record, labels=tuple(task.names(chosen)), spans=None, columns=columns)
    if not labelled:
        raise ModelError(f"No text got an answer, so there is nothing to write. {labeller.asker.summary()}")
    log.info(f"{labelled:,} texts are {mark}. {labeller.asker.summary()}")
    if omitted:
        named = ", ".join(omitted[:NAMED_OMISSIONS]) + (", ..." if len(omitted) > NAMED_OMISSIONS else "")
        log.warning(f"Left out {len(omitted):,} without an answer: {named}. Run this again to retry them.")

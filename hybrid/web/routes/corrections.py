"""Stores, lists, undoes and exports corrections."""

import asyncio
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Response

from hybrid.formats import write_records
from hybrid.storage.corrections import Correction, Corrections
from hybrid.web.schemas import CorrectionRequest, TextsRequest, check_sizes, language_of
from hybrid.web.service import CurrentCall
from hybrid.web.transfer import download

router = APIRouter(prefix="/corrections", tags=["Corrections"])


async def _store_of(call: CurrentCall, task: str | None = None) -> Corrections:
    return (await call.service.detector(task)).corrections


Store = Annotated[Corrections, Depends(_store_of)]


@router.post("", status_code=201)
async def add_correction(body: CorrectionRequest, call: CurrentCall) -> Correction:
    """Sets a text's labels. The answer comes once they are on the disk, and they hold from the next request on."""
    check_sizes([body.text], call.service.limits)
    store = await _store_of(call, body.task)
    return await asyncio.to_thread(store.add, body.text, body.labels, language_of(body.lang))


@router.get("")
def list_corrections(store: Store) -> dict[str, list[Correction]]:
    """The corrections in force, oldest first."""
    return {"corrections": store.in_force()}


@router.post("/find")
async def find_corrections(body: TextsRequest, call: CurrentCall) -> dict[str, list[Correction | None]]:
    """The correction that holds for each text, or null."""
    check_sizes(body.texts, call.service.limits)
    store = await _store_of(call, body.task)
    return {"corrections": await asyncio.to_thread(lambda: [store.find(text) for text in body.texts])}


@router.get("/export")
def export_corrections(
    store: Store, suffix: Annotated[Literal["json", "jsonl", "csv"], Query(alias="format")] = "jsonl"
) -> Response:
    """A labelled file for `calibrate`, `build-index` and `train-lora`."""
    return download("corrections", suffix, partial(write_records, store.current()))


@router.delete("/{correction_id}", status_code=204)
def undo_correction(correction_id: Annotated[int, Path(ge=1, lt=2**63)], store: Store) -> None:
    """Erases a correction. If the text had an earlier one, that holds again."""
    if not store.undo(correction_id):
        raise HTTPException(404, f"There is no correction {correction_id}; it may have been undone already")

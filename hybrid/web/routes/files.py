"""Endpoints that take files. The server keeps none of them once it has answered."""

import asyncio
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response, UploadFile

from hybrid.formats import ReadOptions, write_results
from hybrid.web.labelling import distinct_unlabelled, uncertainty
from hybrid.web.schemas import language_of
from hybrid.web.service import CurrentCall
from hybrid.web.transfer import Upload, download, read_upload

if TYPE_CHECKING:
    from hybrid.detector import Detector

router = APIRouter(prefix="/files", tags=["Files"])


@dataclass(frozen=True)
class Reading:
    upload: Upload
    detector: "Detector"


async def _read(
    files: list[UploadFile],
    call: CurrentCall,
    task: Annotated[str | None, Query(description="Default: memes for record files, news for prose.")] = None,
    lang: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
) -> Reading:
    options = ReadOptions(text_column=text_column, id_column=id_column, encoding=encoding, lang=language_of(lang))
    upload = await asyncio.to_thread(read_upload, files, options, call.service.limits.texts_per_upload)
    if task is None and upload.default_task in call.service.tasks:
        task = upload.default_task
    return Reading(upload, await call.service.detector(task))


Uploaded = Annotated[Reading, Depends(_read)]


@router.post("/texts")
def read_texts(reading: Uploaded) -> dict[str, Any]:
    """The texts in a table, a document or meme images, and the task that suits them."""
    texts = [
        # JavaScript would round a long numeric id.
        {"id": str(record.id), "text": record.text, "lang": record.lang, "status": record.status}
        for record in reading.upload.records
    ]
    return {"task": reading.detector.task.name, "texts": texts}


@router.post("/results")
async def label_files(
    reading: Uploaded,
    call: CurrentCall,
    suffix: Annotated[Literal["json", "jsonl", "csv", "tsv"], Query(alias="format")] = "json",
    explain: bool = False,
    threshold: Annotated[float | None, Query(gt=0, le=1)] = None,
) -> Response:
    """The file that `hybrid predict` would write for the upload."""
    results = await call.predict(reading.detector, reading.upload.records, explain=explain, threshold=threshold)
    write = partial(write_results, results, official_2023=reading.upload.official_2023)
    return await asyncio.to_thread(download, "results", suffix, write)


@router.post("/uncertain")
async def rank_by_uncertainty(reading: Uploaded, call: CurrentCall) -> dict[str, list[int]]:
    """Places in the upload, from 0, the most uncertain first. Repeated, failed and corrected texts are left out."""
    detector = reading.detector
    records = await asyncio.to_thread(distinct_unlabelled, reading.upload.records, detector.corrections)
    doubts = await call.run(object(), partial(uncertainty, detector), list(records.values()))
    doubt_at = dict(zip(records, doubts, strict=True))
    return {"order": sorted(doubt_at, key=doubt_at.__getitem__, reverse=True)}

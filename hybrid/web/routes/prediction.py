"""Labels texts, and describes the tasks."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from hybrid.report.description import describe
from hybrid.web.schemas import Predictions, PredictRequest
from hybrid.web.service import CurrentCall

router = APIRouter(tags=["Prediction"])


@router.post("/predict", response_model=Predictions)
async def predict(body: PredictRequest, call: CurrentCall) -> JSONResponse:
    """One result per text, in order, the same as `hybrid predict` gives. Span offsets count code points."""
    records = body.records(call.service.limits)
    detector = await call.service.detector(body.task)
    results = await call.predict(detector, records, explain=body.explain, threshold=body.threshold)
    return JSONResponse({"results": [result.to_dict() for result in results]})


@router.get("/tasks")
async def list_tasks(call: CurrentCall) -> dict[str, Any]:
    """The served tasks, of which the first is the default, and this server's limits."""
    return {"tasks": call.service.tasks, "limits": asdict(call.service.limits)}


@router.get("/tasks/{task}")
async def describe_task(task: str, call: CurrentCall) -> dict[str, Any]:
    """The labels with their definitions, and the precision and recall measured on validation data."""
    return describe(await call.service.detector(task))

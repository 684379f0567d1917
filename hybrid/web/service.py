"""The detectors that a server offers, and its one queue to them."""

import asyncio
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Depends, Request
from starlette.requests import ClientDisconnect

from hybrid.errors import InputError
from hybrid.records import Record, Result, batched
from hybrid.web.batcher import BATCH_TEXTS, Batcher, Work
from hybrid.web.limits import Limits

if TYPE_CHECKING:
    from hybrid.detector import Detector


class Service:
    """`loaders` maps each served task's name to what loads its detector; the first is the default.

    `join_requests` must be off when a text's answer depends on its company, as under an LLM's budget.
    """

    def __init__(
        self, loaders: Mapping[str, Callable[[], "Detector"]], limits: Limits, *, join_requests: bool = True
    ) -> None:
        self.tasks = list(loaders)
        self.limits = limits
        self.join_requests = join_requests
        self.batcher = Batcher()
        self._loaders = loaders
        self._detectors: dict[str, Detector] = {}
        self._loading = asyncio.Lock()

    async def detector(self, task: str | None) -> "Detector":
        """A request picks among the served names; it can never point at a task file."""
        name = task or self.tasks[0]
        if name not in self._loaders:
            raise InputError(f"task: this server offers {', '.join(self.tasks)}, not {name[:80]!r}")
        if name not in self._detectors:
            async with self._loading:
                if name not in self._detectors:
                    self._detectors[name] = await asyncio.to_thread(self._loaders[name])
        return self._detectors[name]


@dataclass(frozen=True)
class Call:
    """One request's use of the service."""

    service: Service
    request: Request

    async def predict(
        self, detector: "Detector", records: Sequence[Record], *, explain: bool = False, threshold: float | None = None
    ) -> list[Result]:
        kind = (detector.task.name, explain, threshold) if self.service.join_requests else object()
        return await self.run(kind, partial(detector.predict, explain=explain, threshold=threshold), records)

    async def run(self, kind: Hashable, work: Work, records: Sequence[Record]) -> list[Any]:
        """A long request queues piece by piece, so that short ones get their turn and an abandoned one stops."""
        answers: list[Any] = []
        for piece in batched(records, BATCH_TEXTS):
            if answers and await self.request.is_disconnected():
                raise ClientDisconnect
            answers += await asyncio.wrap_future(self.service.batcher.submit(kind, work, piece))
        return answers


async def _current_call(request: Request) -> Call:
    return Call(request.app.state.service, request)


CurrentCall = Annotated[Call, Depends(_current_call)]

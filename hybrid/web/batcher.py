"""Runs the model on one thread, joining the requests that arrive while it is busy."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import islice
from typing import Any

from hybrid.records import Record

BATCH_TEXTS = 256

Work = Callable[[Sequence[Record]], Sequence[Any]]


@dataclass(frozen=True, eq=False)
class Job:
    kind: Hashable
    work: Work
    records: Sequence[Record]
    future: Future[list[Any]]


class Batcher:
    """Nothing waits for company: a job starts as soon as the thread is free, with all that queued up meanwhile."""

    def __init__(self) -> None:
        self._waiting: deque[Job] = deque()
        self._arrival = threading.Condition()
        self._is_open = True
        self._thread = threading.Thread(target=self._serve, name="hybrid-model", daemon=True)
        self._thread.start()

    def submit(self, kind: Hashable, work: Work, records: Sequence[Record]) -> Future[list[Any]]:
        """`work` gives one answer per record. Jobs of equal `kind` must have interchangeable `work`."""
        job = Job(kind, work, records, Future())
        with self._arrival:
            self._waiting.append(job)
            self._arrival.notify()
        return job.future

    def close(self) -> None:
        with self._arrival:
            self._is_open = False
            self._arrival.notify()
        self._thread.join()

    def _serve(self) -> None:
        while jobs := self._next_batch():
            if wanted := [job for job in jobs if job.future.set_running_or_notify_cancel()]:
                self._run(wanted)

    def _next_batch(self) -> list[Job]:
        with self._arrival:
            self._arrival.wait_for(lambda: self._waiting or not self._is_open)
            if not self._waiting:
                return []
            jobs = [self._waiting.popleft()]
            room = BATCH_TEXTS - len(jobs[0].records)
            for job in list(self._waiting):
                if job.kind == jobs[0].kind and len(job.records) <= room:
                    self._waiting.remove(job)
                    jobs.append(job)
                    room -= len(job.records)
            return jobs

    def _run(self, jobs: list[Job]) -> None:
        try:
            answers = iter(jobs[0].work([record for job in jobs for record in job.records]))
        except Exception as error:
            if len(jobs) == 1:
                return jobs[0].future.set_exception(error)
            for job in jobs:  # One client's bad text must not fail the others.
                self._run([job])
        else:
            for job in jobs:
                job.future.set_result(list(islice(answers, len(job.records))))

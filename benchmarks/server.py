"""Measures `hybrid serve` and `hybrid report` against `hybrid predict`, on the same texts and with no cache.

python -m benchmarks.server TEXTS.jsonl
"""

import argparse
import asyncio
import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.workloads import HYBRID, write_texts
from hybrid.formats import open_source
from hybrid.records import batched

CLIENTS = 16
LONE_REQUESTS = 100
REQUEST_SIZES = (1, 32)
SECONDS_PER_RUN = 8


@contextmanager
def served(workspace: Path, *options: str) -> Iterator[tuple[subprocess.Popen[str], int]]:
    """A server in a process of its own, and its port on loopback."""
    command = [*HYBRID, "serve", "--port", "0", *options]
    with subprocess.Popen(command, cwd=workspace, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            for line in process.stderr or ():
                said += line
                if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    yield process, int(address[1])
                    return
            raise RuntimeError(f"The server did not start: {said}")
        finally:
            process.terminate()


def measure_server(path: Path, count: int = 2000) -> dict[str, float]:
    """The command's throughput leaves out its start-up, which a running server does not pay either."""
    texts = list(dict.fromkeys(record.text for record in islice(open_source(path).records(), count)))
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        _time_command(folder, "predict", texts[:1], "labels.json")  # Compiles the model, on a first run.
        start_up = _time_command(folder, "predict", texts[:1], "labels.json")
        command_speed = len(texts) / (_time_command(folder, "predict", texts, "labels.json") - start_up)
        expected = [row["labels"] for row in json.loads((folder / "labels.json").read_bytes())]
        figures = {"texts": len(texts), "command_texts_per_second": command_speed}
        with served(folder, "--no-cache") as (_, port):
            _, waits = asyncio.run(_drive(port, texts[:LONE_REQUESTS], expected, clients=1, size=1))
            figures["lone_request_median_ms"] = 1000 * statistics.median(waits)
            for size in REQUEST_SIZES:
                speed, _ = asyncio.run(_drive(port, texts, expected, clients=CLIENTS, size=size))
                figures[f"texts_per_second_{size}_per_request"] = speed
                figures[f"share_of_command_{size}_per_request"] = speed / command_speed
        figures["report_texts_per_second"] = len(texts) / (
            _time_command(folder, "report", texts, "report.html") - start_up
        )
        figures["report_megabytes"] = (folder / "report.html").stat().st_size / 1e6
    return {name: round(value, 2) for name, value in figures.items()}


def _time_command(folder: Path, name: str, texts: Sequence[str], output: str) -> float:
    write_texts(folder / "texts.jsonl", texts)
    start = time.perf_counter()
    subprocess.run([*HYBRID, name, "texts.jsonl", "-o", output, "--no-cache"], cwd=folder, check=True)
    return time.perf_counter() - start


async def _drive(
    port: int, texts: Sequence[str], expected: Sequence[list[str]], *, clients: int, size: int
) -> tuple[float, list[float]]:
    """Texts a second, and each request's seconds. The clients are bare sockets, since they share the server's cores."""
    requests = batched(range(len(texts)), size)
    answers: dict[int, list[str]] = {}
    waits = []
    start = time.perf_counter()

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        with closing(writer):
            while (sent := time.perf_counter()) < start + SECONDS_PER_RUN and (numbers := next(requests, None)):
                labels = await _post(reader, writer, [texts[number] for number in numbers])
                waits.append(time.perf_counter() - sent)
                answers.update(zip(numbers, labels, strict=True))

    await asyncio.gather(*(client() for _ in range(clients)))
    seconds = time.perf_counter() - start
    if differing := sum(labels != expected[number] for number, labels in answers.items()):
        raise RuntimeError(f"{differing} of the server's {len(answers)} answers differ from the command's")
    return len(answers) / seconds, waits


async def _post(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, texts: list[str]) -> list[list[str]]:
    body = json.dumps({"texts": texts}).encode()
    head = "POST /v1/predict HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: "
    writer.write(f"{head}{len(body)}\r\n\r\n".encode() + body)
    headers = await reader.readuntil(b"\r\n\r\n")
    answer = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", headers)[0]))
    if not headers.startswith(b"HTTP/1.1 200"):
        raise RuntimeError(f"The server refused a request: {answer.decode()}")
    return [result["labels"] for result in json.loads(answer)["results"]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="A file of distinct texts.")
    parser.add_argument("--count", type=int, default=2000, help="How many of them to use.")
    arguments = parser.parse_args()
    print(json.dumps(measure_server(arguments.texts, arguments.count), indent=1))

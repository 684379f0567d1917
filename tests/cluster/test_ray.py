import json
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("ray")

# Runs in its own process, since Ray reads its settings once, on import.
PROGRAM = """
import json, os, signal, sys, time
from pathlib import Path
from hybrid.cluster.connection import connected

with connected("local"):
    import psutil, ray
    from hybrid.cli.main import run
    from hybrid.cluster import jobs

    assert ray.util.get_node_ip_address() == "127.0.0.1"
    assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0" and os.environ["RAY_AUTH_MODE"] == "token"
    assert not [child for child in psutil.Process().children(True) if "dashboard.py" in " ".join(child.cmdline())]

    folder = Path.cwd()

    def troubled(*arguments):
        first = arguments[-1][0].id
        (folder / f"worker-{os.getpid()}").touch()
        if first == "0":
            time.sleep(2)
        if first == "48" and not (folder / "killed").exists():
            (folder / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        from hybrid.cluster.jobs import _predict
        return _predict(*arguments)

    jobs._predict, jobs.TEXTS_PER_TASK = troubled, 16
    assert run(["predict", "in.jsonl", "--explain", "--no-cache", "--ray", "local", "-o", "ray.json"]) == 0
    assert run(["build-index", "in.jsonl", "--ray", "local", "--workspace", "on-ray"]) == 0
"""


def test_two_workers_give_the_single_process_output_though_one_is_slow_and_one_is_killed(hybrid, monkeypatch):
    from hybrid import shipped

    starter = [json.loads(line) for line in (shipped.STARTER / "memes.jsonl").read_bytes().splitlines()]
    texts = [row["text"] for row in starter[:80]] + [f"Room {number} opens at nine." for number in range(16)]
    rows = ({"id": str(number), "text": text, "labels": []} for number, text in enumerate(texts))
    Path("in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    monkeypatch.setenv("HYBRID_THREADS", "2")
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr
    assert Path("killed").exists()
    assert len(list(Path().glob("worker-*"))) >= 2

    alone = json.loads(hybrid("predict", "in.jsonl", "--explain").out)
    for spread, single in zip(json.loads(Path("ray.json").read_bytes()), alone, strict=True):
        assert [spread[key] for key in ("id", "labels", "spans")] == [single[key] for key in ("id", "labels", "spans")]
        assert spread["scores"] == pytest.approx(single["scores"], abs=2e-4)
    hybrid("build-index", "in.jsonl")
    assert [path.name for path in Path("on-ray/indexes/memes").glob("vectors*")] == [
        path.name for path in Path("indexes/memes").glob("vectors*")
    ]

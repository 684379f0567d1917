"""Measures the LLM cascade on the English memes: its routing, a fitted weight, and its tokens.

python -m recipes.llm_check CORPUS_FOLDER [--only routing|model|server] [--llm MODEL] [--llm-url URL]

`--only server` instead shows a few answers from a real server: that at --llm-url, or else `transformers serve`.
"""

import argparse
import logging
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import entr

from hybrid.decoder import cap_by_parents, decode
from hybrid.detector import Detector
from hybrid.errors import ModelError
from hybrid.evaluation.metrics import score
from hybrid.hub import fetch_model
from hybrid.llm.cascade import Cascade, Opinions
from hybrid.llm.chat import load_backend
from hybrid.llm.labeller import Labeller
from hybrid.llm.routing import DEFAULT_BUDGET, EQUAL_WEIGHT, expected_gain, top_share
from hybrid.llm.stored_weights import load_weight
from hybrid.llm.weight import fit_llm_weight
from hybrid.records import Record
from hybrid.shipped import starter_records
from hybrid.text.tokens import load_tokenizer
from recipes.corpora import MEMES, Corpora

SMALL_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
RANDOM_DRAWS = 500
SERVER_TEXTS = 3
SERVER_START_SECONDS = 180

RULES: dict[str, Callable[[np.ndarray, float], np.ndarray]] = {
    "expected gain (in use)": lambda scores, threshold: expected_gain(MEMES, scores, threshold),
    "expected errors": lambda scores, threshold: np.where(scores >= threshold, 1 - scores, scores).sum(axis=1),
    "entropy": lambda scores, threshold: (entr(scores) + entr(1 - scores)).sum(axis=1),
    "smallest margin": lambda scores, threshold: -np.abs(scores - threshold).min(axis=1),
}


@dataclass
class Split:
    records: Sequence[Record]
    gold: np.ndarray
    scores: np.ndarray
    threshold: float

    @classmethod
    def of(cls, records: Sequence[Record], detector: Detector) -> "Split":
        gold = MEMES.matrix([record.labels for record in records])
        return cls(records, gold, detector.scores(records), detector.threshold)

    def f1(self, scores: np.ndarray) -> float:
        return 100 * score(MEMES, self.gold, decode(MEMES, scores, self.threshold)).f1

    def gain_from_gold(self, priorities: np.ndarray) -> float:
        rows = top_share(priorities, DEFAULT_BUDGET)
        return self.f1(Opinions(rows, self.gold[rows], []).fused(self.scores, EQUAL_WEIGHT)) - self.f1(self.scores)


def check_routing(name: str, split: Split, rules: Sequence[str]) -> None:
    draws = np.random.default_rng(0).random((RANDOM_DRAWS, len(split.records)))
    chance = np.mean([split.gain_from_gold(draw) for draw in draws])
    print(f"Routing on {name}, gold standing in for the LLM (not an accuracy): a random 20% gains {chance:.2f} hF1")
    for rule in rules:
        gain = split.gain_from_gold(RULES[rule](cap_by_parents(MEMES, split.scores), split.threshold))
        print(f"  {rule}: {gain:.2f}, {gain / chance:.2f} times as much")


def check_model(detector: Detector, validation: Split, dev: Split, llm: str, llm_url: str | None) -> None:
    print("On validation,", fit_llm_weight(detector, validation.records, llm, llm_url))
    backend = load_backend(llm, llm_url)
    weight = load_weight(detector.workspace, MEMES, backend.name) or 0.0
    cascade = Cascade(Labeller(MEMES, backend, detector.workspace, cache=True))
    opinions = cascade.consult(dev.records, dev.scores, dev.threshold, detector.neighbours)
    for name, share in (("no LLM", 0), ("equal weight", EQUAL_WEIGHT), (f"the fitted weight {weight}", weight)):
        print(f"Dev hF1 with {name}: {dev.f1(opinions.fused(dev.scores, share)):.2f}")
    print(cascade.summary())
    questions = [question for row in opinions.rows for question in cascade.labeller.questions(dev.records[row].text)]
    system, *users = map(
        len,
        load_tokenizer(fetch_model(SMALL_LLM).folder).ids(
            [questions[0].system, *(question.user for question in questions)]
        ),
    )
    per_thousand = 1000 * DEFAULT_BUDGET / len(opinions.rows)
    print(
        f"Prompt tokens per thousand texts: {per_thousand * (system * len(users) + sum(users)):,.0f} by the tokenizer "
        f"of {SMALL_LLM}, {per_thousand * sum(question.prompt_tokens for question in questions):,.0f} as estimated. "
        f"{system} of each prompt are the shared instructions."
    )


@contextmanager
def transformers_server(llm: str) -> Iterator[tuple[str, str]]:
    """The model's name there, and the URL."""
    folder = str(fetch_model(llm).folder)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    command = [str(program), "serve", folder, "--host", "127.0.0.1", "--port", str(port), "--log-level", "error"]
    with subprocess.Popen(command) as server:
        try:
            deadline = time.monotonic() + SERVER_START_SECONDS
            while not _is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise ModelError("`transformers serve` did not start")
                time.sleep(0.5)
            yield folder, f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def check_server(detector: Detector, llm: str, llm_url: str) -> None:
    texts = [record.text for record in starter_records(MEMES) if record.lang == "en"][:SERVER_TEXTS]
    labeller = Labeller(MEMES, load_backend(llm, llm_url), detector.workspace, cache=False)
    opinions, failures = labeller.label(texts)
    for text, chosen, failure in zip(texts, decode(MEMES, opinions, 0.5), failures, strict=True):
        print(f"Through the server, {text!r}: {failure or MEMES.names(chosen)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=["routing", "model", "server"])
    parser.add_argument("--llm", default=SMALL_LLM)
    parser.add_argument("--llm-url")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("hybrid").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as workspace:
        detector = Detector.load("memes", workspace=workspace)
        if arguments.only != "server":
            validation, dev = (
                Split.of(Corpora(arguments.corpus).memes(name), detector) for name in ("validation", "dev")
            )
        if arguments.only in (None, "routing"):
            check_routing("validation", validation, list(RULES))
            check_routing("dev", dev, list(RULES)[:1])
        if arguments.only in (None, "model"):
            check_model(detector, validation, dev, arguments.llm, arguments.llm_url)
        if arguments.only == "server":
            if arguments.llm_url:
                check_server(detector, arguments.llm, arguments.llm_url)
            else:
                with transformers_server(arguments.llm) as served:
                    check_server(detector, *served)


if __name__ == "__main__":
    main()

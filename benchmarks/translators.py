"""CTranslate2 against transformers' `generate` on the same sentences: python -m benchmarks.translators."""

import argparse
import time
from itertools import product

from hybrid.hardware import available_cpus
from hybrid.hub import fetch_model
from hybrid.translation.runtimes import CTranslate2Runtime, GenerateRuntime
from hybrid.translation.seq2seq import Seq2SeqEngine

SUBJECTS = ["The mayor", "Our new minister", "Nobody in this town", "The man who sold the old school"]
CLAIMS = ["wants your money", "told the truth about the bridge", "will pay for it", "cares about the children"]
ENDINGS = [".", " this year.", ", and everyone knows it.", ", although the newspapers said the opposite last week."]
SENTENCES = [f"{subject} {claim}{ending}" for subject, claim, ending in product(SUBJECTS, CLAIMS, ENDINGS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--to", default="de")
    parser.add_argument("--sentences", type=int, default=len(SENTENCES))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    model, sentences = fetch_model(options.model), SENTENCES[: options.sentences]
    print(f"{model.name}, {len(sentences)} sentences, {available_cpus()} threads, best of {options.repeats}\n")
    print("| Runtime | Sentences per second | Same translation as the first row |\n|---|---:|---:|")
    reference: list[str | None] = []
    for runtime in (GenerateRuntime, CTranslate2Runtime):
        engine = Seq2SeqEngine(model, runtime)
        engine.translate(sentences[:2], "en", options.to)  # Converts, loads and warms up.
        seconds = []
        for _ in range(options.repeats):
            start = time.perf_counter()
            translations = engine.translate(sentences, "en", options.to)
            seconds.append(time.perf_counter() - start)
        reference = reference or translations
        same = sum(ours == theirs for ours, theirs in zip(translations, reference, strict=True))
        print(f"| {runtime.name} | {len(sentences) / min(seconds):.1f} | {same / len(sentences):.0%} |", flush=True)


if __name__ == "__main__":
    main()

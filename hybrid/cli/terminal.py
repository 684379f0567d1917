"""Prints one explained result for a person."""

import re
import sys

from hybrid.records import Result
from hybrid.taxonomy import Task
from hybrid.text.cleaning import replace_surrogates

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
COLOURS = ("yellow", "cyan", "magenta", "green", "red", "blue")
LONGEST_QUOTE = 100


def printable(text: str) -> str:
    """The same length, with nothing that a terminal would obey."""
    return CONTROL.sub(" ", replace_surrogates(text))


def print_result(task: Task, result: Result, *, with_neighbours: bool = False) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(file=sys.stdout, soft_wrap=True)
    text, scores, spans = printable(result.record.text), result.scores or {}, result.spans or []
    labels = sorted(result.labels, key=lambda label: -scores[label])
    colours = {label: COLOURS[number % len(COLOURS)] for number, label in enumerate(labels)}
    shown = Text(text)
    for span in sorted(spans, key=lambda span: span.start - span.end):  # Words are painted over passages.
        colour = colours[span.label]
        shown.stylize(
            f"black on {colour}" if task.labels[span.label].word_level else f"underline {colour}", span.start, span.end
        )
    console.print(shown, end="\n\n")
    for label in labels:
        about = f" ({scores[label]:.0%}): {task.labels[label].definition}"
        console.print(Text.assemble((printable(label), f"bold {colours[label]}"), printable(about)))
        if quotes := [_quoted(text[span.start : span.end]) for span in spans if span.label == label]:
            console.print(Text("    " + ", ".join(quotes), "dim"))
    if result.status:
        console.print(Text(f"Something failed: {printable(result.status)}"))
    elif not labels:
        console.print("No technique found.")
    for neighbour in (result.neighbours or ()) if with_neighbours else ():
        like = _quoted(printable(neighbour.text)) if neighbour.text else "an average of training examples"
        console.print(
            Text(f"Like {like} ({neighbour.share:.0%} of the vote): {', '.join(neighbour.labels) or 'plain'}")
        )
    if labels:
        console.print("\nA technique is not proof that a claim is false.", style="dim")


def _quoted(words: str) -> str:
    words = " ".join(words.split())
    return f"“{words[:LONGEST_QUOTE]}{'…' * (len(words) > LONGEST_QUOTE)}”"

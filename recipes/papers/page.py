"""Writes docs/papers.md from the recipe and the stored results."""

import math
from statistics import mean, stdev
from typing import Any

INTRODUCTION = """# The two papers, reproduced

`hybrid` offers the methods of two shared-task papers as [options of its one pipeline](training.md#the-papers-methods):

- Chatterjee, Pranjić, Koloski, Pivovarova and Pollak, *whatdoyoumeme at SemEval-2024 Task 4*
- Costa, Hamilton and Kosseim, *CLaC at SemEval-2023 Task 3*

`scripts/reproduce CORPUS_FOLDER` runs the rows of `recipes/papers/recipe.toml` that have no result yet, keeps the
results in `recipes/papers/results.json`, and writes this page. Rows run reduced unless you pass `--full`.
`--only TEXT` picks rows by table or name, and `--translator` names the model for rows that need one.

Every row differs from the papers in these ways: tokens are mean-pooled, batches are sized in tokens, long texts are
read in windows, the threshold is fitted on validation, predictions go through the top-down decoder in int8, and the
training memes that also occur in validation or dev are dropped. Figures are F1 times 100.
"""


def write_page(tables: list[dict[str, Any]], results: dict[str, Any]) -> str:
    lines = [INTRODUCTION]
    for table in tables:
        lines += [
            f"## {table['title']}",
            "",
            table["note"],
            "",
            "| System | Scored on | Paper | Ours | Run |",
            "|---" * 5 + "|",
        ]
        for row in table["row"]:
            result = results.get(row_key(table, row), {"run": "not reproduced: not run, for lack of CPU time"})
            figures = {**table["defaults"], **row}["paper"]
            cells = (
                ", ".join(name.partition(">")[0] for name in figures),
                ", ".join("–" if math.isnan(figure) else f"{100 * figure:.1f}" for figure in figures.values()),
                ", ".join(_spread(result["scores"].get(name, [])) for name in figures) if "scores" in result else "–",
            )
            lines.append(f"| {row['name']} | {' | '.join(cells)} | {result['run']} |")
        lines.append("")
    return "\n".join(lines)


def row_key(table: dict[str, Any], row: dict[str, Any]) -> str:
    return f"{table['title'].split(':')[0]}: {row['name']}"


def _spread(scores: list[float]) -> str:
    if not scores:
        return "–"
    return f"{100 * mean(scores):.1f}" + (f" ± {100 * stdev(scores):.1f}" if len(scores) > 1 else "")

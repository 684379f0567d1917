"""Keeps a CSV cell from running as a formula, in a way that can be undone on reading."""

import re

# Apostrophes count too, so that no two cells are guarded alike. A plain negative number is no formula.
RISKY = re.compile(r"(?!-\d+(?:\.\d+)?\Z)'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def guard(cell: str) -> str:
    return f"'{cell}" if RISKY.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and RISKY.match(cell, 1) else cell

"""Writes the report as one file, in flat memory. Its script does the counting, so that filters reach the charts."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any

from hybrid import __version__
from hybrid.progress import log
from hybrid.records import Result, batched
from hybrid.report.description import describe
from hybrid.report.rows import MAX_COLUMNS, RowPacker
from hybrid.storage.atomic import atomic_path
from hybrid.text.cleaning import replace_surrogates

if TYPE_CHECKING:
    from hybrid.detector import Detector

STATIC = Path(__file__).with_name("static")
STYLES = (STATIC / "../../web/static/shared/base.css", STATIC / "report.css")
IMPORT = re.compile(r'^import [^;]* from "([^"]+)";\n', re.MULTILINE)
ROWS_PER_BLOCK = 1000


def write_report(results: Iterable[Result], detector: "Detector", path: Path, title: str) -> None:
    style = "".join(sheet.read_text("utf-8") for sheet in STYLES)
    script = _with_imports(STATIC / "main.js", set())
    head = Template((STATIC / "report.html").read_text("utf-8")).substitute(
        title=html.escape(replace_surrogates(title)),
        made=f"Made on {date.today()} by hybrid {__version__}",
        policy=f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:",
        style=style,
        script=script,
    )
    packer = RowPacker(detector.task)
    with atomic_path(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as page:
        page.write(head)
        for rows in batched(map(packer.pack, results), ROWS_PER_BLOCK):
            page.write(_data_block("rows", rows))
        page.write(_data_block("summary", {"task": describe(detector), "columns": list(packer.columns)}))
        page.write("</body>\n</html>\n")
    if packer.dropped_columns:
        log.warning("The report offers breakdowns by the first %d columns only.", MAX_COLUMNS)


def _with_imports(module: Path, included: set[Path]) -> str:
    """A module preceded by all that it imports, as one script: a lone file can fetch nothing."""
    module = module.resolve()
    if module in included:
        return ""
    included.add(module)
    source = module.read_text("utf-8")
    imported = [_with_imports(module.parent / name, included) for name in IMPORT.findall(source)]
    return "".join([*imported, IMPORT.sub("", source)])


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _data_block(kind: str, content: Any) -> str:
    """With no "<" left in it, no text can end the element."""
    encoded = json.dumps(content, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" class="{kind}">{replace_surrogates(encoded)}</script>\n'

"""Which reader a file needs, by its suffix or, where that says little, by its first bytes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

from hybrid.errors import InputError, require_extra
from hybrid.formats import semeval2023
from hybrid.formats.columns import TEXT, fold_column, role_names
from hybrid.formats.delimited import SEPARATOR
from hybrid.formats.files import InputFile
from hybrid.records import Record

SNIFFED_CHARACTERS = 4000
STRAY_NULS = 3


@dataclass(frozen=True)
class Kind:
    """`module` has a function `read`, and is imported only when a file needs it."""

    module: str
    is_prose: bool = False
    needs: tuple[str, ...] = ()

    @property
    def may_hold_labels(self) -> bool:
        return self is OFFICIAL_2023 or not (self.is_prose or self is IMAGE)

    def read(self, file: InputFile) -> Iterator[Record]:
        require_extra("formats", *self.needs)
        return import_module(f"hybrid.formats.{self.module}").read(file)


JSON = Kind("json_files")
DELIMITED = Kind("delimited")
EXCEL = Kind("workbooks", needs=("openpyxl",))
OTHER_WORKBOOK = Kind("workbooks", needs=("openpyxl", "python_calamine"))
PARQUET = Kind("parquet", needs=("pyarrow",))
IMAGE = Kind("image_files")
OFFICIAL_2023 = Kind("semeval2023", is_prose=True)
PLAIN_TEXT = Kind("plain_text", is_prose=True)
HTML = Kind("web_pages", is_prose=True, needs=("lxml", "bs4"))
PDF = Kind("pdf", is_prose=True, needs=("pypdf",))
DOCX = Kind("word", is_prose=True, needs=("docx",))
QUICK = (JSON, DELIMITED, PARQUET, OFFICIAL_2023, PLAIN_TEXT)

BY_SUFFIX = {
    suffix: kind
    for kind, suffixes in {
        JSON: ".json .jsonl .ndjson",
        DELIMITED: ".csv .tsv .tab",
        EXCEL: ".xlsx .xlsm",
        OTHER_WORKBOOK: ".xls .ods",
        PARQUET: ".parquet .pq",
        IMAGE: ".png .jpg .jpeg .webp .gif .bmp .tif .tiff",
        OFFICIAL_2023: ".template",
        PLAIN_TEXT: ".txt .text .md",
        HTML: ".html .htm .xhtml",
        PDF: ".pdf",
        DOCX: ".docx",
    }.items()
    for suffix in suffixes.split()
}
SIGNATURES = {b"%PDF-": PDF, b"PAR1": PARQUET, b"\x89PNG": IMAGE, b"\xff\xd8\xff": IMAGE, b"GIF8": IMAGE}
ZIP_SIGNATURE = b"PK\x03\x04"
JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{|"|\]\s*\Z))')
HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|article|div|p|h1)\b", re.IGNORECASE)


def kind_of(file: InputFile) -> Kind:
    kind = BY_SUFFIX.get(file.suffix)
    if file.suffix and kind is None:
        raise InputError(
            f"{file.name}: cannot read {file.suffix} files. Unpack it, or save it as one of {' '.join(BY_SUFFIX)}"
        )
    if kind is PLAIN_TEXT and _is_official_article(file):
        return OFFICIAL_2023
    if kind is DELIMITED and file.suffix != ".csv":
        return OFFICIAL_2023 if semeval2023.ROW.fullmatch(_first_line(_head(file))) else kind
    if kind is None:
        return _by_signature(file) or _by_text(file)
    return _by_text(file) if file.suffix == ".txt" else kind


def _is_official_article(file: InputFile) -> bool:
    return bool(semeval2023.ARTICLE_NAME.fullmatch(file.path.name)) and "-articles-" in file.path.absolute().parent.name


def _head(file: InputFile) -> str:
    with file.text() as stream:
        return stream.read(SNIFFED_CHARACTERS).lstrip("\ufeff")


def _first_line(head: str) -> str:
    return re.split("[\r\n]", head.lstrip(), maxsplit=1)[0]


def _by_signature(file: InputFile) -> Kind | None:
    start = file.head(len(max(SIGNATURES, key=len)))
    if start.startswith(ZIP_SIGNATURE):
        raise InputError(f"{file.name}: a workbook, a Word file or an archive must be given as a file with its suffix")
    return next((kind for signature, kind in SIGNATURES.items() if start.startswith(signature)), None)


def _by_text(file: InputFile) -> Kind:
    head = _head(file)
    line = _first_line(head)
    if head.count("\0") > STRAY_NULS:
        raise InputError(f"{file.name}: not a text file. If it is UTF-16, add --encoding utf-16-le")
    if JSON_START.match(head):
        return JSON
    if HTML_START.match(head):
        return HTML
    if semeval2023.ROW.fullmatch(line):
        return OFFICIAL_2023
    names = {fold_column(cell) for cell in SEPARATOR.split(line)}
    # A sentence may well start with "Comment," so one such word does not make a header.
    is_header = TEXT.name in names or len(names & role_names(file.options)) > 1
    return DELIMITED if (is_header and len(names) > 1) or file.options.text_column else PLAIN_TEXT

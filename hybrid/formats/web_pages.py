"""Reads the paragraphs of a saved web page, without its menus and scripts."""

import re
from collections.abc import Iterator

from bs4 import UnicodeDammit
from lxml import etree, html

from hybrid.errors import InputError
from hybrid.formats.files import InputFile, reading
from hybrid.formats.limits import MAX_DOCUMENT_BYTES
from hybrid.formats.paragraphs import paragraph_records
from hybrid.records import Record

BLOCK = re.compile(
    "address|article|blockquote|caption|center|dd|details|div|dl|dt|figcaption|figure|form|h[1-6]|header|hr|li|main|"
    "ol|p|pre|section|summary|table|td|th|tr|ul"
)
NOT_CONTENT = re.compile(
    "aside|button|dialog|footer|head|iframe|nav|noscript|script|select|style|svg|template|textarea"
)
NOT_CONTENT_ROLES = {"banner", "complementary", "contentinfo", "dialog", "navigation", "search"}
HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
OUTERMOST = "//{0}[not(ancestor::{0})]"
MAIN_SHARE = 1 / 3
# No parsed text holds this character.
BREAK = "\0"


def read(file: InputFile) -> Iterator[Record]:
    named = [file.options.encoding] if file.options.encoding else []
    markup = UnicodeDammit(file.content(MAX_DOCUMENT_BYTES), named, is_html=True).unicode_markup or ""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    with reading(file, "HTML"):
        root = etree.fromstring(markup.encode(errors="replace"), parser)
    if fatal := parser.error_log.filter_from_fatals():  # The parser stops there and keeps what it has.
        raise InputError(f"{file.name}, line {fatal[0].line}: cannot be read as HTML ({fatal[0].message.strip()!r})")
    return paragraph_records(file, [] if root is None else _main_paragraphs(root))


def _main_paragraphs(root: html.HtmlElement) -> list[str]:
    """Those of the page's articles or its main part, if they are a fair share of all."""
    everything = _paragraphs(root)
    for tag in ("article", "main"):
        inside = [paragraph for part in root.xpath(OUTERMOST.format(tag)) for paragraph in _paragraphs(part)]
        if sum(map(len, inside)) >= MAIN_SHARE * sum(map(len, everything)):
            headline = [paragraph for heading in root.xpath("(//h1)[1]") for paragraph in _paragraphs(heading)]
            return [paragraph for paragraph in headline if paragraph not in inside] + inside
    return everything


def _paragraphs(part: html.HtmlElement) -> list[str]:
    pieces = []
    walk = etree.iterwalk(part, ("start", "end"))
    for event, element in walk:
        if BLOCK.fullmatch(element.tag):
            pieces.append(BREAK)
        if event == "end":
            pieces.append("" if element is part else _flowed(element.tail))
        elif _is_furniture(element):
            walk.skip_subtree()
        else:
            pieces.append("\n" if element.tag == "br" else _flowed(element.text))
    # Old pages part their paragraphs with two line breaks.
    blocks = re.split(rf"{BREAK}|\n *\n", "".join(pieces))
    lines = ([" ".join(line.split()) for line in block.strip().split("\n")] for block in blocks if block.strip())
    return ["\n".join(block) for block in lines]


def _flowed(text: str | None) -> str:
    return text.replace("\n", " ") if text else ""


def _is_furniture(element: html.HtmlElement) -> bool:
    return (
        bool(NOT_CONTENT.fullmatch(element.tag))
        or element.get("role") in NOT_CONTENT_ROLES
        or element.get("hidden") is not None
        # Some pages hide the whole body until their scripts have run.
        or (element.tag not in ("html", "body") and bool(HIDDEN_STYLE.search(element.get("style", ""))))
    )

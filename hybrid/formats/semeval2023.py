"""The official 2023 layout: a folder of articles beside a template, a label file and a folder of spans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from pathlib import Path

from hybrid.errors import InputError
from hybrid.formats.files import InputFile, ReadOptions
from hybrid.formats.rows import NO_TEXT, checked_text, paragraph_id
from hybrid.records import Record, Span

ARTICLE_NAME = re.compile(r"article(\d+)\.txt", re.IGNORECASE)
ROW = re.compile(r"\ufeff?(\d+)\t(\d{1,9})(?:\t(.*))?", re.DOTALL)
SPAN_ROW = re.compile(r"\ufeff?\d+\t([^\t]+)\t(\d{1,9})\t(\d{1,9})")
GLUED_ROW = re.compile(r"(\d{1,20})\t(\d{1,9})\t")
FOLDER_LANGUAGES = {"ge": "de", "po": "pl", "gr": "el"} | {
    code: code for code in ("en", "fr", "it", "ru", "es", "ka", "de", "pl", "el")
}


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of a label file, which ends in labels, or of a template, which ends in the text."""

    article: str
    paragraph: int
    rest: str
    origin: str


def read_articles(folder: Path, lang: str | None = None) -> Iterator[Record]:
    """One labelled record per row of the label file beside `folder`."""
    return read_folder(folder, ReadOptions(lang=lang, need_labels=True))


def read_folder(folder: Path, options: ReadOptions) -> Iterator[Record]:
    """The paragraphs that the template lists, else those of the label file, else every line with text."""
    options, articles = _with_language(options, folder), _articles(folder)
    template, labels = (_beside(folder, "articles", "labels", suffix) for suffix in (".template", ".txt"))
    if options.need_labels and not labels:
        raise InputError(f"{folder}: no label file beside it, as train-labels-subtask-3.txt is for train-articles-...")
    if template and not options.need_labels:
        yield from _paragraphs(_unglued(_entries(InputFile(template, options)), articles), articles, options)
    elif labels:
        yield from _labelled(InputFile(labels, options), articles)
    else:
        for article, path in articles.items():
            yield from _every_line(article, InputFile(path, options))


def read(file: InputFile) -> Iterator[Record]:
    """A template, a label file or submission, or one article out of its folder."""
    file.options = options = _with_language(file.options, file.path)
    if named := ARTICLE_NAME.fullmatch(file.path.name):
        file.options = _with_language(options, file.path.absolute().parent)
        return _every_line(named[1], file)
    folder = _beside(file.path.with_suffix(""), "labels", "articles", "")
    articles = _articles(folder) if folder else {}
    if file.suffix != ".template":
        return _labelled(file, articles)
    if options.need_labels:
        if not (labels := file.path.with_suffix(".txt")).is_file():
            raise InputError(f"{file.name}: a template holds no labels, and there is no {labels.name} beside it")
        return _labelled(InputFile(labels, options), articles)
    if articles:
        return _paragraphs(_unglued(_entries(file), articles), articles, options)
    return (_record(entry, entry.rest, options) for entry in _entries(file))


def _with_language(options: ReadOptions, path: Path) -> ReadOptions:
    return replace(options, lang=options.lang or FOLDER_LANGUAGES.get(path.absolute().parent.name.lower()))


def _beside(path: Path, own: str, other: str, suffix: str) -> Path | None:
    if not path.name or path.name == "..":
        path = path.resolve()
    sibling = path.parent / (path.name.replace(own, other) + suffix)
    return sibling if own in path.name and sibling.exists() else None


def _articles(folder: Path) -> dict[str, Path]:
    found = {named[1]: path for path in folder.glob("*") if (named := ARTICLE_NAME.fullmatch(path.name))}
    return dict(sorted(found.items(), key=lambda item: int(item[0])))


def _matches(file: InputFile, pattern: re.Pattern[str], expected: str) -> Iterator[tuple[re.Match[str], str]]:
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            origin = f"{file.name}, line {number}"
            if not (found := pattern.fullmatch(line.rstrip("\r\n "))):
                raise InputError(f"{origin}: expected {expected}, separated by tabs")
            yield found, origin


def _entries(file: InputFile) -> Iterator[Entry]:
    for row, origin in _matches(file, ROW, "an article's number, a paragraph's number and its labels or text"):
        yield Entry(row[1], int(row[2]), row[3] or "", origin)


def _unglued(entries: Iterator[Entry], articles: dict[str, Path]) -> Iterator[Entry]:
    """Merged templates lack the line break between some rows, so an article's id follows the text before it."""
    for entry in entries:
        yield entry
        for digits, paragraph in GLUED_ROW.findall(entry.rest):
            if article := next((digits[cut:] for cut in range(len(digits)) if digits[cut:] in articles), None):
                yield Entry(article, int(paragraph), "", entry.origin)


def _record(entry: Entry, text: str, options: ReadOptions) -> Record:
    return Record(
        paragraph_id(entry.article, entry.paragraph),
        checked_text(text, entry.origin),
        lang=options.lang,
        article=entry.article,
        paragraph=entry.paragraph,
        made=True,
        status=NO_TEXT if options.need_text and not text.strip() else None,
        origin=entry.origin,
    )


def _every_line(article: str, file: InputFile) -> Iterator[Record]:
    for number, line in enumerate(file.lines("\n"), 1):
        if line.strip():
            yield _record(Entry(article, number, "", f"{file.name}, line {number}"), line.rstrip("\r\n"), file.options)


def _located(
    entries: Iterator[Entry], articles: dict[str, Path], options: ReadOptions
) -> Iterator[tuple[Entry, Record, int]]:
    """Each entry with its paragraph, and the offset of that in the article."""
    # Span offsets count a byte-order mark and both characters of a CRLF.
    for article, group in groupby(entries, lambda entry: entry.article):
        listed = list(group)
        if article not in articles:
            raise InputError(f"{listed[0].origin}: there is no article{article}.txt in the folder of articles")
        file = InputFile(articles[article], options)
        lines = list(file.lines("\n"))
        if lines and file.head(3) == b"\xef\xbb\xbf" and not options.encoding:
            lines[0] = "\ufeff" + lines[0]
        starts = [0, *accumulate(map(len, lines))]
        for entry in listed:
            if not 0 < entry.paragraph <= len(lines):
                raise InputError(f"{entry.origin}: {file.name} has no line {entry.paragraph}")
            text = lines[entry.paragraph - 1].rstrip("\r\n")
            yield entry, _record(entry, text, options), starts[entry.paragraph - 1]


def _paragraphs(entries: Iterator[Entry], articles: dict[str, Path], options: ReadOptions) -> Iterator[Record]:
    return (record for _, record, _ in _located(entries, articles, options))


def _labelled(file: InputFile, articles: dict[str, Path]) -> Iterator[Record]:
    if not articles:
        if file.options.need_text:
            raise InputError(
                f"{file.name}: it has the rows of a 2023 label file, but no folder of articles lies beside it, "
                "as dev-articles-subtask-3 does for dev-labels-subtask-3.txt. A table needs a header"
            )
        yield from (replace(_record(entry, "", file.options), labels=_labels(entry)) for entry in _entries(file))
        return
    span_folder = file.path.with_name(f"{file.path.stem}-spans")
    for article, paragraphs in groupby(_located(_entries(file), articles, file.options), lambda row: row[0].article):
        spans = _spans(span_folder / f"article{article}-labels-subtask-3.txt") if span_folder.is_dir() else None
        for entry, record, start in paragraphs:
            inside = None if spans is None else _spans_inside(spans, start, len(record.text))
            yield replace(record, labels=_labels(entry), spans=inside)


def _labels(entry: Entry) -> tuple[str, ...]:
    """One string where a name may hold a comma, which only the task can tell."""
    return (entry.rest,) if ", " in entry.rest else tuple(filter(None, entry.rest.strip().split(",")))


def _spans(path: Path) -> list[Span]:
    if not path.exists():
        return []
    rows = _matches(InputFile(path, ReadOptions()), SPAN_ROW, "an article's number, a label, a start and an end")
    return [Span(int(row[2]), int(row[3]), row[1]) for row, _ in rows]


def _spans_inside(spans: list[Span], start: int, length: int) -> tuple[Span, ...]:
    return tuple(
        Span(max(span.start - start, 0), min(span.end - start, length), span.label)
        for span in spans
        if span.start < start + length and span.end > start
    )

"""Finds the columns that matter by their usual names."""

import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from hybrid.errors import InputError
from hybrid.formats.files import ReadOptions

LISTED_COLUMNS = 30


def fold_column(name: str) -> str:
    """A column's name without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold())) or name


def list_columns(columns: Collection[str]) -> str:
    shown = [repr(column[:60]) for column in columns][:LISTED_COLUMNS]
    return ", ".join(shown) + (", ..." if len(columns) > LISTED_COLUMNS else "") or "none"


@dataclass(frozen=True)
class Role:
    """A column called `name` wins outright. Failing that, there must be just one among `synonyms`."""

    name: str
    synonyms: frozenset[str]
    remedy: str

    def find(self, columns: Collection[str], place: str, chosen: str | None = None) -> str | None:
        if (wanted := chosen or self.name) in columns:
            return wanted
        for names in [{fold_column(wanted)}] if chosen else [{wanted}, self.synonyms]:
            matches = [column for column in columns if fold_column(column) in names]
            if len(matches) > 1:
                raise InputError(
                    f"{place}: any of {list_columns(matches)} could be the {self.name} column. {self.remedy}"
                )
            if matches:
                return matches[0]
        if chosen:
            raise InputError(f"{place}: no column {chosen!r}. The columns are {list_columns(columns)}")
        return None

    def missing(self, columns: Collection[str], place: str) -> InputError:
        return InputError(f"{place}: no {self.name} column. The columns are {list_columns(columns)}. {self.remedy}")


def _names(names: str) -> frozenset[str]:
    return frozenset(map(fold_column, names.split()))


TEXT = Role(
    "text",
    _names(
        "texts content contents message body full_text tweet tweet_text post post_text message_text comment "
        "comment_text caption paragraph sentence meme_text ocr_text article_text raw_content selftext transcript "
        "texte texto testo tekst текст съобщение сообщение порака κείμενο ტექსტი نص النص"
    ),
    "Name it with --text-column",
)
ID = Role(
    "id",
    _names(
        "ids id_str uid uuid identifier post_id tweet_id message_id msg_id comment_id meme_id text_id doc_id "
        "document_id record_id row_id item_id ид идентификатор"
    ),
    "Name it with --id-column",
)
LABELS = Role(
    "labels",
    _names("label techniques technique gold gold_labels gold_label persuasion_techniques етикети метки техники"),
    "Call the column of labels 'labels'",
)
LANG = Role("lang", _names("language language_code lang_code език язык"), "Call the column of languages 'lang'")
OTHER_USUAL_COLUMNS = _names("date time created_at timestamp author user username source url status spans")


def role_names(options: ReadOptions) -> frozenset[str]:
    """The folded names of every column that may take a role."""
    chosen = [fold_column(name) for name in (options.text_column, options.id_column) if name]
    return frozenset(chosen).union(*({role.name, *role.synonyms} for role in (TEXT, ID, LABELS, LANG)))


def header_position(rows: Iterable[Iterable[object]], options: ReadOptions) -> int | None:
    """Which of a table's first rows is the header; a title and notes may stand above it."""
    usual, text = role_names(options) | OTHER_USUAL_COLUMNS, fold_column(options.text_column or TEXT.name)
    best, best_count, widest = None, 0, 0
    for position, row in enumerate(rows):
        names = [fold_column(str(cell)[:200]) for cell in row if str(cell).strip()]
        if text in names and len(names) > 1:
            return position
        count = len(usual.intersection(names))
        # One usual word, such as "comment", may be a mere cell under a header that has none.
        if count > best_count and (count > 1 or text in names or len(names) > widest):
            best, best_count = position, count
        widest = max(widest, len(names))
    return best

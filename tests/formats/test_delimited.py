import csv
import io
import random
import unicodedata

import pytest

CLEAN = 'id,text\n007,"Zoë says ""no"", twice; loudly"\n12,Кметът лъже\n'
EXPECTED = [("007", 'Zoë says "no", twice; loudly'), ("12", "Кметът лъже")]


def separated(separator):
    return CLEAN.replace("id,", f"id{separator}").replace("7,", f"7{separator}").replace("2,", f"2{separator}")


VARIANTS = {
    "clean": CLEAN,
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "pipes": separated("|"),
    "spaces after commas": separated(", "),
    "separator hint": "sep=;\n" + separated(";"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,\n"),
    "title": 'Posts, "March\nComment,exported by Mira\n\n' + CLEAN,
    "title that is a column name": "Text\n" + CLEAN,
    "padded header": CLEAN.replace("id,text", " ID , Text\u00a0"),
    "synonyms": CLEAN.replace("id,text", "Post ID,Full_Text"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "joined files": CLEAN.replace("\n12", "\nid,text\n12"),
    "no last line break": CLEAN.rstrip(),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_read_as_the_clean_file(save, pairs, variant):
    assert pairs(save("данни/Posts.CSV", VARIANTS[variant])) == EXPECTED


def test_decomposed_column_names_match(save, texts):
    path = save("a.csv", unicodedata.normalize("NFD", "id,légende\n1,Hello\n"))
    assert texts(path, text_column="Légende") == ["Hello"]


def test_legacy_code_page_needs_its_option(save, texts, refused):
    path = save("a.csv", "id,text\n1,Hello\n2,Кметът\n".encode("cp1251"))
    refused(path, "line 3: not valid utf-8.*--encoding")
    assert texts(path, encoding="cp1251") == ["Hello", "Кметът"]


def test_single_column_keeps_its_commas_and_is_numbered(save, pairs):
    assert pairs(save("a.csv", "text\nWake up, people\nNo; never\n")) == [(1, "Wake up, people"), (2, "No; never")]


def test_tsv_joined_by_a_script_keeps_its_quotes(save, texts):
    assert texts(save("a.tsv", 'id\ttext\n1\t"No" he said\n2\tYes\n')) == ['"No" he said', "Yes"]
    assert texts(save("b.tsv", 'id\ttext\n1\t"Opens\n2\tcloses"\n')) == ['"Opens', 'closes"']


def test_other_columns_language_and_origin(save, read):
    path = save("a.csv", "id,text,Language,status\n1,a,BG,draft\n2,b,,\n3,c,und,\n4,d,ｅｎ,\n")
    records = read(path, lang="Macedonian")
    assert [record.lang for record in records] == ["bg", "mk", "mk", "en"]
    assert (records[0].columns, records[0].status, records[0].origin) == ({"status": "draft"}, None, "a.csv, row 2")


def test_empty_text_has_a_status_and_a_missing_id_takes_no_other(save, read):
    records = read(save("a.csv", "id,text\n2, \n,Hello\n"))
    assert [(record.id, record.status) for record in records] == [("2", "no text"), ("row-2", None)]


BAD = {
    "empty": ("", "empty"),
    "blank": ("\n \n", "empty"),
    "no text column": ("id,words\n1,a\n", "no text column.*'id', 'words'.*--text-column"),
    "no text column, no rows": ("id,words\n", "no text column"),
    "no header": ("Wake up\nNever\n", "no text column"),
    "a usual name among the cells": ("kind,words\ncomment,a\ncomment,b\n", "no text column.*'kind'"),
    "two text columns": ("id,content,caption\n1,a,b\n", "'content', 'caption' could be the text"),
    "two id columns": ("post_id,doc_id,text\n1,2,b\n", "--id-column"),
    "one name twice": ("text,text\na,b\n", "two columns"),
    "unquoted separator": ("id,text\n1,a, b\n", "row 2: 3 cells"),
    "cut off": ('id,text\n1,a\n2,"b\nc', "line 3: a quote is never closed"),
    "stray quote": ('id,text\n1,"a" b\n', "line 2: a quoted cell"),
    "duplicate id": ("id,text\n1,a\n2,b\n1,c\n", "row 4: duplicate id '1', first seen in a.csv, row 2"),
    "long text": ("text\n" + "a" * 1_000_001, "row 2: .*1,000,000"),
    "long line": ("text\n" + "a" * 16_000_001, "line 2: .*16,000,000"),
    "many columns": ("text" + ",a" * 17_000, "16,384 columns"),
    "binary": (b"\x89PNG\r\n\x1a\n\xff", "not valid utf-8"),
    "terminal codes": ("\x1b[2Jwords,more\n", "no text column"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input(save, refused, case):
    content, cause = BAD[case]
    refused(save("a.csv", content), cause)


@pytest.mark.parametrize("option", ["text_column", "id_column"])
def test_bad_input_named_column(save, refused, option):
    refused(save("a.csv", CLEAN), "no column 'body'. The columns are 'id', 'text'", **{option: "body"})


def test_whatever_the_csv_module_writes_reads_back(save, pairs):
    rng = random.Random(1)
    for _ in range(150):
        rows = [(f"0{n}", "a" + "".join(rng.choices('aб ,;\t|"\n\r\u2028', k=rng.randrange(12)))) for n in range(5)]
        written = io.StringIO()
        quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        csv.writer(written, delimiter=rng.choice(",;\t|"), quoting=quoting).writerows([("id", "text"), *rows])
        assert pairs(save("a.csv", written.getvalue().encode(rng.choice(["utf-8", "utf-16"])))) == rows

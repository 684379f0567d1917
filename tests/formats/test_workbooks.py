import datetime
import zipfile

import openpyxl
import pytest

from hybrid.formats import workbooks


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def test_first_sheet_with_a_header_is_read_and_the_others_named(read, caplog):
    rows = [["March posts"], [], [" ID", "Text ", "Date"], [7, "One_x000D_", datetime.datetime(2024, 3, 1)], []]
    book = workbook(Notes=[["Collected by Mira"]], Posts=[*rows, [8.0, 1984, None, "a note"], ["009", "#NAME?"]])
    book["Posts"]["A4"].number_format = "000"
    book.save("a.XLSX")
    records = read("a.XLSX")
    assert [(record.id, record.text, record.status) for record in records] == [
        ("007", "One\r", None),
        (8, "1984", None),
        ("009", "", "no text"),
    ]
    assert (records[0].columns, records[0].origin) == ({"Date": "2024-03-01"}, "a.XLSX, sheet 'Posts', row 4")
    assert "not 'Notes'" in caplog.text


def test_open_document_sheet(pairs):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in [("id", "text"), ("007", "Да")]
    )
    with zipfile.ZipFile("a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<document><table:table table:name="A">{rows}</table:table></document>')
    assert pairs("a.ods") == [("007", "Да")]


@pytest.mark.parametrize(
    ("rows", "cause"), [([], "is empty"), ([["nr", "words"], [1, "a"]], "no text column.*'words'")]
)
def test_bad_input(refused, rows, cause):
    workbook(Posts=rows).save("a.xlsx")
    refused("a.xlsx", cause)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.ods"])
def test_bad_input_damaged(save, refused, name):
    refused(save(name, b"PK\x03\x04 and no more"), "cannot be read as a workbook")


def test_bad_input_unpacks_too_large(refused, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    workbook(Posts=[["text"], ["a"]]).save("a.xlsx")
    refused("a.xlsx", "unpacks to more")

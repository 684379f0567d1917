import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from hybrid.formats import pdf, word
from hybrid.formats.printed_lines import Line

PAGE = """<html><head><title>Gazette</title><style>p {}</style></head><body><nav><p>Home</nav><h1>Мостът</h1>
<div>Subscribe</div><article><p>A <b>vile</b>
plan &amp; more<!-- x -->.<script>track()</script><p>One<br>two<br><br>three<p hidden>Secret<ul><li>Item</ul>
<aside>Read also</aside></article><footer>Imprint</footer></body></html>"""


@pytest.mark.parametrize(
    "content",
    [PAGE, PAGE.encode("utf-16"), PAGE.replace("<head>", '<head><meta charset="windows-1251">').encode("cp1251")],
    ids=["utf-8", "utf-16", "declared"],
)
def test_web_page_gives_its_article(save, texts, content):
    assert texts(save("a.html", content)) == ["Мостът", "A vile plan & more.", "One\ntwo", "three", "Item"]


def test_teasers_do_not_displace_the_story(save, texts):
    story = "The council votes on Thursday on the new bridge."
    assert texts(save("a.html", f"<div>{story}</div><article>More</article>")) == [story, "More"]


def test_word_file_with_a_table_and_tracked_changes(texts):
    document = docx.Document()
    document.add_heading("The bridge")
    document.add_paragraph("")
    paragraph = document.add_paragraph("A ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>fine</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>vile plan</w:t></w:r></w:ins>"))
    document.add_table(1, 1).cell(0, 0).text = "In a table"
    document.save("a.docx")
    assert texts("a.docx") == ["The bridge", "A vile plan", "In a table"]


def write_pdf(pages, password=None):
    """Each page is a list of a height and a line."""

    def names(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    font = names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, content = writer.add_blank_page(595, 842), DecodedStreamObject()
        content.set_data("\n".join(f"BT /F 12 Tf 70 {y} Td ({text}) Tj ET" for y, text in lines).encode())
        page[NameObject("/Resources")] = names(Font=names(F=font))
        page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write("a.pdf")
    return "a.pdf"


def test_pdf_paragraphs_cross_pages_without_running_heads(read):
    first = [
        (800, "Wexmoor Gazette"),
        (700, "The council of Wexmoor votes on Thursday on a new cross-"),
        (686, "ing over the river, at a cost of forty-eight million crowns."),
        (660, "Nobody has said who will pay for it in the end, and so"),
        (646, "the traders of the old town have written a letter to the"),
        (40, "1"),
    ]
    second = [(800, "Wexmoor Gazette"), (700, "mayor."), (40, "2")]
    assert [(record.text, record.status) for record in read(write_pdf([first, second, []]))] == [
        (f"{first[1][1][:-1]}{first[2][1]}", None),
        (f"{first[3][1]} {first[4][1]} mayor.", None),
        ("", "no text"),
    ]


def test_arabic_stored_from_left_to_right_is_turned():
    ((line,),) = pdf._in_reading_order([[Line(".الميزانية المجلس أقر", 0, 0, 12)]])
    assert line.text == "أقر المجلس الميزانية."


BAD = {
    "scripts only": ("a.html", "<script>run()</script>", "holds no text"),
    "deep page": ("a.html", "<div>" * 5000 + "Hello", "cannot be read as HTML"),
    "cut-off pdf": ("a.pdf", "%PDF-1.7\n1 0 obj", "cannot be read as PDF"),
    "renamed text": ("a.docx", "Hello", "cannot be read as a Word file"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input(save, refused, case):
    name, content, cause = BAD[case]
    refused(save(name, content), cause)


def test_bad_input_scan(refused):
    refused(write_pdf([[]]), "If it is a scan")


def test_bad_input_password(refused):
    refused(write_pdf([[(700, "Hello")]], "secret"), "password")


@pytest.mark.parametrize("limit", ["MAX_PDF_PAGES", "MAX_DOCUMENT_BYTES"])
def test_bad_input_large_pdf(refused, monkeypatch, limit):
    monkeypatch.setattr(pdf, limit, 1)
    refused(write_pdf([[], []]), "the limit")


def test_bad_input_word_file_unpacks_too_large(refused, monkeypatch):
    monkeypatch.setattr(word, "MAX_DOCUMENT_BYTES", 1000)
    docx.Document().save("a.docx")
    refused("a.docx", "unpacks to more")

"""Drives the web page in a real browser."""

import json
import shutil
from functools import partial

import pytest
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from hybrid import Detector
from hybrid.web.access import Access

INSULT = "😡🤡 Mayor Dunwick is a spineless liar, a fraud and a pathetic traitor!"
PLAIN = "The ferry to Orlavia leaves the north pier at nine every morning."
ARABIC = "عصابة الفاسدين الخونة نهبت مدينتنا، وإن سكتّم اليوم فلن يجد أطفالكم خبزًا غدًا!"
PHONE = {"width": 360, "height": 740}


def analyse(page, text):
    expect(page.locator("#balance")).to_be_visible()
    page.get_by_label("Text to check").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#cards .text")).to_have_text(text)


def upload(page, name, content, kind="text/plain"):
    expect(page.locator("#balance")).to_be_visible()
    page.locator("#files").set_input_files({"name": name, "mimeType": kind, "buffer": content})


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return download.value.path().read_text("utf-8")


def test_the_example_shows_highlights_paths_and_neighbours(client, visit, screenshot):
    page = visit(client.base_url, viewport={"width": 1160, "height": 860})
    expect(page.get_by_text("not proof of falsehood")).to_be_visible()
    screenshot(page, "welcome")
    page.get_by_role("button", name="Try an example").click()
    for evidence in ("mark", ".definition", ".path", ".neighbours"):
        expect(page.locator(f"#cards {evidence}").first).to_be_visible()
    screenshot(page, "page")


def test_marks_cover_exactly_the_spans_after_emoji(client, visit):
    (result,) = client.post("/v1/predict", json={"texts": [INSULT], "explain": True}).json()["results"]
    page = visit(client.base_url)
    analyse(page, INSULT)
    assert result["spans"]
    for label in result["labels"]:
        page.locator(".technique").filter(has=page.locator(".chip", has_text=label)).focus()
        words = "".join(INSULT[span["start"] : span["end"]] for span in result["spans"] if span["label"] == label)
        assert "".join(page.locator("mark.lit").all_text_contents()) == words


def test_the_slider_changes_the_labels_and_the_download(client, visit):
    lowest, precision, _ = client.get("/v1/tasks/memes").json()["curve"][0]
    expected = client.post("/v1/predict", json={"texts": [INSULT], "threshold": lowest}).json()["results"]
    page = visit(client.base_url)
    analyse(page, INSULT)
    usual = page.locator(".technique").count()
    assert len(expected[0]["labels"]) > usual
    page.get_by_role("slider").press("Home")
    expect(page.locator(".technique")).to_have_count(len(expected[0]["labels"]))
    expect(page.locator("#trade-off")).to_contain_text(f"about {int(100 * precision + 0.5)}% of such labels")
    page.get_by_label("Format of the results").select_option("json")
    assert json.loads(downloaded(page, "Download")) == expected
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".technique")).to_have_count(usual)


def test_a_label_is_corrected_and_undone_with_the_keyboard(client, visit, screenshot):
    page = visit(client.base_url)
    analyse(page, PLAIN)
    page.get_by_role("button", name="Correct the labels").press("Enter")
    page.get_by_role("checkbox", name="Slogans").press("Space")
    screenshot(page, "editor")
    page.keyboard.press("Enter")
    expect(page.locator(".technique", has_text="Slogans")).to_be_visible()
    expect(page.get_by_role("tab", name="Corrections (1)")).to_be_visible()
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".technique", has_text="Slogans")).to_have_count(0)
    assert client.get("/v1/corrections").json() == {"corrections": []}


def test_a_dropped_file_is_paged_filtered_and_keeps_long_ids(client, visit, screenshot):
    rows = [{"id": 10**18 + number, "text": PLAIN if number % 10 else INSULT} for number in range(30)]
    page = visit(client.base_url)
    expect(page.locator("#balance")).to_be_visible()
    files = page.evaluate_handle(
        "text => { const files = new DataTransfer(); files.items.add(new File([text], 'posts.json')); return files }",
        json.dumps(rows),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    expect(page.locator("#cards article")).to_have_count(20)
    screenshot(page, "file")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#cards article").last).to_contain_text(str(10**18 + 29))
    page.locator("#overview button", has_text="· 3").last.click()
    expect(page.locator("#cards .text")).to_have_text([INSULT] * 3)
    page.get_by_label("Format of the results").select_option("json")
    assert [row["id"] for row in json.loads(downloaded(page, "Download"))] == [row["id"] for row in rows]


def test_labelling_follows_the_uncertainty_and_exports(client, visit, examples, screenshot):
    content = (examples / "memes.json").read_bytes()
    order = client.post("/v1/files/uncertain", files={"files": ("memes.json", content)}).json()["order"]
    texts = [json.loads(content)[place]["text"] for place in order]
    page = visit(client.base_url)
    upload(page, "memes.json", content)
    expect(page.locator("#cards article")).to_have_count(len(texts))
    page.get_by_role("tab", name="Results").press("ArrowRight")
    for text, action in zip(texts, ("Skip", "Save and next"), strict=False):
        expect(page.locator("#labelling .text")).to_have_text(text)
        screenshot(page, "labelling")
        page.get_by_role("button", name=action).click()
    expect(page.locator("#labelling .text")).to_have_text(texts[2])
    page.get_by_role("tab", name="Corrections (1)").click()
    assert json.loads(downloaded(page, "Export"))["text"] == texts[1]


def test_right_to_left_text_in_dark_mode_fits_a_phone(client, visit, screenshot):
    page = visit(client.base_url, viewport=PHONE, color_scheme="dark")
    analyse(page, ARABIC)
    expect(page.locator("#cards .text")).to_have_css("direction", "rtl")
    expect(page.locator("#cards .text")).to_be_in_viewport()
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 22, 26)")
    screenshot(page, "phone", full_page=True)
    analyse(page, "x" * 300)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_markup_in_a_text_id_file_name_and_label_stays_text(start, visit, markup, marked_up_task, tmp_path):
    client = start(loaders={"odd": partial(Detector.load, marked_up_task, workspace=tmp_path)})
    page = visit(client.base_url)
    upload(
        page,
        f"{markup}.json",
        json.dumps([{"id": markup, "text": f"{markup} refund"}, {"id": 2, "text": "x"}]).encode(),
    )
    for place in (
        "#results-title",
        "#overview",
        "article header",
        ".text",
        ".technique .chip",
        ".definition",
        ".quote",
    ):
        expect(page.locator(place).first).to_contain_text(markup)
    page.get_by_role("button", name="Correct the labels").first.click()
    expect(page.get_by_role("checkbox", name=markup)).to_be_checked()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#corrections-list .chip")).to_have_text(markup)
    upload(page, f"{markup}.json", b"[{")
    expect(page.locator("#error")).to_contain_text(markup[1:])
    assert page.locator("img[src=x], body script").count() == 0


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Reading images needs tesseract on PATH")
def test_an_image_is_read_and_an_unreadable_one_is_not_called_plain(client, visit, tmp_path, screenshot):
    image = Image.new("RGB", (640, 200), "navy")
    ImageDraw.Draw(image).text((30, 70), "THE MAYOR IS A LIAR", "white", ImageFont.load_default(56))
    image.save(tmp_path / "meme.png")
    page = visit(client.base_url)
    expect(page.locator("#balance")).to_be_visible()
    page.get_by_text("Options").click()
    page.get_by_label("Language").fill("en")
    upload(page, "meme.png", (tmp_path / "meme.png").read_bytes(), "image/png")
    expect(page.locator("#cards .text")).to_contain_text("MAYOR")
    expect(page.locator("#cards img")).to_be_visible()
    screenshot(page, "image")
    upload(page, "broken.png", b"not an image", "image/png")
    expect(page.locator("#cards .failure")).to_be_visible()
    expect(page.get_by_text("No technique found")).to_have_count(0)


def test_the_page_asks_for_the_token(start, visit):
    page = visit(start(Access(token="sesame")).base_url)
    page.locator("#token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That token was not accepted")).to_be_visible()
    page.locator("#token").fill("sesame")
    page.keyboard.press("Enter")
    analyse(page, PLAIN)


def test_the_api_docs_work_offline(client, visit, screenshot):
    page = visit(client.base_url.join("/docs"))
    page.get_by_text("/v1/predict").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"results"')
    screenshot(page, "docs")

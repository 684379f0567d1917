"""Builds reports, and reads them in a real browser."""

import json
import random
import subprocess
import sys
import tracemalloc
from collections import Counter

import pytest
from playwright.sync_api import expect

from hybrid.records import Record, Result, Span
from hybrid.report.writing import write_report

WORDS = "the mayor harbour wall town vote river people clinic receipts fraud liar homeland tonight Orlavia ferry"


def synthetic(count):
    words, chance = WORDS.split(), random.Random(0)
    for number in range(count):
        text = " ".join(chance.choices(words, k=18))
        labels = ["Doubt"] if number % 4 == 0 else []
        columns = {"posted": f"2024-{1 + number % 12:02}-15", "link": f"post/{number}"}
        record = Record(f"post-{number}.", text, lang=("en", "bg")[number % 2], columns=columns)
        yield Result(record, labels, spans=[Span(0, 12, label) for label in labels])


@pytest.fixture
def open_report(detector, visit, tmp_path):
    def open_report(results):
        write_report(results, detector, tmp_path / "report.html", "posts")
        return visit((tmp_path / "report.html").as_uri())

    return open_report


def groups(page, dimension):
    panel = page.locator("#breakdowns section").filter(has=page.locator("option").get_by_text(dimension, exact=True))
    if dimension != "Language":
        panel.locator("select").select_option(label=dimension)
    lines = panel.locator("tbody tr").evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.textContent))")
    return [(line[0], line[2]) for line in lines]


def test_counts_match_predict_and_stand_beside_the_measurements(
    hybrid, examples, detector, visit, tmp_path, screenshot
):
    rows = json.loads((examples / "memes.json").read_bytes())
    rows = [
        {**row, "date": f"2024-0{1 + n % 3}-09", "channel": ("North", "South")[n % 2]} for n, row in enumerate(rows)
    ]
    (tmp_path / "posts.json").write_text(json.dumps(rows))
    hybrid("report", "posts.json", "-o", "report.html")
    counts = Counter(label for row in json.loads(hybrid("predict", "posts.json").out) for label in row["labels"])
    label, count = next(each for each in counts.most_common() if detector.task.is_leaf[detector.task.column[each[0]]])
    measured = detector.tuning.per_label[label]

    page = visit((tmp_path / "report.html").as_uri())
    cells = page.locator("#techniques tr", has_text=label).locator("td")
    shares = [f"{int(100 * share + 0.5)}%" for share in (count / len(rows), measured["precision"], measured["recall"])]
    expect(cells).to_have_text(["", str(count), *shares, f"{measured['support']:,}"])
    expect(page.locator("#measurement")).to_contain_text("validation data")
    expect(page.locator("#texts mark").first).to_be_visible()
    screenshot(page, "report", full_page=True)
    assert {"English", "Arabic"} <= {name for name, _ in groups(page, "Language")}
    assert groups(page, "Month of date") == [("2024-01", "4"), ("2024-02", "3"), ("2024-03", "3")]
    assert groups(page, "channel") == [("North", "5"), ("South", "5")]
    page.get_by_role("button", name="South").click()
    expect(page.locator("#texts article")).to_have_count(5)
    page.get_by_role("searchbox").fill("шарлатанин")
    expect(page.locator("#texts-title")).to_have_text("No texts match")
    page.get_by_title("Remove this filter").click()
    expect(page.locator("#texts article header bdi")).to_have_text(["107"])

    page.get_by_role("button", name="Show all").click()
    page.get_by_label("Include those not found").check()
    expect(page.locator("#techniques th button")).to_have_count(len(detector.task.nodes))
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    screenshot(page, "report-phone", full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_markup_in_a_text_id_file_name_column_and_label_stays_text(hybrid, visit, markup, marked_up_task, tmp_path):
    text = f"{markup} refund </script>\u2028"
    (tmp_path / f"{markup}.json").write_text(json.dumps([{"id": markup, "text": text, markup: markup}]))
    hybrid("report", tmp_path / f"{markup}.json", "--task", marked_up_task)
    page = visit((tmp_path / "report.html").as_uri())
    for place in ("h1", "#techniques", "#technique", "article header", "article .chip"):
        expect(page.locator(place)).to_contain_text(markup)
    assert page.locator("#texts .text").text_content() == text
    assert groups(page, markup) == [(markup, "1")]
    assert page.locator("img").count() == 0


def test_months_are_read_from_the_usual_kinds_of_date(open_report):
    march_and_april = {
        "iso": ("2024-03-31T23:30:00-05:00", "2024-04-01 08:00"),
        "dotted": ("01.03.2024", "02.04.2024 10:00"),
        "american": ("3/4/2024", "4/25/2024"),
        "created_utc": (1710000000, 1713000000000),
        "day": (20240301, "20240401120000"),
        "tweeted": ("Wed Mar 13 20:19:24 +0000 2024", "Mon, 1 April 2024 10:00:00 GMT"),
    }
    columns = [{"user": 1710000000} | {name: pair[n] for name, pair in march_and_april.items()} for n in (0, 1)]
    page = open_report(Result(Record(n, "Hello", columns=own), []) for n, own in enumerate([*columns, {}]))
    for name in march_and_april:
        assert groups(page, f"Month of {name}") == [("2024-03", "1"), ("2024-04", "1"), ("(no date)", "1")]
    assert "Month of user" not in page.locator("#by-month select").inner_text()


def test_a_failed_text_is_not_counted_as_plain(open_report):
    page = open_report([Result(Record("a.png", ""), [], "unreadable"), Result(Record(2, "Liar \ud83d"), ["Doubt"])])
    expect(page.locator("#totals li")).to_contain_text(["2texts", "100%", "1of", "1with a failure"])
    expect(page.locator("#texts .failure")).to_contain_text("unreadable")
    page.locator("#technique").select_option(label="No technique")
    expect(page.locator("#texts-title")).to_have_text("No texts match")


def test_200000_texts_can_be_searched_and_broken_down(open_report):
    page = open_report(synthetic(200_000))
    expect(page.locator("#techniques tr", has_text="Doubt")).to_contain_text("50,000")
    assert len(groups(page, "link")) == 20
    assert groups(page, "Language") == [("English", "100,000"), ("Bulgarian", "100,000")]
    assert page.locator("body *").count() < 2000
    page.get_by_role("searchbox").fill("POST-199996.")
    expect(page.locator("#texts article header bdi")).to_have_text(["post-199996."])
    expect(page.locator("#texts mark")).to_have_count(1)


def test_memory_does_not_grow_with_the_texts(detector, tmp_path):
    def peak(count):
        tracemalloc.start()
        write_report(synthetic(count), detector, tmp_path / "report.html", "posts")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(8000) < 1.5 * peak(2000)


def test_a_failed_run_leaves_the_old_report(hybrid, tmp_path):
    (tmp_path / "report.html").write_text("old")
    (tmp_path / "cut.jsonl").write_text('{"id": 1, "text": "Hello"}\n{"id": 2, "te')
    assert "cut.jsonl" in hybrid("report", "cut.jsonl", status=2).err
    assert ".html" in hybrid("report", "cut.jsonl", "-o", "report.csv", status=2).err
    assert (tmp_path / "report.html").read_text() == "old"


def test_the_report_needs_no_web_extra():
    check = "import sys, hybrid.report.writing; print({'hybrid.web', 'fastapi', 'starlette'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


def test_a_calibrated_language_shows_its_own_threshold(hybrid, examples, visit, tmp_path, calibrated_bulgarian):
    hybrid("report", str(examples / "memes.json"), "-o", "report.html")
    page = visit((tmp_path / "report.html").as_uri())
    expect(page.locator("#model")).to_contain_text(f"(Bulgarian: {int(100 * calibrated_bulgarian + 0.5)}%)")
    expect(page.locator("#measurement")).to_contain_text("whereas this report uses")

import io
import json
import random

import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from benchmarks import captioned_pictures
from benchmarks.ocr import character_errors
from hybrid.errors import MissingExtraError
from hybrid.formats import images
from hybrid.formats.images import read_image_text
from hybrid.formats.ocr import pipeline, tesseract

WORDS = "They lie to you"


def captioned(lang, style="outlined", caption=None):
    try:
        return captioned_pictures.draw(caption or captioned_pictures.CAPTIONS["tuning"][lang][0], lang, style)
    except (LookupError, FileNotFoundError) as error:
        pytest.skip(f"cannot draw the picture: {error}")


def need_packs(*packs):
    if not tesseract.installed_packs().issuperset(packs):
        pytest.skip(f"needs the tesseract program. {tesseract.install_advice(packs)}")


def lettered(mode="RGB", ground="white", ink="black"):
    image = Image.new(mode, (420, 140), ground)
    ImageDraw.Draw(image).text((30, 40), WORDS, ink, ImageFont.load_default(44))
    return image


def saved(image, form="PNG", **options):
    content = io.BytesIO()
    image.save(content, form, **options)
    return content.getvalue()


@pytest.fixture
def without_tesseract(monkeypatch):
    monkeypatch.setattr(tesseract, "installed_packs", frozenset)
    pipeline._warn_once.cache_clear()


@pytest.mark.parametrize("style", captioned_pictures.STYLES)
@pytest.mark.parametrize(("lang", "packs"), [("en", []), ("bg", ["bul"]), ("mk", ["mkd"]), ("ar", ["ara"])])
def test_a_caption_is_read_with_and_without_its_language(lang, packs, style):
    need_packs(*packs)
    picture = captioned(lang, style)
    for given in (lang, None):
        text, status = read_image_text(picture.content, given)
        assert character_errors(picture.text, text) <= 3
        assert (text.count("\n"), status) == (1, None)


def test_a_latin_line_in_a_cyrillic_picture_stays_latin():
    need_packs("bul")
    picture = captioned("bg", "plain", "Кой ще плати сметката?|www.example.org")
    assert read_image_text(picture.content, "bg") == (picture.text, None)


def test_arabic_words_that_stand_apart_are_read_from_the_right():
    need_packs("ara")
    picture = captioned("ar", "plain", "الحكومة" + " " * 40 + "الشعب")
    assert read_image_text(picture.content, "ar")[0] == "الحكومة الشعب"


@pytest.mark.parametrize("form", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF"])
def test_every_format_is_read(form):
    assert read_image_text(saved(lettered(), form), "en") == (WORDS, None)


@pytest.mark.parametrize(
    "colours", [("RGBA", (0, 0, 0, 0), "black"), ("RGBA", (255, 255, 255, 0), "white"), ("I;16", 60000, 9000)]
)
def test_transparent_and_sixteen_bit_pictures_keep_their_lettering(colours):
    assert read_image_text(saved(lettered(*colours)), "en") == (WORDS, None)


def test_a_phone_photo_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 3
    assert read_image_text(saved(ImageOps.flip(ImageOps.mirror(lettered())), "JPEG", exif=exif), "en") == (WORDS, None)


def test_pictures_without_text_get_a_status():
    blank = [Image.new("RGB", size) for size in [(1, 1), (9000, 2)]] + [Image.new("RGBA", (50, 50))]
    for image in [*blank, captioned_pictures.background(random.Random(1))]:
        assert read_image_text(saved(image), None) == ("", images.NO_TEXT)


def test_what_is_no_picture_is_unreadable_and_a_listed_path_is_not_opened(tmp_path):
    (tmp_path / "private.png").write_bytes(saved(lettered()))
    for content in (b"", f"{tmp_path / 'private.png'}\n".encode(), saved(lettered())[:300], saved(lettered(), "EPS")):
        assert read_image_text(content, None) == ("", images.UNREADABLE)


def test_too_many_pixels_are_refused_from_the_header_alone():
    assert read_image_text(saved(Image.new("1", (10_000, 10_000)))[:200], None) == ("", images.TOO_LARGE)


def test_a_timeout_is_a_status(monkeypatch):
    need_packs("bul")
    monkeypatch.setattr(tesseract, "TIMEOUT_SECONDS", 0)
    assert read_image_text(captioned("bg").content, "bg") == ("", "OCR timed out")


def test_a_missing_pack_names_the_command_that_installs_it(without_tesseract):
    with pytest.raises(MissingExtraError, match=r"Ukrainian .* apt install tesseract-ocr tesseract-ocr-ukr"):
        read_image_text(saved(lettered()), "uk")


def test_without_tesseract_latin_is_read_and_other_scripts_are_flagged(without_tesseract, caplog):
    assert read_image_text(saved(lettered()), None) == (WORDS, None)
    assert read_image_text(captioned("ru").content, None)[1] in (images.LOW_CONFIDENCE, images.NO_TEXT)
    greek = captioned("el", "plain", "Μας υποσχέθηκαν νέα σχολεία|και δεν έδωσαν τίποτα")
    assert read_image_text(greek.content, "en")[1] == images.LOW_CONFIDENCE
    assert caplog.text.count("apt install tesseract-ocr tesseract-ocr-rus tesseract-ocr-ara") == 1


def test_a_folder_of_pictures_gives_a_record_each(hybrid, tmp_path):
    (tmp_path / "memes").mkdir()
    (tmp_path / "memes/a.png").write_bytes(saved(lettered()))
    (tmp_path / "memes/b.png").write_text("not a picture")
    rows = json.loads(hybrid("translate", "memes", "--from", "en", "--to", "en").out)
    assert [(row["text"], row.get("status")) for row in rows] == [(WORDS, None), ("", images.UNREADABLE)]


def test_character_errors_count_edits():
    assert [character_errors("kitten", text) for text in ("sitting", "", "kitten\n")] == [3, 6, 0]

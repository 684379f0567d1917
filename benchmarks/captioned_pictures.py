"""Draws captioned pictures whose text is known. The captions are model-written, about invented people."""

import io
import random
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps, features

from hybrid.text.language import language_script

# Per language, the captions for tuning and those for the reported figures. A bar separates top from bottom.
CAPTIONS = {
    "tuning": {
        "en": ["They promised new schools|and built a palace instead", "Who pays for the bridge?|You do, of course"],
        "pl": ["Obiecali nam tańszy prąd|a rachunki wciąż rosną", "Każdy już to wie|tylko ty jeszcze śpisz"],
        "bg": ["Обещаха ни нови пътища|а получихме само дупки", "Кой ще плати сметката?|Пак ние, както винаги"],
        "mk": ["Ќе градат нова болница|само што нема пари", "Луѓето веќе не веруваат|во нивните приказни"],
        "ru": ["Мэр снова всё объяснил|виноваты только вы", "Хватит это терпеть|выходи на площадь"],
        "ar": ["وعدونا بمدارس جديدة|ولم نحصل على شيء", "من سيدفع الثمن؟|الشعب كما هي العادة"],
    },
    "report": {
        "en": [
            "Mayor Vell raised taxes again|and calls it a gift",
            "Either you stand with us|or you want this town to die",
            "Nine out of 10 doctors agree|so why are you still asking?",
            "Orrin says he feels your pain|from the deck of his yacht",
        ],
        "de": [
            "Früher war alles besser|heute zählt nur das Geld",
            "Wer jetzt noch schweigt|gehört zu den Tätern",
            "Ministerin Korb lügt wieder|und keiner prüft es nach",
            "Erst nehmen sie dein Auto|dann nehmen sie dein Haus",
        ],
        "fr": [
            "Ils ont fermé notre école|pour payer leurs dîners",
            "Tout le monde le sait déjà|pourquoi pas vous ?",
            "Le député Marot a parlé|le débat est donc terminé",
            "Notre pays mérite mieux|que ces marchands de peur",
        ],
        "bg": [
            "Кметът Велев пак излъга|и никой не го попита защо",
            "Или си с нас|или си срещу народа",
            "Първо ще вземат земята|после ще дойдат за децата",
            "Всички вече го знаят|само ти още се съмняваш",
        ],
        "mk": [
            "Градоначалникот пак лаже|а ние ќе ја платиме цената",
            "Нашата земја заслужува|подобра иднина од оваа",
            "Прво ти ја земаат платата|потоа бараат да ќутиш",
            "Сите знаат кој е виновен|зошто никој не зборува?",
        ],
        "ru": [
            "Депутат Зорин купил яхту|а вам советует экономить",
            "Сегодня закроют школу|завтра исчезнет весь город",
            "Все эксперты согласны|спорить больше не о чем",
            "Кто не с нами|тот желает стране беды",
        ],
        "ar": [
            "الوزير يعيش في قصر|ويطلب منك الصبر",
            "إما أن تكون معنا|أو تكون ضد الوطن",
            "الجميع يعرف الحقيقة|فلماذا تسكت أنت؟",
            "اليوم يغلقون المصنع|وغدا يبيعون المدينة كلها",
        ],
    },
}
STYLES = ("outlined", "plain")
FONTS = {"Arab": ["Noto Sans Arabic", "Noto Naskh Arabic", "Noto Kufi Arabic"]}
OTHER_FONTS = ["Noto Sans", "Noto Sans Display", "Noto Serif"]


@dataclass(frozen=True)
class Picture:
    content: bytes
    text: str
    lang: str
    style: str


def pictures(split: str) -> Iterator[Picture]:
    for lang, captions in CAPTIONS[split].items():
        for caption, style in product(captions, STYLES):
            yield draw(caption, lang, style)


def draw(caption: str, lang: str, style: str) -> Picture:
    """ "outlined" is white capitals with a black edge over a photo; "plain" is black lines on a white band above it."""
    script, chance = language_script(lang), random.Random(caption + style)
    if script == "Arab" and not features.check("raqm"):
        raise LookupError("Pillow cannot join Arabic letters here; install libfribidi0")
    image, outlined = background(chance), style == "outlined"
    lines = (caption.upper() if outlined else caption).split("|")
    font = ImageFont.truetype(_font_file(chance.choice(FONTS.get(script, OTHER_FONTS)), outlined), 100)
    size = min(
        chance.randint(40, 60) if outlined else chance.randint(22, 36),
        92 * image.width / max(map(font.getlength, lines)),
    )
    font = font.font_variant(size=size)
    if outlined:
        heights = [size, image.height - size]
    else:
        heights = [size * (1.2 + 1.5 * number) for number in range(len(lines))]
        image = ImageOps.expand(image, (0, round(heights[-1] + 1.2 * size), 0, 0), "white")
    for line, height in zip(lines, heights, strict=False):
        ImageDraw.Draw(image).text(
            (image.width / 2, height),
            line,
            "white" if outlined else "black",
            font,
            anchor="mm",
            stroke_width=chance.randint(2, 4) if outlined else 0,
            stroke_fill="black",
        )
    return Picture(as_jpeg(image, chance.randint(55, 90)), "\n".join(lines), lang, style)


def background(chance: random.Random) -> Image.Image:
    """A part of one of scikit-learn's two sample photos, or a busy scene of blurred shapes and grain."""
    size = (chance.randint(520, 680), chance.randint(380, 480))
    if chance.random() < 0.6:
        photo = chance.choice(_photos())
        centre = (chance.random(), chance.random())
        return ImageOps.fit(photo, size, bleed=chance.uniform(0, 0.2), centering=centre).rotate(chance.choice([0, 180]))
    image = Image.new("RGB", size, "grey")
    for _ in range(80):
        left, top = chance.randint(-80, size[0]), chance.randint(-80, size[1])
        colour = chance.choice([(250, 250, 250), (10, 10, 10), *(tuple(chance.randbytes(3)) for _ in range(4))])
        shape = chance.choice([ImageDraw.Draw(image).ellipse, ImageDraw.Draw(image).rectangle])
        shape((left, top, left + chance.randint(10, 220), top + chance.randint(10, 220)), colour)
    grain = np.random.default_rng(chance.getrandbits(32)).normal(0, 8, (size[1], size[0], 1))
    return Image.fromarray(
        (np.asarray(image.filter(ImageFilter.GaussianBlur(2))) + grain).clip(0, 255).astype(np.uint8)
    )


def as_jpeg(image: Image.Image, quality: int = 80) -> bytes:
    content = io.BytesIO()
    image.save(content, "JPEG", quality=quality)
    return content.getvalue()


@cache
def _photos() -> list[Image.Image]:
    from sklearn.datasets import load_sample_images

    return [Image.fromarray(photo) for photo in load_sample_images().images]


@cache
def _font_file(family: str, bold: bool) -> str:
    pattern = f"{family}:style={'Bold' if bold else 'Regular'}"
    found = subprocess.run(["fc-list", "-f", "%{file}\n", pattern], capture_output=True, text=True, check=True).stdout
    if not found:
        raise LookupError(f"The font {family} is missing; install fonts-noto-core")
    return min(found.splitlines(), key=len)

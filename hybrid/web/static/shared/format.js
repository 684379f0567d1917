// Numbers and names as a reader sees them.

export function number(value) {
  return value.toLocaleString("en");
}

export function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

/** A slash alone is no place to break a line, and many titles have one. */
export function breakable(title) {
  return title.split(/(?<=\/)/).map((part) => [part, document.createElement("wbr")]);
}

const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

export function languageName(code) {
  return /^[a-z]{2,3}$/.test(code) ? LANGUAGE_NAMES.of(code) : code;
}

/** A task's threshold, and that of each language whose adapter or calibration gives it another. */
export function thresholdsInUse({ threshold, language_thresholds: others }) {
  const named = Object.entries(others).map(
    ([lang, own]) => `${lang === "all" ? "others" : languageName(lang)}: ${percent(own)}`,
  );
  return percent(threshold) + (named.length ? ` (${named.join(", ")})` : "");
}

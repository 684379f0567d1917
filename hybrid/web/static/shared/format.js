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

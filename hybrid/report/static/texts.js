// The highlighted texts, and the search through them.
import { byId, el, fill } from "../../web/static/shared/dom.js";
import { languageName, plural } from "../../web/static/shared/format.js";
import { highlighted, spotlight } from "../../web/static/shared/highlight.js";
import { drawPager, pageOf } from "../../web/static/shared/pager.js";
import { chip } from "../../web/static/shared/taxonomy.js";

/** Case, accents and Arabic vowel signs do not count. */
function folded(text) {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f\u064b-\u065f]/g, "")
    .replaceAll("ς", "σ");
}

/** A test for rows whose id or text holds every word of `query`. */
export function matcher(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  return (row) => words.every((word) => (row.searchable ??= folded(`${row.id} ${row.text}`)).includes(word));
}

export function goToTexts() {
  byId("texts-title").scrollIntoView();
  byId("texts-title").focus();
}

export function drawTexts(rows, task, page = 0) {
  byId("texts-title").textContent = rows.length ? plural(rows.length, "text") : "No texts match";
  fill(
    byId("texts"),
    pageOf(rows, page).map((row) => textCard(row, task)),
  );
  drawPager(byId("texts-pager"), rows.length, page, (next) => {
    drawTexts(rows, task, next);
    goToTexts();
  });
}

function textCard(row, task) {
  const labels = row.labels.map((index) => task.labels[index]);
  const spans = row.spans.map(([start, end, index]) => ({ start, end, label: task.labels[index] }));
  const text = highlighted(row.text, spans, labels);
  const entry = (label, place) => el("span", { tabindex: 0, ...spotlight(text, label) }, chip(label, place + 1));
  return el(
    "article",
    { class: "panel stack" },
    el("header", { class: "row spread muted" }, el("bdi", {}, row.id), languageName(row.lang)),
    text,
    row.status && el("p", { class: "failure" }, "Something failed for this text: ", el("bdi", {}, row.status)),
    labels.length
      ? el("p", { class: "row" }, labels.map(entry))
      : !row.status && el("p", { class: "muted" }, "No technique found."),
  );
}

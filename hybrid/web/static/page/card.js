// One text with its labels and the evidence for them.
import { bar, button, el } from "../shared/dom.js";
import { percent, plural } from "../shared/format.js";
import { highlighted, spotlight } from "../shared/highlight.js";
import { chip } from "../shared/taxonomy.js";
import { undo } from "./corrections.js";
import { openEditor } from "./editor.js";
import { neighbourList } from "./neighbours.js";
import { state } from "./state.js";

export function card({ entry, result, correction }) {
  const { labels, text } = markedUp(entry, result);
  const status = entry.status ?? result.status;
  const key = { "data-key": `correct-${entry.place}`, class: "link" };
  const actions = el(
    "span",
    { class: "row" },
    correction && [el("strong", {}, "Corrected"), button("Undo", () => undo(correction), key)],
    entry.text.trim() && button("Correct the labels", () => openEditor(entry, result), key),
  );
  const isAlone = state.upload.texts.length === 1;
  const name = isAlone ? plural(labels.length, "technique") : entry.id;
  return el(
    "article",
    { class: "panel stack card" },
    el("header", { class: "row spread muted" }, el("bdi", {}, isAlone && status ? entry.id : name), actions),
    picture(entry),
    text,
    status && el("p", { class: "failure" }, "Something failed for this text: ", el("bdi", {}, status)),
    labels.length
      ? el(
          "ol",
          {},
          labels.map((label, place) => technique(label, place + 1, text, correction ? null : result)),
        )
      : !status && el("p", { class: "muted" }, correction ? "Marked as plain." : "No technique found at this setting."),
    !correction && entry.text.trim() && neighbourList(entry, result.neighbours, isAlone),
  );
}

/** A result's labels, the surest first, and its highlighted text. */
function markedUp(entry, { labels: names, scores, spans }) {
  const { byName } = state.task;
  const labels = names.toSorted((one, other) => scores[other] - scores[one]).map((name) => byName.get(name));
  const marks = spans.map((span) => ({ ...span, label: byName.get(span.label) }));
  return { labels, text: highlighted(entry.text, marks, labels) };
}

/** A corrected label has no `result`, since its scores are the user's word and not the model's. */
function technique(label, rank, text, result) {
  const score = result?.scores[label.name];
  return el(
    "li",
    { class: "technique", tabindex: 0, "--hue": label.hue, ...spotlight(text, label) },
    el("span", {}, chip(label, rank)),
    el("span", { class: "score muted", title: trackRecord(label) }, result && [bar(score), `score ${percent(score)}`]),
    el("p", { class: "definition", dir: "auto" }, label.definition, !label.is_leaf && " Only the family is clear."),
    result?.paths[label.name].filter((steps) => steps.length > 1).map(path),
  );
}

function trackRecord({ measured }) {
  if (!measured?.support) return null;
  const basis = `On validation data with ${plural(measured.support, "example")} of this label`;
  return `${basis}: precision ${percent(measured.precision)}, recall ${percent(measured.recall)}`;
}

function path(steps) {
  const step = ([name, score]) =>
    el("li", {}, el("bdi", {}, state.task.byName.get(name).title), " ", el("b", {}, percent(score)));
  return el("ol", { class: "path muted", "aria-label": "Path through the hierarchy" }, steps.map(step));
}

function picture(entry) {
  const { files } = state.upload;
  const isSource = ({ name }) => files.length === 1 || [name, name.replace(/\.[^.]*$/, "")].includes(entry.id);
  const file = files.find((each) => /^image\/(png|jpeg|webp|gif|bmp)$/.test(each.type) && isSource(each));
  if (!file) return null;
  const src = URL.createObjectURL(file);
  const release = () => URL.revokeObjectURL(src);
  const onerror = ({ target }) => release() ?? target.remove();
  return el("img", { src, alt: "The image that this text was read from", onload: release, onerror });
}

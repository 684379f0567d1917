// A task's description, with each label's colour and readable title.
import { el } from "./dom.js";

// Steps of this size round the colour wheel keep neighbours far apart, for any number of labels.
const GOLDEN_ANGLE = 137.508;

export function taxonomy(description) {
  const labels = description.labels.map((label, index) => ({
    ...label,
    index,
    title: label.name.replaceAll("_", " "),
    hue: Math.round(index * GOLDEN_ANGLE + 40) % 360,
  }));
  return { ...description, labels, byName: new Map(labels.map((label) => [label.name, label])) };
}

export function chip(label, rank) {
  return el(
    "span",
    { class: "chip", "--hue": label.hue, title: label.definition },
    rank && el("span", { class: "rank", "aria-hidden": "true" }, rank),
    el("bdi", {}, label.title),
  );
}

// Counts the techniques of a whole file in the background, and filters the list by them.
import { button, byId, fill, keepingFocus } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { chip } from "../shared/taxonomy.js";
import { latestOnly } from "./activity.js";
import { pieces, predict } from "./api.js";
import { state, subscribe } from "./state.js";

let textsByLabel = new Map();
let chosen = null;
let onChange;

/** `listener` is called when `chosenTexts` changes, with true if the user has picked another technique. */
export function setUpOverview(listener) {
  onChange = listener;
  subscribe(["task", "upload"], () => (chosen = null));
  subscribe(["task", "upload", "threshold", "corrections"], count);
}

export function chosenTexts() {
  return chosen === null ? state.upload.texts : (textsByLabel.get(chosen) ?? []);
}

const count = latestOnly(async (signal) => {
  const texts = state.upload?.texts ?? [];
  byId("overview").hidden = texts.length < 2;
  if (texts.length < 2) return;
  const found = new Map();
  let done = 0;
  for (const piece of pieces(texts)) {
    byId("overview-progress").textContent = `Counting: ${number(done)} of ${number(texts.length)} texts so far`;
    for (const [at, { labels }] of (await predict(piece, signal)).entries()) {
      for (const name of labels) (found.get(name) ?? found.set(name, []).get(name)).push(piece[at]);
    }
    done += piece.length;
    if (chosen === null || done === texts.length) textsByLabel = found;
    drawCounts();
  }
  byId("overview-progress").textContent = found.size ? "Choose a label to see only its texts." : "";
  if (chosen !== null) onChange(false);
});

function drawCounts() {
  const size = (name) => textsByLabel.get(name)?.length ?? 0;
  const labels = state.task.labels.filter(({ name }) => size(name) || name === chosen);
  const buttons = labels
    .sort((one, other) => size(other.name) - size(one.name))
    .map((label) =>
      button(chip({ ...label, title: `${label.title} · ${number(size(label.name))}` }), () => toggle(label.name), {
        "aria-pressed": String(label.name === chosen),
        "data-key": `filter-${label.index}`,
      }),
    );
  keepingFocus(() => fill(byId("overview-labels"), buttons));
}

function toggle(name) {
  chosen = name === chosen ? null : name;
  drawCounts();
  onChange(true);
}

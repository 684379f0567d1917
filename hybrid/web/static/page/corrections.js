// Lists the corrections in force, and undoes them.
import { button, byId, el, fill } from "../shared/dom.js";
import { number, plural } from "../shared/format.js";
import { highlighted } from "../shared/highlight.js";
import { drawPager, pageOf } from "../shared/pager.js";
import { announce, attempt, latestOnly } from "./activity.js";
import { listCorrections, removeCorrection } from "./api.js";
import { chips } from "./neighbours.js";
import { publish, state, subscribe } from "./state.js";

let corrections = [];

export function setUpCorrections() {
  subscribe(["task", "corrections", "view"], refresh);
}

export function undo(correction) {
  return attempt(async () => {
    await removeCorrection(correction.id).finally(() => publish("corrections"));
    announce("Correction undone.");
  });
}

const refresh = latestOnly(async (signal) => {
  if (!state.task) return;
  corrections = (await listCorrections(signal)).reverse();
  byId("corrections-tab").textContent = corrections.length
    ? `Corrections (${number(corrections.length)})`
    : "Corrections";
  byId("corrections-title").textContent = `${plural(corrections.length, "correction")} to the ${state.task.name} model`;
  byId("export").hidden = !corrections.length;
  draw(0);
});

function draw(page) {
  fill(byId("corrections-list"), pageOf(corrections, page).map(item));
  drawPager(byId("corrections-pager"), corrections.length, page, draw);
}

function item(correction) {
  const when = new Date(correction.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const remove = () => undo(correction).then(() => byId("corrections-title").focus());
  return el(
    "article",
    { class: "panel stack card" },
    el("header", { class: "row spread muted" }, when, button("Undo", remove, { class: "link" })),
    highlighted(correction.text),
    el("p", { class: "row" }, chips(correction.labels)),
  );
}

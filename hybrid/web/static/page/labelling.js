// Offers the texts of a file for labelling, the most uncertain first.
import { button, byId, el, fill } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { latestOnly } from "./activity.js";
import { examine, uncertainOrder } from "./api.js";
import { editor } from "./editor.js";
import { state, subscribe } from "./state.js";

// The places of the texts still to label; null until the view is opened, since ranking reads the whole file.
let queue = null;

export function setUpLabelling() {
  subscribe(["task", "upload", "view"], () => {
    queue = null;
    offerNext(false);
  });
}

const offerNext = latestOnly(async (signal, takeFocus) => {
  const say = (message) => fill(byId("labelling-card"), el("p", { class: "muted" }, message));
  if (!state.upload) return say("Open a file of texts to label them.");
  if (byId("labelling").hidden) return;
  say("Looking for the most uncertain text…");
  queue ??= await uncertainOrder(signal);
  if (!queue.length) return say("No texts are left to label here.");
  const [{ entry, result }] = await examine([state.upload.texts[queue[0]]], signal);
  const advance = () => {
    queue?.shift();
    offerNext(true);
  };
  fill(
    byId("labelling-card"),
    el("header", { class: "row spread muted" }, el("bdi", {}, entry.id), `${plural(queue.length, "text")} to go`),
    editor(entry, result.labels, { saveText: "Save and next", onSaved: advance, other: button("Skip", advance) }),
  );
  if (takeFocus) byId("labelling-card").querySelector("input").focus();
});

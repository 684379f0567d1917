// Marks the words that earned each label.
import { el } from "./dom.js";

/**
 * `labels` are the text's labels in the order shown, and each span's `label` is one of them.
 * A span ends with its label's number, so that colour is never the only cue.
 */
export function highlighted(text, spans = [], labels = []) {
  // Offsets count code points, whereas a string is indexed in UTF-16 units.
  const characters = Array.from(text);
  const edges = spans.flatMap(({ start, end, label }) => [
    { at: start, label, step: 1 },
    { at: end, label, step: -1 },
  ]);
  const rankOf = (label) => labels.indexOf(label) + 1;
  edges.sort((one, other) => one.at - other.at || one.step - other.step || rankOf(one.label) - rankOf(other.label));
  // Where labels overlap, the one that covers less gives its colour, or it would never be seen.
  const extent = (label) => spans.reduce((sum, span) => sum + (span.label === label ? span.end - span.start : 0), 0);
  const narrowestFirst = labels.toSorted((one, other) => extent(one) - extent(other));
  const depth = new Map();
  const pieces = [];
  let position = 0;
  for (const { at, label, step } of edges) {
    if (at > position) {
      const covering = narrowestFirst.filter((each) => depth.get(each) > 0);
      pieces.push(piece(characters.slice(position, at).join(""), covering));
      position = at;
    }
    depth.set(label, (depth.get(label) ?? 0) + step);
    if (depth.get(label) === 0) pieces.push(el("sup", { "data-rank": rankOf(label), "--hue": label.hue }));
  }
  return el("p", { class: "text", dir: "auto" }, pieces, characters.slice(position).join(""));
}

/** Word-level techniques fill the background and passages are underlined, so both show where they overlap. */
function piece(text, covering) {
  if (!covering.length) return text;
  const word = covering.find((label) => label.word_level);
  const passage = covering.find((label) => !label.word_level);
  const attributes = {
    class: [word && "word", passage && "passage"].filter(Boolean).join(" "),
    title: covering.map((label) => label.title).join("\n"),
    "data-labels": covering.map((label) => label.index).join(" "),
    "--hue": (word ?? passage).hue,
    "--line-hue": (passage ?? word).hue,
  };
  return el("mark", attributes, text);
}

/** Event handlers for a label's entry: while it is pointed at or focused, only its own marks show in `text`. */
export function spotlight(text, label) {
  const light = (isOn) => () => {
    text.classList.toggle("spotlit", isOn);
    text.style.setProperty("--lit-hue", label.hue);
    for (const mark of text.querySelectorAll("mark")) {
      mark.classList.toggle("lit", mark.matches(`[data-labels~="${label.index}"]`));
    }
  };
  return {
    onpointerenter: light(true),
    onpointerleave: light(false),
    onfocusin: light(true),
    onfocusout: light(false),
  };
}

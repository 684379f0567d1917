// The labelled examples that voted on a text.
import { el } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { chip } from "../shared/taxonomy.js";
import { state } from "./state.js";

const SOURCES = {
  workspace: "your data",
  starter: "starter set, model-labelled",
  cluster: "average of several training examples",
};
const SHOWN_FIRST = 3;

/** Whether the list is open is kept on `entry`, so that it survives a move of the slider. */
export function neighbourList(entry, neighbours, isOpenAtFirst) {
  if (!neighbours.length)
    return el("p", { class: "neighbours muted" }, "No labelled example was similar enough to vote.");
  const rest = neighbours.slice(SHOWN_FIRST);
  const more = el("summary", { class: "muted" }, `${rest.length} more`);
  return el(
    "details",
    {
      class: "neighbours",
      open: entry.isOpen ?? isOpenAtFirst,
      ontoggle: ({ target }) => (entry.isOpen = target.open),
    },
    el("summary", { class: "muted" }, "Similar labelled examples, by their share of the vote"),
    el("ol", {}, neighbours.slice(0, SHOWN_FIRST).map(neighbour)),
    rest.length > 0 && el("details", {}, more, el("ol", {}, rest.map(neighbour))),
  );
}

export function chips(names) {
  return names.length ? names.map((name) => chip(state.task.byName.get(name))) : el("span", {}, "No technique");
}

function neighbour({ text, labels, share, similarity, source }) {
  const origin = el("span", { class: "muted" }, `${SOURCES[source]} · ${percent(similarity)} similar`);
  return el(
    "li",
    {},
    el("strong", {}, percent(share)),
    el(
      "div",
      {},
      text && el("p", { class: "quote", dir: "auto" }, text),
      el("p", { class: "row" }, chips(labels), origin),
    ),
  );
}

// The form in which a person ticks a text's true labels.
import { button, byId, el, fill } from "../shared/dom.js";
import { highlighted } from "../shared/highlight.js";
import { announce } from "./activity.js";
import { addCorrection } from "./api.js";
import { publish, state } from "./state.js";

const HINT = "Tick every technique that the text uses, or none if it is plain.";

export function openEditor(entry, result) {
  const dialog = byId("correction-dialog");
  const close = () => dialog.close();
  const form = editor(entry, result.labels, { saveText: "Save", onSaved: close, other: button("Cancel", close) });
  fill(dialog, el("h2", {}, "Correct the labels"), form).showModal();
}

/** `onSaved` runs only once the server has confirmed that the correction is stored. */
export function editor(entry, ticked, { saveText, onSaved, other }) {
  const hint = el("p", { class: "muted" }, HINT);
  const failure = el("p", { class: "failure", role: "alert" });
  const save = el("button", { class: "primary", title: "Enter" }, saveText);
  const onsubmit = async (event) => {
    event.preventDefault();
    save.disabled = true;
    try {
      await addCorrection(entry, new FormData(event.target).getAll("label"));
    } catch (error) {
      failure.textContent = `Not saved. ${error.message}`;
      save.disabled = false;
      return;
    }
    onSaved();
    announce("Correction saved.");
    publish("corrections");
  };
  return el(
    "form",
    { class: "editor stack", onsubmit },
    highlighted(entry.text),
    el(
      "div",
      { class: "choices" },
      [...families()].map((family) => choices(family, ticked, hint)),
    ),
    el("footer", { class: "stack" }, hint, el("div", { class: "row" }, save, other, failure)),
  );
}

/** Each label that may be given, once, under the top-level label that its first parents lead to. */
function families() {
  const { labels, byName, output_ancestors } = state.task;
  const top = (label) => (label.parents.length ? top(byName.get(label.parents[0])) : label);
  const offered = labels.filter((label) => label.is_leaf || output_ancestors);
  offered.sort((one, other) => other.is_leaf - one.is_leaf || one.title.localeCompare(other.title));
  return Map.groupBy(offered, (label) => (top(label).is_leaf ? "Labels" : top(label).title));
}

function choices([title, labels], ticked, hint) {
  const choice = (label) => {
    const explain = () => (hint.textContent = `${label.title}: ${label.definition}`);
    const box = { type: "checkbox", name: "label", value: label.name, checked: ticked.includes(label.name) };
    return el(
      "label",
      { class: !label.is_leaf && "muted", onpointerenter: explain, onfocusin: explain },
      el("input", { ...box, "aria-description": label.definition }),
      el("bdi", {}, label.title, !label.is_leaf && " in general"),
    );
  };
  return el("fieldset", {}, el("legend", {}, title), labels.map(choice));
}

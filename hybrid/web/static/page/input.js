// Takes a pasted text, or chosen, dropped or pasted files, and has the server read them.
import { byId, el } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { attempt, latestOnly, showError } from "./activity.js";
import { describeTask, readFiles } from "./api.js";
import { publish, state } from "./state.js";

const EXAMPLE =
  "Mayor Dunwick is a spineless fraud who has wrecked our town. Either we throw him out now, or we lose everything!";
// A pasted text longer than this is taken for an article, unless the user has said what it is.
const LONGEST_POST = 600;
const TASK_TITLES = new Map([
  ["memes", "Memes and posts"],
  ["news", "News articles"],
]);

const form = byId("input");
// What to do again when an option changes.
let repeat = () => attempt(() => useTask(form.elements.task.value || state.task.name));

export function setUpInput(tasks) {
  form.elements.task.append(...tasks.map((name) => el("option", { value: name }, TASK_TITLES.get(name) ?? name)));
  form.onsubmit = (event) => {
    event.preventDefault();
    // Enter in one of the options has already repeated the last reading, through its change event.
    if (!document.activeElement.matches("#options input")) openText();
  };
  byId("text").onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  byId("example").onclick = () => {
    byId("text").value = EXAMPLE;
    openText();
  };
  byId("options").onchange = () => repeat();
  byId("choose").onclick = () => byId("files").click();
  byId("files").onchange = ({ target }) => openFiles([...target.files]).then(() => (target.value = ""));
  acceptDroppedFiles();
}

export async function useTask(name, signal) {
  if (name === state.task?.name) return;
  Object.assign(state, { task: await describeTask(name, signal), threshold: null, upload: null });
  publish("task");
}

function acceptDroppedFiles() {
  const take = (event, { files }) => {
    document.body.classList.remove("dropping");
    if (!files.length) return;
    event.preventDefault();
    openFiles([...files]);
  };
  document.ondragover = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  };
  document.ondragleave = () => document.body.classList.remove("dropping");
  document.ondrop = (event) => take(event, event.dataTransfer);
  // Office programs copy a picture of the selection along with its text, and the text is what was meant.
  document.onpaste = (event) => event.clipboardData.getData("text/plain") || take(event, event.clipboardData);
}

function openText() {
  const text = byId("text").value;
  if (!text.trim()) return showError("Paste a text first, or open a file.");
  repeat = openText;
  const task = form.elements.task.value || (text.length > LONGEST_POST && form.querySelector("[value=news]")?.value);
  const file =
    task === "news" ? new File([text], "pasted.txt") : new File([JSON.stringify([{ id: 1, text }])], "pasted.json");
  const { lang } = chosenOptions();
  return open([file], { task: task || "", lang }, "your text");
}

function openFiles(files) {
  return attempt(async () => {
    const limit = state.limits.upload_bytes;
    if (files.reduce((bytes, file) => bytes + file.size, 0) > limit) {
      throw new Error(`The page takes up to ${limit / 2 ** 20} MB. Use “hybrid report” for more.`);
    }
    const copies = await Promise.all(files.map(copyOf));
    repeat = () => open(copies, chosenOptions(), copies.length > 1 ? plural(copies.length, "file") : copies[0].name);
    if (copies.length) await repeat();
  });
}

/** Downloads send the file again, which must work even if it has been changed or moved by then. */
async function copyOf(file) {
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name}: cannot be read. If it is a folder, open it and drop its files.`);
  });
  return new File([content], file.name, { type: file.type });
}

const chosenOptions = () => Object.fromEntries(new FormData(form));

const open = latestOnly(async (signal, files, options, name) => {
  showError("");
  const { task, texts } = await readFiles(files, options, signal);
  await useTask(task, signal);
  const isImage = files.length === 1 && files[0].type.startsWith("image/");
  // The reading of an image goes into the box, where its mistakes can be put right.
  if (isImage && texts.length === 1) byId("text").value = texts[0].text;
  state.upload = { files, options, name, texts: texts.map((entry, place) => ({ ...entry, place })) };
  publish("upload");
});

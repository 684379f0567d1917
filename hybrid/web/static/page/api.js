// Every call to the server.
import { taxonomy } from "../shared/taxonomy.js";
import { state } from "./state.js";
import { askForToken, authorization } from "./token.js";

const PIECE_TEXTS = 256;
const PIECE_CHARACTERS = 200_000;
const RETRIES = 3;

async function send(path, { method, query = {}, json, files, signal } = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const body = files ? new FormData() : json && JSON.stringify(json);
  for (const file of files ?? []) body.append("files", file);
  for (let retries = RETRIES; ;) {
    const response = await fetch(`v1/${path}?${new URLSearchParams(given)}`, {
      method: method ?? (body ? "POST" : "GET"),
      headers: { ...authorization(), ...(json && { "Content-Type": "application/json" }) },
      body,
      signal,
    }).catch((error) => {
      throw signal?.aborted ? error : new Error("The server does not answer. Is “hybrid serve” still running?");
    });
    if (response.ok) return response;
    if (response.status === 401) await askForToken();
    else if (response.headers.has("Retry-After") && retries--) await pause(response.headers.get("Retry-After"));
    else throw new Error((await response.json().catch(() => ({}))).detail ?? `The server failed (${response.status}).`);
  }
}

const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
const ask = async (path, request) => (await send(path, request)).json();

/** Runs of entries that are small enough for one request each. */
export function* pieces(entries) {
  for (let start = 0, end = 0; start < entries.length; start = end) {
    let characters = 0;
    while (end < entries.length && end - start < PIECE_TEXTS && characters < PIECE_CHARACTERS) {
      characters += entries[end++].text.length;
    }
    yield entries.slice(start, end);
  }
}

export const listTasks = () => ask("tasks");

export async function describeTask(name, signal) {
  return taxonomy(await ask(`tasks/${encodeURIComponent(name)}`, { signal }));
}

export async function predict(entries, signal, explain = false) {
  const json = { ...textsOf(entries), lang: entries.map((entry) => entry.lang), threshold: state.threshold, explain };
  return (await ask("predict", { json, signal })).results;
}

/** Each entry with its explained result and, if it has one, its correction. */
export async function examine(entries, signal) {
  const findings = [];
  for (const piece of pieces(entries)) {
    const [results, { corrections }] = await Promise.all([
      predict(piece, signal, true),
      ask("corrections/find", { json: textsOf(piece), signal }),
    ]);
    findings.push(...piece.map((entry, at) => ({ entry, result: results[at], correction: corrections[at] })));
  }
  return findings;
}

const textsOf = (entries) => ({ task: state.task.name, texts: entries.map((entry) => entry.text) });

export const readFiles = (files, query, signal) => ask("files/texts", { files, query, signal });

function uploadAgain(query) {
  return { files: state.upload.files, query: { ...state.upload.options, task: state.task.name, ...query } };
}

export const uncertainOrder = async (signal) => (await ask("files/uncertain", { ...uploadAgain(), signal })).order;

export const fetchResults = (query) => send("files/results", uploadAgain({ ...query, threshold: state.threshold }));

const ofTask = (query) => ({ query: { task: state.task.name, ...query } });

export const listCorrections = async (signal) => (await ask("corrections", { ...ofTask(), signal })).corrections;

export const fetchCorrections = (query) => send("corrections/export", ofTask(query));

export const removeCorrection = (id) => send(`corrections/${id}`, { ...ofTask(), method: "DELETE" });

export function addCorrection({ text, lang }, labels) {
  return ask("corrections", { json: { task: state.task.name, text, lang, labels } });
}

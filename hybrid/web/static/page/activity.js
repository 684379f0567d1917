// Tells the user that work is under way, has finished or has failed.
import { byId } from "../shared/dom.js";

let running = 0;

export function announce(message) {
  byId("announcement").textContent = message;
}

export function showError(message) {
  byId("error").textContent = message;
  byId("error").hidden = !message;
  if (message) byId("error").scrollIntoView({ block: "nearest" });
}

export async function attempt(action) {
  setBusy(1);
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") showError(error.message);
  } finally {
    setBusy(-1);
  }
}

/** Each call cancels the one before, so that a slow old answer never replaces a newer one. */
export function latestOnly(action) {
  let controller;
  return (...values) => {
    controller?.abort();
    controller = new AbortController();
    return attempt(() => action(controller.signal, ...values));
  };
}

function setBusy(step) {
  running += step;
  byId("busy").hidden = !running;
}

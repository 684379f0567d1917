// Asks for the server's token, and keeps it until the tab closes.
import { byId } from "../shared/dom.js";

const KEY = "hybrid-token";
let question = null;

export function authorization() {
  const token = sessionStorage.getItem(KEY);
  return token ? { Authorization: `Bearer ${token}` } : {};
}

/** Requests that are refused together share one question. */
export function askForToken() {
  question ??= new Promise((resolve) => {
    const dialog = byId("token-dialog");
    byId("token-refused").hidden = !sessionStorage.getItem(KEY);
    dialog.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(KEY, byId("token").value);
      dialog.close();
    };
    dialog.onclose = () => {
      question = null;
      resolve();
    };
    dialog.showModal();
  });
  return question;
}

// Saves the files that the server writes.
import { byId, el } from "../shared/dom.js";
import { attempt } from "./activity.js";
import { fetchCorrections, fetchResults } from "./api.js";

const KEEP_MILLISECONDS = 60_000;

export function setUpDownloads() {
  saveOnSubmit(byId("download"), "results", fetchResults);
  saveOnSubmit(byId("export"), "corrections", fetchCorrections);
}

function saveOnSubmit(form, name, fetchFile) {
  form.onsubmit = (event) => {
    event.preventDefault();
    const query = Object.fromEntries(new FormData(form));
    attempt(async () => {
      const href = URL.createObjectURL(await (await fetchFile(query)).blob());
      el("a", { href, download: `${name}.${query.format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
    });
  };
}

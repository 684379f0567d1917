// The list of results. Evidence is fetched only for the page in view.
import { byId, el, fill, keepingFocus } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { drawPager, pageOf } from "../shared/pager.js";
import { announce, latestOnly } from "./activity.js";
import { examine } from "./api.js";
import { card } from "./card.js";
import { chosenTexts, setUpOverview } from "./overview.js";
import { state, subscribe } from "./state.js";

let page = 0;

export function setUpResults() {
  setUpOverview((isNewChoice) => draw(isNewChoice ? 0 : page));
  subscribe(["threshold", "corrections"], () => draw(page));
  subscribe(["task"], startOver);
  subscribe(["upload"], async () => {
    await startOver();
    // On a phone the results lie below the form.
    if (byId("output").getBoundingClientRect().top > innerHeight / 2) byId("output").scrollIntoView();
  });
}

function startOver() {
  const { upload, task } = state;
  byId("welcome").hidden = Boolean(upload);
  byId("results-head").hidden = !upload;
  byId("results-pager").hidden = true;
  fill(byId("cards"));
  if (upload) {
    const detail = `${upload.texts.length === 1 ? "" : `${plural(upload.texts.length, "text")} · `}${task.name} model`;
    fill(
      byId("results-title"),
      "Results for ",
      el("bdi", {}, upload.name),
      " ",
      el("span", { class: "muted" }, detail),
    );
  }
  return draw(0);
}

const draw = latestOnly(async (signal, wanted) => {
  if (!state.upload) return;
  const entries = chosenTexts();
  page = pageOf(entries, wanted).length ? wanted : 0;
  const findings = await examine(pageOf(entries, page), signal);
  const cards = findings.length ? findings.map(card) : el("p", { class: "panel muted" }, "No texts to show.");
  keepingFocus(() => fill(byId("cards"), cards));
  drawPager(byId("results-pager"), entries.length, page, (next) =>
    draw(next).then(() => byId("results-title").focus()),
  );
  const found = findings.reduce((sum, { result }) => sum + result.labels.length, 0);
  announce(`${plural(found, "technique")} in the ${plural(findings.length, "text")} shown.`);
});

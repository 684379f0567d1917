// Starts the report, and redraws it whenever a filter changes.
import { button, byId, debounced, el, fill } from "../../web/static/shared/dom.js";
import { number, percent, thresholdsInUse } from "../../web/static/shared/format.js";
import { addBreakdowns } from "./breakdown.js";
import { readReport, tally } from "./data.js";
import { drawTechniques, measurementNote } from "./techniques.js";
import { drawTexts, goToTexts, matcher } from "./texts.js";

const report = readReport();
const breakdowns = addBreakdowns(report, chooseGroup);
// The group of the breakdown that the user has chosen to filter by.
let chosenGroup = null;

function filteredRows() {
  const matches = matcher(byId("search").value);
  const technique = byId("technique").value;
  const special = { all: () => true, plain: (row) => !row.labels.length && !row.status, failed: (row) => row.status };
  const hasTechnique = special[technique] ?? ((row) => row.nodes.includes(Number(technique)));
  const isInGroup = (row) => !chosenGroup || chosenGroup.dimension.keyOf(row) === chosenGroup.key;
  return report.rows.filter((row) => hasTechnique(row) && isInGroup(row) && matches(row));
}

function redraw() {
  const rows = filteredRows();
  const totals = tally(rows, report.task);
  drawTotals(rows.length, totals);
  drawTechniques(report.task, totals, (label) => {
    byId("technique").value = label.index;
    redraw();
    goToTexts();
  });
  for (const draw of breakdowns) draw(rows, totals.counts);
  drawTexts(rows, report.task);
  byId("clear").hidden = !chosenGroup && !byId("search").value && byId("technique").value === "all";
}

function drawTotals(shown, { labelled, failed, counts, shareOf }) {
  const total = (value, meaning) =>
    el("li", { class: "panel" }, el("strong", {}, value), el("span", { class: "muted" }, meaning));
  const kinds = report.task.labels.filter((label) => label.is_leaf);
  fill(
    byId("totals"),
    total(number(shown), shown === report.rows.length ? "texts" : `of ${number(report.rows.length)} texts match`),
    total(percent(shareOf(labelled)), `use a technique (${number(labelled)})`),
    total(number(kinds.filter((label) => counts[label.index]).length), `of ${number(kinds.length)} techniques found`),
    failed > 0 && total(number(failed), "with a failure"),
  );
}

function chooseGroup(group) {
  chosenGroup = group;
  const name = group && [
    el("bdi", {}, group.dimension.title),
    ": ",
    el("bdi", {}, group.dimension.nameOf(group.key)),
    " ×",
  ];
  fill(byId("chosen-group"), group && button(name, () => chooseGroup(null), { title: "Remove this filter" }));
  redraw();
}

function setUpControls() {
  const option = (value, title) => el("option", { value }, title);
  const alphabetical = report.task.labels.toSorted((one, other) => one.title.localeCompare(other.title));
  fill(
    byId("technique"),
    option("all", "All texts"),
    option("plain", "No technique"),
    report.rows.some((row) => row.status) && option("failed", "With a failure"),
    alphabetical.map((label) => option(label.index, label.title)),
  );
  byId("technique").onchange = byId("with-absent").onchange = redraw;
  byId("search").oninput = debounced(redraw, 200);
  byId("filters").onsubmit = (event) => {
    event.preventDefault();
    goToTexts();
  };
  byId("clear").onclick = () => {
    byId("filters").reset();
    chooseGroup(null);
    byId("search").focus();
  };
}

setUpControls();
byId("model").textContent = ` with the ${report.task.name} model, at a threshold of ${thresholdsInUse(report.task)}.`;
byId("measurement").textContent = measurementNote(report.task);
redraw();
byId("loading").remove();
document.querySelector("main").hidden = false;

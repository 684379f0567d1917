// The chart of techniques, each beside its measured precision and recall.
import { bar, button, byId, el, fill, keepingFocus } from "../../web/static/shared/dom.js";
import { breakable, number, percent, thresholdsInUse } from "../../web/static/shared/format.js";

const FEW_EXAMPLES = 20;
const HEADINGS = [
  ["Technique"],
  ["", "chart"],
  ["Texts"],
  ["Share", "optional"],
  ["Precision"],
  ["Recall"],
  ["Measured on", "optional"],
];

export function drawTechniques(task, { counts, shareOf }, onChoose) {
  const ranked = task.labels
    .filter((label) => counts[label.index] || byId("with-absent").checked)
    .sort((one, other) => counts[other.index] - counts[one.index]);
  const line = (label) => {
    const count = counts[label.index];
    const choose = { class: "link", title: label.definition, "data-key": `technique-${label.index}` };
    return el(
      "tr",
      { "--hue": label.hue },
      el(
        "th",
        { scope: "row" },
        button(el("bdi", {}, breakable(label.title)), () => onChoose(label), choose),
      ),
      el("td", { class: "chart" }, bar(count / (counts[ranked[0].index] || 1))),
      el("td", {}, number(count)),
      el("td", { class: "optional" }, percent(shareOf(count))),
      measuredCells(label.measured),
    );
  };
  const families = ranked.filter((label) => !label.is_leaf);
  const familyHeading = el(
    "th",
    { scope: "rowgroup", colspan: HEADINGS.length },
    "Families, with everything under them",
  );
  keepingFocus(() =>
    fill(
      byId("techniques"),
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          HEADINGS.map(([title, kind]) => el("th", { class: kind }, title)),
        ),
      ),
      el("tbody", {}, ranked.filter((label) => label.is_leaf).map(line)),
      families.length > 0 && el("tbody", {}, el("tr", {}, familyHeading), families.map(line)),
    ),
  );
}

function measuredCells(measured) {
  const support = measured?.support ?? 0;
  const kind = support < FEW_EXAMPLES && "few";
  return [
    ["precision", "recall"].map((name) => el("td", { class: kind }, support ? percent(measured[name]) : "–")),
    el("td", { class: `optional ${kind || ""}` }, support ? number(support) : "–"),
  ];
}

export function measurementNote(task) {
  const [measuredAt, used] = [percent(task.measured_threshold), thresholdsInUse(task)];
  if (!task.labels.some((label) => label.measured)) {
    return "Precision and recall have not been measured for this model.";
  }
  const moved = `They hold for a threshold of ${measuredAt}, whereas this report uses ${used}. `;
  return (
    "Precision is how often the label was right, and recall how much of the technique it caught. Both were measured on " +
    "the model's validation data, not on these texts, and may be lower in another language or topic. " +
    "A technique with little recall is missed more often than found, so a low count does not show that it is absent. " +
    (measuredAt === used ? "" : moved) +
    `“Measured on” counts the validation texts with the technique; figures from under ${FEW_EXAMPLES} are in italics.`
  );
}

// Compares groups of texts: by language, by month, or by any column of the input.
import { bar, button, byId, el, fill, keepingFocus } from "../../web/static/shared/dom.js";
import { breakable, languageName, number, percent } from "../../web/static/shared/format.js";
import { drawPager, pageOf } from "../../web/static/shared/pager.js";
import { tally } from "./data.js";
import { monthReader } from "./months.js";

const COMPARED_TECHNIQUES = 5;
const VARIETY_SAMPLE = 5000;

/** Adds a panel for each kind of grouping that the input allows, and returns the functions that fill them. */
export function addBreakdowns(report, onChoose) {
  const kinds = Object.entries(dimensions(report)).filter(([, choices]) => choices.length);
  return kinds.map(([kind, choices]) => {
    const choice = el("select", { "aria-label": `By ${kind}`, hidden: kind === "language" });
    const [table, pager] = [
      el("table"),
      el("nav", { id: `${kind}-pager`, class: "pager", "aria-label": `Pages by ${kind}` }),
    ];
    const heading = el("div", { class: "row spread" }, el("h2", {}, `By ${kind}`), choice);
    fill(
      choice,
      choices.map(({ title }) => el("option", {}, title)),
    );
    byId("breakdowns").append(
      el(
        "section",
        { id: `by-${kind}`, class: "panel stack" },
        heading,
        el("div", { class: "scroller" }, table),
        pager,
      ),
    );
    return (rows, counts) => {
      choice.onchange = () =>
        drawBreakdown({ table, pager }, rows, report.task, counts, choices[choice.selectedIndex], onChoose);
      choice.onchange();
    };
  });
}

/** The ways to group rows. `keyOf` gives a row's group, and `nameOf` that group's name. */
function dimensions({ rows, columns }) {
  const plain = columns.map((title, place) => ({
    title,
    keyOf: (row) => row.cells[place] ?? "",
    nameOf: (key) => key || "(empty)",
  }));
  const months = plain.flatMap(({ title, keyOf }) => {
    const monthOf = monthReader(title, rows.map(keyOf));
    const nameOf = (key) => key || "(no date)";
    return monthOf ? { title: `Month of ${title}`, keyOf: (row) => monthOf(keyOf(row)), nameOf, isTime: true } : [];
  });
  const language = { title: "Language", keyOf: (row) => row.lang, nameOf: (key) => languageName(key) || "(unclear)" };
  // The column shown first should be one that tells a few groups apart, and not a link or a constant.
  const variety = ({ keyOf }) => new Set(rows.slice(0, VARIETY_SAMPLE).map(keyOf)).size;
  const ranked = plain
    .map((dimension) => [dimension, variety(dimension)])
    .sort(([, one], [, other]) => (one < 2) - (other < 2) || one - other);
  return { language: [language], month: months, column: ranked.map(([dimension]) => dimension) };
}

function drawBreakdown({ table, pager }, rows, task, counts, dimension, onChoose) {
  const byTime = ([one], [other]) => !one - !other || (one < other ? -1 : 1);
  const bySize = ([, one], [, other]) => other.length - one.length;
  const groups = [...Map.groupBy(rows, dimension.keyOf)].sort(dimension.isTime ? byTime : bySize);
  const largest = groups.reduce((most, [, members]) => Math.max(most, members.length), 1);
  const compared = task.labels
    .filter((label) => label.is_leaf && counts[label.index])
    .sort((one, other) => counts[other.index] - counts[one.index])
    .slice(0, COMPARED_TECHNIQUES);

  const line = ([key, members]) => {
    const own = tally(members, task);
    const heat = (count) => el("td", { class: "heat", "--share": own.shareOf(count) }, percent(own.shareOf(count)));
    const name = el("bdi", {}, dimension.nameOf(key));
    const choose = button(name, () => onChoose({ dimension, key }), { class: "link", "data-key": pager.id + key });
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, choose),
      el("td", { class: "chart" }, bar(members.length / largest)),
      el("td", {}, number(members.length)),
      heat(own.labelled),
      compared.map((label) => heat(own.counts[label.index])),
    );
  };
  const titles = ["Texts", "Any technique", ...compared.map((label) => breakable(label.title))];
  const head = el(
    "tr",
    {},
    el("th", {}, dimension.title),
    el("td", { class: "chart" }),
    titles.map((title) => el("th", {}, title)),
  );
  const turnTo = (page) => {
    keepingFocus(() => fill(table, el("thead", {}, head), el("tbody", {}, pageOf(groups, page).map(line))));
    drawPager(pager, groups.length, page, turnTo);
  };
  turnTo(0);
}

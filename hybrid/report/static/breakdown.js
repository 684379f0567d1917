// Compares groups of texts: by language, by month, or by any column of the input.
import { bar, button, byId, el, fill, keepingFocus } from "../../web/static/shared/dom.js";
import { languageName, number, percent } from "../../web/static/shared/format.js";
import { drawPager, pageOf } from "../../web/static/shared/pager.js";
import { tally } from "./data.js";
import { monthReader } from "./months.js";

const COMPARED_TECHNIQUES = 5;

/** The ways to group rows. `keyOf` gives a row's group, and `nameOf` that group's name. */
export function dimensions({ rows, columns }) {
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
  return [language, ...months, ...plain];
}

export function drawBreakdown(rows, task, counts, dimension, onChoose) {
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
    const choose = button(el("bdi", {}, dimension.nameOf(key)), () => onChoose(key), { class: "link", "data-key": `group-${key}` });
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
  // A slash alone is no place to break a line, and many titles have one.
  const titles = ["Texts", "Any technique", ...compared.map((label) => label.title.replaceAll("/", "/\u200b"))];
  const head = el("tr", {}, el("th", {}, dimension.title), el("td", { class: "chart" }), titles.map((title) => el("th", {}, title)));
  const turnTo = (page) => {
    keepingFocus(() => fill(byId("breakdown"), el("thead", {}, head), el("tbody", {}, pageOf(groups, page).map(line))));
    drawPager(byId("breakdown-pager"), groups.length, page, turnTo);
  };
  turnTo(0);
}

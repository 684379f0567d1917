// Reads the rows that follow the page's markup.
import { taxonomy } from "../../web/static/shared/taxonomy.js";

export function readReport() {
  const summary = JSON.parse(document.querySelector("script.summary").textContent);
  const task = taxonomy(summary.task);
  const lineages = task.labels.map((label) => label.lineage.map((name) => task.byName.get(name).index));
  const rows = [];
  for (const block of document.querySelectorAll("script.rows")) {
    for (const [id, text, labels, spans, lang, status, cells] of JSON.parse(block.textContent)) {
      // A text counts for a family when it has any label under it, as in the measured precision and recall.
      const nodes = [...new Set(labels.flatMap((index) => lineages[index]))];
      rows.push({ id, text, labels, nodes, spans, lang, status, cells, searchable: null });
    }
    block.remove();
  }
  return { task, rows, columns: summary.columns };
}

export function tally(rows, task) {
  const counts = new Uint32Array(task.labels.length);
  let [labelled, failed] = [0, 0];
  for (const row of rows) {
    for (const index of row.nodes) counts[index]++;
    labelled += row.labels.length > 0;
    failed += row.status !== "";
  }
  // A text that could not be read says nothing either way, so shares leave it out.
  const judged = rows.filter((row) => row.text || !row.status).length;
  return { counts, labelled, failed, shareOf: (count) => count / (judged || 1) };
}

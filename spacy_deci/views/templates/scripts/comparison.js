// The table that compares the main causes across the values of a field.

import { getRowLimit, getRowRoute } from "deci/bar_chart.js";
import { summary } from "deci/data.js";
import { createCard, createElement, createNote } from "deci/dom.js";
import { formatCount, formatNumber, formatShare } from "deci/format.js";
import { createLink, navigate, parsePositiveInteger } from "deci/router.js";

const DEFAULT_COLUMN_COUNT = 8;

function countValues(field, documentIndices) {
  const counts = new Map();
  for (const index of documentIndices) {
    const valueIndex = field.valueIndices[index];
    counts.set(valueIndex, (counts.get(valueIndex) ?? 0) + 1);
  }
  return counts;
}

function createTable(route, field, rows, columns) {
  const rowCounts = rows.map((row) =>
    countValues(
      field,
      row.evidence.map(([index]) => index),
    ),
  );
  const getShare = (counts, [valueIndex, size]) => (counts.get(valueIndex) ?? 0) / size;
  const maxShare = rowCounts
    .flatMap((counts) => columns.map((column) => getShare(counts, column)))
    .reduce((a, b) => Math.max(a, b), 0);
  const createValueLink = (row, valueIndex, attributes, ...children) =>
    createLink(
      { ...getRowRoute(route, row), by: field.name, value: field.values[valueIndex] },
      attributes,
      children,
    );
  const createHeading = ([valueIndex, size]) =>
    createElement(
      "th",
      { scope: "col" },
      createValueLink({}, valueIndex, {}, field.values[valueIndex]),
      createNote(formatCount(size, "document")),
    );
  const createCell = (row, counts, [valueIndex, size]) => {
    const count = counts.get(valueIndex);
    if (!count) return createElement("td", { class: "note" }, "0");
    const style = `--intensity: ${count / size / maxShare}`;
    return createElement(
      "td",
      {},
      createValueLink(
        row,
        valueIndex,
        { style },
        createElement("strong", {}, formatNumber(count)),
        " ",
        createElement("small", {}, `(${formatShare(count, size)})`),
      ),
    );
  };
  const createRow = (row, index) =>
    createElement(
      "tr",
      {},
      createElement("th", { scope: "row" }, createLink(getRowRoute(route, row), {}, row.name)),
      columns.map((column) => createCell(row, rowCounts[index], column)),
    );
  return createElement(
    "table",
    { class: summary.mainSection, style: `--column-count: ${columns.length}` },
    createElement(
      "thead",
      {},
      createElement("tr", {}, createElement("td"), columns.map(createHeading)),
    ),
    createElement("tbody", {}, rows.map(createRow)),
  );
}

/** Return the card, or undefined if the documents have no field to compare by. */
export function createComparison(route, tables) {
  const field = summary.fields.find(({ name }) => name === route.by) ?? summary.fields[0];
  if (!field) return undefined;
  const section = summary.mainSection;
  const rows = tables[section].slice(0, getRowLimit(route, section));
  const columns = [...countValues(field, tables.indices)].sort((a, b) => b[1] - a[1]);
  const shownColumns = columns.slice(0, parsePositiveInteger(route.columns, DEFAULT_COLUMN_COUNT));
  const select = createElement(
    "select",
    {
      id: "compare-by",
      onchange: () =>
        navigate({ ...route, by: select.value, columns: undefined }, { keepScroll: true }),
    },
    summary.fields.map(({ name }) =>
      createElement("option", { value: name, selected: name === field.name }, name),
    ),
  );
  const footer = createElement(
    "footer",
    { class: "note" },
    createElement(
      "span",
      {},
      `${shownColumns.length} of ${formatCount(columns.length, "value")}. A percentage is of the column's documents.`,
    ),
    shownColumns.length < columns.length &&
      createLink(
        { ...route, columns: 3 * shownColumns.length },
        { keepScroll: true, id: "comparison-more" },
        "Show more",
      ),
  );
  return createCard(
    {
      id: "comparison",
      title: `Comparison of the main ${section}`,
      aside: createElement("label", {}, "by", select),
    },
    createElement("div", { class: "pane" }, createTable(route, field, rows, shownColumns)),
    footer,
  );
}

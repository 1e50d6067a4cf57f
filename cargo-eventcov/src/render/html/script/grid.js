// The table that shows one block of the pair matrix, grouped by menu and window.

/** @import { Component } from "./types.js" */
import { shownAfter, shownFollowers } from "./blocks.js";
import { app, relatedTo } from "./data.js";
import { h, isolated } from "./dom.js";
import { PAIR_STATES } from "./marks.js";
import { route } from "./route.js";

export const cellLabels = () =>
  route.related ? { ...PAIR_STATES, impossible: "Unrelated or impossible" } : PAIR_STATES;

/**
 * @param {number[]} rows
 * @param {number[]} columns
 */
export function pairCells(rows, columns) {
  const { events } = app();
  const edges = columns.map(
    (at, n) => n === 0 || events[at].scope !== events[columns[n - 1]].scope,
  );
  const labels = cellLabels();
  return rows.map((row) => {
    const states = shownFollowers(events[row]);
    const [shown, isRelated] = [shownAfter(row), relatedTo(events[row])];
    return columns.map((column, n) => {
      const state = states[column];
      // There are thousands, which `h` would take several times as long to build.
      const cell = document.createElement("td");
      // Where all are related, a mark on each would say nothing.
      const related = !route.related && state !== "impossible" && isRelated(column);
      cell.className = `${state}${edges[n] ? " edge" : ""}${related ? " related" : ""}`;
      if (!shown[column] && state !== "impossible") cell.classList.add("faded");
      cell.ariaLabel = related ? `${labels[state]}, related` : labels[state];
      return cell;
    });
  });
}

/**
 * @param {Component} component
 * @param {number[]} rows
 * @param {number[]} columns
 * @param {HTMLTableCellElement[][]} cells
 */
export function matrixTable(component, rows, columns, cells) {
  const { events, scopes, components } = app();
  /** @param {number} index */
  const scopeTitle = (index) => {
    const { title, kind, component: owner } = scopes[index];
    if (components[owner] === component) return title;
    return kind === "root" || kind === "dialog"
      ? `→ ${title}`
      : `→ ${components[owner].name} › ${title}`;
  };
  /**
   * @param {"row" | "col"} scope
   * @param {number} index
   */
  const header = (scope, index, edge = false) => {
    const { id, name } = events[index];
    return h("th", { scope, title: id, class: edge && "edge" }, h("div", {}, isolated(name)));
  };

  const groups = byScope(columns);
  const corner = h(
    "th",
    { rowspan: 2, class: "corner" },
    h("p", {}, "then →"),
    h("p", {}, "first ↓"),
  );
  const groupHeaders = groups.map(({ scope, members }) => {
    const title = scopeTitle(scope);
    return h(
      "th",
      { scope: "colgroup", colspan: members.length, title },
      h("div", {}, isolated(title)),
    );
  });
  const headers = groups.map(({ members }) => members.map((at, n) => header("col", at, n === 0)));
  const remaining = cells.values();
  const bodies = byScope(rows).map(({ scope, members }) => {
    const title = h("div", {}, isolated(scopeTitle(scope)));
    return h(
      "tbody",
      {},
      h("tr", {}, h("th", { scope: "rowgroup", colspan: columns.length + 1 }, title)),
      members.map((index) => h("tr", {}, header("row", index), remaining.next().value)),
    );
  });
  return h(
    "table",
    {
      role: "grid",
      "aria-label": `Pairs that begin in ${component.name}`,
      style: `--columns:${columns.length}`,
    },
    h("thead", {}, h("tr", {}, corner, groupHeaders), h("tr", {}, headers)),
    bodies,
  );
}

/** @param {number[]} indexes */
function byScope(indexes) {
  /** @type {{ scope: number, members: number[] }[]} */
  const groups = [];
  for (const index of indexes) {
    const { scope } = app().events[index];
    if (groups.at(-1)?.scope !== scope) groups.push({ scope, members: [] });
    groups.at(-1)?.members.push(index);
  }
  return groups;
}

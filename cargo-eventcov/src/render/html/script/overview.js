// The first page: the verdict, the figures and the dialog graph.

/** @import { Criterion, Figure, Gap, Gate, Row, Table, View } from "./types.js" */
import { app, findingCount, page } from "./data.js";
import { counted, grouped, h, isolated, longList, prose } from "./dom.js";
import { findingList } from "./findings.js";
import { dialogGraph } from "./graph.js";
import {
  COUNTED,
  UNCOUNTED,
  bar,
  card,
  heading,
  hint,
  longTable,
  mark,
  nothing,
  sequenceLink,
  sourcePlace,
  subjectLink,
} from "./marks.js";
import { href, route } from "./route.js";

const VERDICT_MARKS = { passed: "covered", failed: "never", skipped: "excluded", none: "excluded" };

/** @returns {View} */
export function overviewView() {
  const { name, summary, criteria, notes, tables } = app();
  const graph = card(
    "Dialogs",
    hint("Arrows count the ways to open a dialog that a test took. Dashed ones were never taken."),
    dialogGraph(),
  );
  const element = h(
    "div",
    { class: "column" },
    heading(isolated(name), hint(summary)),
    verdict(),
    notes.map((note) => h("p", { class: "note" }, prose(note))),
    page.countsGenerated &&
      h(
        "p",
        { class: "note" },
        `As in the gates, every ${COUNTED} counts here, and no ${UNCOUNTED} does.`,
      ),
    h("div", { class: "criteria" }, criteria.map(criterion)),
    baselineChanges(),
    h("div", { class: "beside" }, graph, topGaps()),
    tables.map(rowsByLength),
    hint(`cargo-eventcov ${page.version}`),
  );
  return { element };
}

function verdict() {
  const { state, headline } = page.verdict;
  const title = { passed: "Passed", failed: "Failed", none: "No gates" }[state];
  const count = findingCount();
  const link =
    count > 0 && h("a", { href: href({ view: "findings", gaps: "" }) }, counted(count, "finding"));
  const gates = app().gates.filter(({ status }) => !route.gaps || status === "failed");
  return h(
    "section",
    { class: `verdict ${VERDICT_MARKS[state]}` },
    h("div", {}, mark(VERDICT_MARKS[state]), h("h2", {}, title), h("span", {}, headline), link),
    gates.length > 0 && h("ul", {}, gates.map(gate)),
  );
}

/** @param {Gate} gate */
function gate({ title, status, summary, failures }) {
  const line = [mark(VERDICT_MARKS[status], status), h("b", {}, isolated(title)), prose(summary)];
  if (failures.length === 0) return h("li", {}, h("div", {}, line));
  return h(
    "li",
    {},
    h("details", { open: true }, h("summary", {}, line), findingList(failures, 3)),
  );
}

/** @param {Criterion} criterion */
function criterion({ title, meaning, figure, change }) {
  const lost = change?.lost && h("span", { class: "lost" }, `▼ ${grouped(change.lost)} lost`);
  const gained =
    change?.gained && h("span", { class: "gained" }, `▲ ${grouped(change.gained)} gained`);
  return card(
    title,
    h("p", { class: "figure" }, h("b", {}, figure.percent), figure.fraction),
    bar(figure),
    hint(meaning),
    figure.generated && hint(`${figure.generated.percent} with ${UNCOUNTED}s`),
    change &&
      h(
        "p",
        { class: "change" },
        lost || null,
        gained || null,
        !lost && !gained && "As in the baseline",
      ),
  );
}

function baselineChanges() {
  const lists = app().changes.map(({ title, entries, total }) =>
    h(
      "details",
      { open: title === "Lost" },
      h("summary", {}, `${title} (${grouped(total)})`),
      longList("plain", entries, ({ text, subject }) => subjectLink(subject, prose(text)), 10),
      total > entries.length && hint(`The first ${grouped(entries.length)} are listed.`),
    ),
  );
  return lists.length > 0 && card("Against the baseline", lists);
}

function topGaps() {
  const { gaps } = app();
  /** @param {Gap} gap */
  const item = ({ events, subject, reason, place }) => [
    sequenceLink(events, subject),
    hint(prose(reason)),
    place && sourcePlace(place),
  ];
  return gaps.length > 0 && card("Test next", longList("gaps", gaps, item, 8));
}

/** @param {Table} table */
function rowsByLength({ title, meaning, columns, rows }) {
  const shown = rows.filter(({ cells }) => !route.gaps || cells.some((cell) => cell && !cell.full));
  /** @param {Row} row */
  const cells = ({ name, component, cells }) => {
    const target = component !== null && app().components[component].name;
    const link = target && h("a", { href: href({ view: "pairs", component: target }) });
    if (link) link.append(isolated(name));
    return [link || name, ...cells.map(figureCell)];
  };
  return card(
    title,
    hint(meaning),
    shown.length ? longTable("figures", columns, shown, cells) : nothing("rows"),
  );
}

/** @param {Figure | null} figure */
function figureCell(figure) {
  if (!figure) return "–";
  const { percent, fraction, generated } = figure;
  const title = generated && `${generated.fraction} (${generated.percent}) with ${UNCOUNTED}s`;
  return h("div", { title }, h("b", {}, percent), h("span", {}, fraction), bar(figure));
}

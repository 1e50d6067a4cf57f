// The small pieces that every view is made of.

/** @import { EventState, Figure, PairState } from "./types.js" */
/** @import { Child } from "./dom.js" */
import { app, eventNamed, page, stateOf } from "./data.js";
import { button, fillGradually, h, isolated } from "./dom.js";
import { UNFILTERED, href, route } from "./route.js";

/** What to call the tests that the gates count, and the others. */
export const [COUNTED, UNCOUNTED] = page.countsGenerated
  ? ["written or planned test", "random walk"]
  : ["written test", "generated test"];

/** @type {Record<EventState, string>} */
export const EVENT_STATES = {
  covered: "Covered",
  partial: "Pairs missing",
  generated: `Only in ${UNCOUNTED}s`,
  never: "Never performed",
  excluded: "Excluded",
};

/** @type {Record<PairState, string>} */
export const PAIR_STATES = {
  written: `Covered by a ${COUNTED}`,
  generated: `Covered by a ${UNCOUNTED}`,
  missed: "Missed",
  blocked: "Blocked",
  excluded: "Excluded",
  impossible: "Impossible",
};

/**
 * A state's symbol. Without a label it is hidden from screen readers.
 * @param {string} state
 * @param {string} [label]
 */
export const mark = (state, label) =>
  h("span", { class: `mark ${state}`, role: label && "img", "aria-label": label, title: label });

/**
 * @param {string} state
 * @param {string} label
 */
export const badge = (state, label) => h("span", { class: "badge" }, mark(state), label);

/** @param {Record<string, string>} states */
export function legend(states) {
  const items = Object.entries(states).map(([state, label]) => h("li", {}, badge(state, label)));
  return h("ul", { class: "legend", "aria-label": "Legend" }, items);
}

/** @param {Figure | null} figure */
export function levelOf(figure) {
  if (!figure) return "excluded";
  if (figure.full) return "covered";
  return figure.percent === "0%" ? "never" : "partial";
}

/** @param {Figure | null} figure */
export function bar(figure) {
  const style = `--written:${figure?.share ?? 0}%;--all:${figure?.generated?.share ?? 0}%`;
  return h("span", { class: `bar ${levelOf(figure)}`, style });
}

/**
 * A link that selects an event.
 * @param {number} index
 */
export function eventLink(index) {
  const event = app().events[index];
  const state = stateOf(event);
  const link = { class: "event", href: href({ event: event.id }), "data-event": event.id };
  return h("a", link, mark(state, EVENT_STATES[state]), isolated(event.id));
}

/** @param {string} name */
export const testLink = (name) =>
  h("a", { class: "test", href: href({ test: name }), "data-test": name }, isolated(name));

/**
 * A link that selects an event or a pair, or only its content if the report lacks them.
 * @param {string[]} ids
 * @param {HTMLElement} content
 */
export function subjectLink(ids, content) {
  const isKnown = ids.length > 0 && ids.every((id) => eventNamed(id) !== undefined);
  return isKnown ? h("a", { href: href({ event: ids[0], next: ids[1] }) }, content) : content;
}

/**
 * A place in the source, which breaks only after a folder.
 * @param {string} place
 */
export const sourcePlace = (place) =>
  h(
    "code",
    { class: "place" },
    h(
      "bdi",
      {},
      place.split(/(?<=\/)/).map((folder) => [folder, h("wbr")]),
    ),
  );

/**
 * A link that selects an event, or the pair that a sequence begins with.
 * @param {number[]} indexes
 * @param {number[]} subject what to select, if not that
 */
export function sequenceLink(indexes, subject = indexes) {
  const [shown, ids] = [indexes, subject].map((list) => list.map((at) => app().events[at].id));
  return subjectLink(ids, chain(shown));
}

/** @param {string[]} ids */
export function chain(ids) {
  const parts = ids.map((id, at) => [at > 0 && " → ", isolated(id)]);
  return h("span", { class: "sequence" }, parts);
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export const card = (title, ...content) =>
  h("section", { class: "card" }, h("h2", {}, title), ...content);

/**
 * @param {Child} title
 * @param {Child[]} rest
 */
export const heading = (title, ...rest) =>
  h("div", { class: "heading" }, h("h1", {}, title), ...rest);

/** @param {Child[]} text */
export const hint = (...text) => h("p", { class: "hint" }, ...text);

/**
 * Says why a view is empty.
 * @param {string} things
 * @param {string} filter what the "gaps only" filter asks of them
 */
export function nothing(things, filter = " with gaps") {
  const filtered = route.q || route.gaps || (route.related && route.view === "pairs");
  const why = route.q ? " match the search" : route.gaps ? filter : "";
  const reset = filtered && h("a", { href: href(UNFILTERED) }, "Show everything");
  return h("p", { class: "nothing" }, `No ${things}${why}. `, reset);
}

/**
 * A table that shows its rows a few hundred at a time. The first cell of a row is its header.
 * @template T
 * @param {string} style
 * @param {string[]} columns
 * @param {T[]} items
 * @param {(item: T) => Child[]} cells
 */
export function longTable(style, columns, items, cells) {
  /** @param {T} item */
  const row = (item) => {
    const [first, ...rest] = cells(item);
    const data = rest.map((cell) => h("td", {}, cell));
    return h("tr", {}, h("th", { scope: "row" }, first), data);
  };
  const body = h("tbody");
  const more = fillGradually(body, items, row, 200);
  const titles = columns.map((title) => h("th", { scope: "col" }, title));
  const table = h("table", { class: `rows ${style}` }, h("thead", {}, h("tr", {}, titles)), body);
  return h("div", { class: "wide", tabindex: 0 }, table, more);
}

/** @param {string} code */
export function copyable(code) {
  const listing = h("pre", { tabindex: 0 }, code);
  /** @param {HTMLButtonElement} pressed */
  const copy = async (pressed) => {
    try {
      await navigator.clipboard.writeText(code);
      pressed.textContent = "Copied";
    } catch {
      // Pages that are served over plain HTTP have no clipboard.
      getSelection()?.selectAllChildren(listing);
      pressed.textContent = "Selected";
    }
  };
  return h("div", { class: "copyable" }, listing, button("Copy", copy, { "aria-live": "polite" }));
}

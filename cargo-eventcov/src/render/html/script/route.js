// The view, the filters and the selection live in the address, so a link brings them all back.

/** @typedef {Partial<Record<(typeof KEYS)[number], string>>} Route */

/** @type {Route} */
export const route = {};

const UNSELECTED = { event: "", next: "", test: "" };
export const UNFILTERED = { q: "", gaps: "", related: "" };
const KEYS = /** @type {const} */ ([
  "app",
  "view",
  "component",
  "q",
  "gaps",
  "related",
  "block",
  "event",
  "next",
  "test",
]);

export function readRoute() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  for (const key of KEYS) route[key] = parameters.get(key) ?? "";
}

/**
 * The address of the present view with some changes, and with no selection unless they make one.
 * @param {Route} changes
 */
export function href(changes) {
  // Any other change makes another matrix, with other blocks.
  const block = Object.keys(changes).every((key) => key in UNSELECTED) ? route.block : "";
  const entries = Object.entries({ ...route, ...UNSELECTED, block: block ?? "", ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

/**
 * Changes the route with no new entry in the history: for typing, and for the arrow keys.
 * @param {Route} changes
 */
export function adjust(changes) {
  const { event, next, test } = route;
  location.replace(href({ event, next, test, ...changes }));
}

/** The search, or its two sides if it has an arrow, as `cut → paste` does. */
export const searches = () => (route.q ?? "").split(/→|->/, 2).map((side) => side.trim());

/**
 * Whether every word of a search is in one of the texts.
 * @param {string} search
 * @param {(string | null | undefined)[]} texts
 */
export function hasWords(search, texts) {
  if (!search) return true;
  const haystack = texts.join("\n").toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => haystack.includes(word));
}

/**
 * Whether the texts match the search, or either side of it.
 * @param {(string | null | undefined)[]} texts
 */
export function matches(...texts) {
  const sides = route.q ? searches().filter(Boolean) : [];
  return sides.length === 0 || sides.some((side) => hasWords(side, texts));
}
